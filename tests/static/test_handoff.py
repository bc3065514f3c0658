"""A tool whose home is another page moves the tab there, in a site that is not ours."""

import secrets

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from handrail import Input, Settings, Site, Summary, Widgets
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from support.ports import free_port
from support.sites import eventually, serving

site = Site(catalog=["visit", "ring_bell", "prepare_loan"])


class Place(Input):
    place: str


@site.read(home="/{place}")
def visit(call, given: Place):
    """Show a part of the library."""
    return {"place": given.place}


@site.write(home="/desk")
def ring_bell(call):
    """Ring the bell at the desk."""


@site.consequential(home="/desk", waits=True)
def prepare_loan(call):
    """Prepare a loan."""
    return Summary("Borrow it?")


@prepare_loan.commit
def lend(call):
    return {"lent": True}


CONTROLS = """<form action="/notes"><input name="note" value="blank">
    <textarea name="long"></textarea>
    <select name="size"><option>S<option>M</select><input type="checkbox" name="quiet">
    <input type="radio" name="floor" value="1" checked><input type="radio" name="floor" value="2">
    <input type="password" name="pin"></form>"""


def page(call, request):
    place, nonce = request.path_params["place"], secrets.token_hex(8)
    if place in ("private", "missing"):
        return RedirectResponse("/hall") if place == "private" else Response(status_code=404)
    tools = [visit, ring_bell, prepare_loan] if place != "desk" else [visit, prepare_loan]
    html = f"""<!doctype html><html lang="{"fr" if place == "salon" else "en"}">
        <head><title>The {place}</title><link rel="stylesheet" href="/{place}/own.css">
        {"<style>h1 { font-size: 7px }</style>" if place == "salon" else ""}
        <script nonce="{nonce}">window.ran = [...window.ran ?? [], "shared"]</script></head>
        <body>{"" if place == "bare" else Widgets(call).offer(*tools)}<h1>{place}</h1>
        {CONTROLS if place == "hall" else ""}
        <script nonce="{nonce}">ran.push("{place}")</script>
        <script nonce="guessed">ran.push("injected in the {place}")</script>
        <noscript><style nonce="{nonce}">h1 {{ display: none }}</style></noscript></body></html>"""
    policy = f"script-src 'self' 'nonce-{nonce}'"
    return HTMLResponse(html, headers={"content-security-policy": policy})


def own_style(request):
    rule = "color: red" if request.path_params["place"] == "hall" else "font-style: italic"
    return Response(f"h1 {{ {rule} }}", media_type="text/css")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    port, database = free_port(), Database(tmp_path_factory.mktemp("handoff") / "site.db")
    host = Host(site, database, settings=Settings(rate_limit=False))
    routes = [
        *host.routes,
        Route("/favicon.ico", Response(status_code=204)),
        Route("/{place}/own.css", own_style),
        host.page("/{place}", page),
    ]
    with serving(Starlette(routes=routes), port):
        yield f"http://localhost:{port}"
    database.close()


@pytest.fixture
def hall(url, tab):
    yield tab.open(f"{url}/hall")
    # Each page has a script that its policy must stop.
    tab.errors[:] = [error for error in tab.errors if "Content Security Policy" not in error]


def place_of(tab):
    return tab.page.evaluate("location.pathname"), tab.page.inner_text("h1")


def hold(tab, pattern):
    held = []
    tab.page.route(pattern, lambda route: route.continue_() if held else held.append(route))
    return lambda: eventually(lambda: tab.page.evaluate("1") and held)[0]


def test_the_address_title_content_and_styles_change_with_no_reload(hall):
    result = hall.call("visit", {"place": "salon"})
    page, heading = hall.page, hall.page.locator("h1")

    assert (result["data"], result["uiUpdated"]) == ({"place": "salon"}, True)
    assert (place_of(hall), page.title()) == (("/salon", "salon"), "The salon")
    assert page.get_attribute("html", "lang") == "fr"
    expect(heading).to_be_focused()
    expect(heading).to_have_css("font-style", "italic")
    expect(heading).to_have_css("color", "rgb(0, 0, 0)")
    expect(heading).to_have_css("font-size", "7px")
    page.go_back()
    expect(heading).to_have_css("font-size", "32px")


def test_only_the_new_pages_own_trusted_scripts_run(hall):
    hall.page.evaluate("document.addEventListener('handrail:page', () => ran.push('event'))")
    hall.call("visit", {"place": "salon"})
    assert hall.page.evaluate("ran") == ["shared", "hall", "salon", "event"]


def test_a_repeat_adds_no_entry_to_the_history(hall):
    first = hall.call("visit", {"place": "salon"})
    entries = hall.page.evaluate("history.length")
    assert hall.call("visit", {"place": "salon"}) == first
    assert hall.page.evaluate("history.length") == entries


