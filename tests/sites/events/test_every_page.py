"""Every page, found by the application's routes: accessible, whole without scripts, translated."""

import ast
from pathlib import Path
from urllib.parse import urlsplit

import jinja2
import polib
import pytest

import handrail
from handrail_sites.events.site import FOLDER
from support.announcing import PAGE
from support.asking import FORM, answering
from support.community import pages_in_use
from support.events import PREPARE
from support.sites import InProcess, Live

# Any other route that answers GET needs an address in `pages_in_use`. The shop has its own test.
NOT_PAGES = ("/shop", "/mcp", "/pictures/", "/healthz", ".ics", ".json", ".csv", ".css", ".txt")
REFUSED = {"/nowhere": 404, "/organiser": 403}

# What a script has added to the page that the server sent, and the buttons that need one.
NEEDS_SCRIPT = """html => {
    const words = page => page.querySelector("main").textContent.replace(/\\s+/g, " ");
    const sent = new DOMParser().parseFromString(html, "text/html");
    const buttons = [...sent.querySelectorAll("main button")];
    const dead = buttons.filter(button => !button.form || button.type !== "submit");
    const added = words(sent) === words(document) ? [] : [words(document)];
    return [...added, ...dead.map(button => button.outerHTML)];
}"""
UNFOLD = "document.querySelectorAll('main details').forEach(each => each.open = true)"


@pytest.fixture
def mailing(smtp):
    return {"smtp_url": smtp.url, "mail_from": "events@example.org"}


def is_page(route):
    is_other = route.path.startswith(NOT_PAGES) or route.path.endswith(NOT_PAGES)
    answers_get = "GET" in (route.methods or ["GET"])
    return answers_get and not is_other and route.path not in ("/", "/favicon.ico")


def test_every_route_of_a_page_has_an_address_to_be_checked_at(tmp_path, smtp, mailing):
    with InProcess(tmp_path / "site.db", **mailing) as site:
        paths = [urlsplit(page.path).path for page in pages_in_use(site, smtp)]
        routes = [route for route in site.app.routes if is_page(route)]
    reached = {next(each.path for each in routes if each.path_regex.match(at)) for at in paths}
    assert {route.path for route in routes} - reached == set()


@pytest.mark.parametrize(("locale", "width"), [("zh-TW", 360), ("en-US", 1280)])
def test_every_page_passes_axe_and_needs_no_script(tmp_path, smtp, mailing, new_tab, locale, width):
    with Live(tmp_path / "site.db", **mailing) as site:
        pages, tabs = pages_in_use(site, smtp), {}
        visitor, boss = pages[0].reader, pages[-1].reader
        for reader in {page.reader for page in pages}:
            tabs[reader] = new_tab(locale=locale, viewport={"width": width, "height": 740})
            tabs[reader].page.context.add_cookies(
                [{"name": n, "value": v, "url": site.url} for n, v in reader.http.cookies.items()]
            )

        for reader, path in pages:
            tab = tabs[reader]
            response = tab.page.goto(site.url + path)
            assert response.status == (REFUSED.get(path, 200) if reader is visitor else 200), path
            if not path.startswith("/_handrail/"):  # whose script presses its first button
                assert tab.page.evaluate(NEEDS_SCRIPT, response.text()) == [], path
            tab.page.wait_for_selector(".handrail-buttons" if "_handrail" in path else "main")
            tab.page.evaluate(UNFOLD)
            assert tab.accessibility_problems() == [], path

        agent = tabs[visitor].open(site.url + FORM)
        agent.call(PREPARE, answering(job="Data", meal="Meat") | {"email": "new@example.com"})
        agent.dialog.wait_for()
        assert agent.accessibility_problems() == []
        editor = tabs[boss].open(f"{site.url}{PAGE}/edit")
        editor.page.locator("[data-preview]").click()
        editor.page.locator("#preview table").wait_for()
        assert editor.accessibility_problems() == []


def said_in_templates():
    for file in FOLDER.parent.rglob("*.html"):
        for call in jinja2.Environment().parse(file.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if getattr(call.node, "name", "") == "_":
                yield getattr(call.args[0], "value", None)


def said_in_code():
    for file in FOLDER.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "say":
                yield node.args[0].value if isinstance(node.args[0], ast.Constant) else None


def test_every_sentence_of_a_page_is_translated():
    files = Path(handrail.__file__).parent.parent.rglob("zh_TW/*.po")
    translated = {entry.msgid for file in files for entry in polib.pofile(file) if entry.msgstr}
    said = {*said_in_templates(), *said_in_code()} - {None}
    assert len(said) > 500 and said - translated == set()
