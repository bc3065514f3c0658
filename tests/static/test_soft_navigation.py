"""Pages that navigate without reloading hand the runtime their new catalog with one call."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import FileResponse, HTMLResponse
from starlette.routing import Route

from handrail import Site, Summary, Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from support.ports import free_port
from support.sites import eventually, serving

ROOT = Path(__file__).parents[2]
LIBRARIES = {
    "htmx": "htmx.org/dist/htmx.min.js",
    "turbo": "@hotwired/turbo/dist/turbo.es2017-umd.js",
}

site = Site(catalog=["look", "prepare_order"])


@site.read()
def look(call):
    """Look around."""


@site.consequential()
def prepare_order(call):
    """Prepare an order."""
    return Summary("Order?")


@prepare_order.commit
def place_order(call):
    return {"placed": True}


def application(library, database):
    manual = (ROOT / "docs/browsers.md").read_text()
    (documented,) = re.findall(rf'^document.addEventListener\("{library}:.*$', manual, re.MULTILINE)

    def page(call, request):
        ui, tool = Widgets(call), site.actions[request.path_params["tool"]]
        form = ui.form(prepare_order, caller=lambda: "<button>Order</button>")
        html = f"""<!doctype html><html><head><title>Test</title>
            <script src="/library.js"></script><script>{documented}</script></head>
            <body hx-boost:inherited="true">{ui.offer(tool)}{form}
            <a href="/look">look</a> <a href="/prepare_order">prepare_order</a></body></html>"""
        return HTMLResponse(html, headers={"content-security-policy": ""})

    host = Host(site, database)
    script = Route("/library.js", FileResponse(ROOT / "node_modules" / LIBRARIES[library]))
    icon = Route("/favicon.ico", HTMLResponse(status_code=204))
    return Starlette(routes=[*host.routes, script, icon, host.page("/{tool}", page)])


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_catalog_forms_and_dialog_follow_a_page_that_never_reloads(library, tmp_path, tab):
    def offers(name):
        eventually(lambda: list(tab.tools()) == [name])

    port, database = free_port(), Database(tmp_path / "site.db")
    with serving(application(library, database), port):
        page = tab.open(f"http://localhost:{port}/look").page
        page.evaluate("window.sameDocument = true")
        offers("look")
        page.get_by_role("link", name="prepare_order").click()
        offers("prepare_order")

        assert tab.call("prepare_order")["uiUpdated"]
        with page.expect_response("**/confirmations") as answered:
            page.go_back()
        assert answered.value.json()["result"]["reason"] == "DECLINED_BY_USER"
        offers("look")
        page.go_forward()
        offers("prepare_order")
        expect(page.locator("dialog")).to_have_count(0)

        page.get_by_role("button", name="Order").click()
        assert tab.decide("confirm")["data"] == {"placed": True}
        assert tab.posted()[::2] == ["tools/prepare_order", "forms/prepare_order"]
        assert tab.posted()[1::2] == ["confirmations"] * 2
        assert page.evaluate("window.sameDocument")
    database.close()