def test_a_write_keeps_its_result_though_its_home_does_not_offer_it(hall):
    result = hall.call("ring_bell")
    assert (result["ok"], result["uiUpdated"], place_of(hall)) == (True, True, ("/desk", "desk"))
    assert sorted(hall.tools()) == ["prepare_loan", "visit"]
    hall.page.go_back()
    eventually(lambda: "ring_bell" in hall.tools())


def test_a_home_with_no_catalog_leaves_no_tools(hall):
    assert hall.call("visit", {"place": "bare"})["uiUpdated"]
    assert hall.tools() == {}
    assert hall.page.locator("link[href$='/handrail.css']").count() == 1


@pytest.mark.parametrize("reload", [False, True])
def test_back_gives_back_what_was_typed_but_no_password(hall, reload):
    page = hall.page
    page.fill("[name=note]", "")
    page.fill("[name=long]", "two\nlines")
    page.select_option("[name=size]", "M")
    page.check("[name=quiet]")
    page.check("[name=floor][value='2']")
    page.fill("[name=pin]", "hush-hush")
    hall.call("visit", {"place": "salon"})
    assert "hush-hush" not in page.evaluate("JSON.stringify([sessionStorage, history.state])")
    if reload:
        page.reload()

    for _ in ("Back", "and again after Forward"):
        page.go_back()
        expect(page.locator("[name=long]")).to_have_value("two\nlines")
        assert page.evaluate("Object.fromEntries(new FormData(document.forms[0]))") == {
            "note": "",
            "long": "two\nlines",
            "size": "M",
            "quiet": "on",
            "floor": "2",
            "pin": "",
        }
        page.go_forward()
        expect(page).to_have_title("The salon")


def test_a_link_within_the_page_does_not_confuse_back(hall):
    hall.call("visit", {"place": "salon"})
    hall.page.evaluate("location.hash = 'shelf'")
    hall.call("visit", {"place": "attic"})
    hall.page.go_back()
    expect(hall.page).to_have_title("The salon")
    hall.page.evaluate("history.go(-2)")
    expect(hall.page).to_have_title("The hall")


@pytest.mark.parametrize("place", ["private", "missing"])
def test_a_home_that_cannot_be_had_leaves_the_tab_and_the_result_as_they_are(hall, place):
    result = hall.call("visit", {"place": place})
    assert (result["ok"], result["uiUpdated"], place_of(hall)) == (True, False, ("/hall", "hall"))


def test_a_summary_still_opens_if_its_home_cannot_be_reached(hall):
    hall.page.route("**/desk", lambda route: route.abort())
    waiting = hall.start_call("prepare_loan")
    hall.decide("confirm")
    assert (hall.finish_call(waiting)["data"], place_of(hall)[0]) == ({"lent": True}, "/hall")


def test_the_tab_never_moves_under_an_open_summary(hall):
    waiting = hall.start_call("prepare_loan")
    expect(hall.dialog).to_be_visible()
    for place in ("salon", "desk"):
        result = hall.call("visit", {"place": place})
        assert (result["ok"], result["uiUpdated"]) == (True, False)
    assert place_of(hall) == ("/desk", "desk")
    hall.decide("confirm")
    assert hall.finish_call(waiting)["data"] == {"lent": True}


def test_a_read_that_was_sent_before_the_summary_opened_does_not_move_it(hall):
    desk = hold(hall, "**/desk")
    hall.start_call("prepare_loan")
    moving = desk()
    with hall.page.expect_response("**/tools/visit?*"):
        reading = hall.start_call("visit", {"place": "salon"})
    moving.continue_()

    assert hall.finish_call(reading)["uiUpdated"] is False
    expect(hall.dialog).to_be_visible()
    assert place_of(hall) == ("/desk", "desk")


def test_an_older_read_does_not_move_the_tab_from_a_newer_ones_home(hall):
    slow = hold(hall, "**/tools/visit?*")
    older = hall.start_call("visit", {"place": "attic"})
    request = slow()
    assert hall.call("visit", {"place": "salon"})["uiUpdated"]
    request.continue_()
    assert (hall.finish_call(older)["uiUpdated"], place_of(hall)) == (False, ("/salon", "salon"))


def test_back_from_under_a_summary_declines_it_and_the_agent_hears_so(hall):
    waiting = hall.start_call("prepare_loan")
    expect(hall.dialog).to_be_visible()
    hall.page.go_back()
    assert hall.finish_call(waiting)["reason"] == "DECLINED_BY_USER"
    expect(hall.page).to_have_title("The hall")
    assert hall.dialog.count() == 0
