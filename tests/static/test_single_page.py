"""The runtime as a single-page app connects it."""

import json
import tomllib

import pytest
from playwright.sync_api import expect
from sqlalchemy import text

from handrail import Consent
from support.events import outcome
from support.manual import ROOT, run
from support.single_page import CONNECT, DRAWS, TEA, Api
from support.sites import eventually

EVERYWHERE = {"look", "find", "pin", "buy", "pay"}
SIGNED_OUT = ("UNAUTHORIZED", "SESSION_EXPIRED")
ROUTES = "navigate: path => (history.pushState(null, '', path), void app.setRoute(path))"


@pytest.fixture
def api(tmp_path):
    with Api(tmp_path, wait=40).running() as running:
        yield running


def hold_reply(tab, pattern):
    """The server gets the next such request. Gives a way to wait for it, and to let it answer."""
    held = []
    tab.page.route(pattern, lambda route: held.append((route, route.fetch())), times=1)

    def arrived():
        route, response = eventually(lambda: tab.page.evaluate("1") and held)[0]
        return lambda: route.fulfill(response=response)

    return arrived


def begin(tab, code):
    return tab.page.evaluate_handle(f"() => ({{result: {code}}})")


def summary_of(tab, state="open"):
    tab.page.wait_for_function("state => window.summary?.state === state", arg=state)
    return tab.page.evaluate("JSON.parse(JSON.stringify(summary))")


def test_importing_needs_no_browser_and_the_package_has_the_librarys_version():
    folder = ROOT / "src/handrail/static"
    script = "import('handrail').then(found => console.log(Object.keys(found).join()))"
    assert run(f'node --eval "{script}"', folder).stdout == "connect\n"
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert json.loads((folder / "package.json").read_text())["version"] == project["version"]


def test_a_write_keeps_the_tools_fetches_no_page_and_is_on_screen_only_if_the_app_says_so(api, tab):
    api.connect(tab)
    asked = []
    tab.page.on("request", lambda request: asked.append(request.url))
    answers = ["true", "undefined", "Promise.resolve(true)", "'yes'", "Promise.reject(1)"]
    said = []
    for answer in answers:
        tab.page.evaluate(f"void (window.answer = () => {answer})")
        result = tab.call("pin", TEA)
        said.append((result["ok"], result["uiUpdated"]))
    assert said == [(True, shown) for shown in (True, False, True, False, False)]
    assert tab.call("look")["uiUpdated"] is False
    assert not tab.call("pin", {"item": 1})["ok"]
    assert tab.page.evaluate("heard") == [["pin", "SUCCESS"]] * len(answers)
    assert set(tab.tools()) == EVERYWHERE
    assert [url for url in asked if "/_handrail/" not in url] == []


def test_a_listener_that_never_answers_does_not_hang_the_call(api, tab):
    tab.page.clock.install()
    api.connect(tab)
    tab.page.evaluate("void (window.answer = () => new Promise(() => {}))")
    call = tab.start_call("pin", TEA)
    eventually(lambda: tab.page.evaluate("heard"))
    with tab.page.expect_response("**/manifest?*"):
        tab.page.evaluate("app.setRoute()")
    tab.page.clock.fast_forward(8_000)
    result = tab.finish_call(call)
    assert (result["ok"], result["uiUpdated"]) == (True, False)


def test_the_latest_route_wins_and_no_call_acts_on_the_one_before(api, tab):
    api.connect(tab, path="/items/first")
    slow = hold_reply(tab, "**/manifest?*second")
    tab.page.evaluate("void app.setRoute('/items/second')")
    release = slow()
    call = begin(tab, "app.call('describe')")
    tab.page.evaluate("app.setRoute('/items/third')")
    release()
    assert tab.finish_call(call)["data"] == {"item": "third"}
    assert tab.call("describe")["data"] == {"item": "third"}
    assert tab.page.evaluate("app.setRoute('/')")["ok"]
    assert set(tab.tools()) == EVERYWHERE


def test_a_route_whose_catalog_fails_has_no_tools_until_it_comes(api, tab):
    api.connect(tab, path="/items/first")
    tab.page.route("**/manifest?*", lambda route: route.abort())
    assert tab.page.evaluate("app.setRoute('/items/second')")["reason"] == "NETWORK"
    assert tab.tools() == {}
    tab.page.unroute("**/manifest?*")
    assert tab.call("describe")["data"] == {"item": "second"}


def test_a_home_and_a_landing_go_to_the_apps_router(api, tab):
    api.connect(tab, f"{ROUTES}, onRead: read => (told.push(read.input), true)")
    assert tab.call("find", TEA)["uiUpdated"]
    assert (tab.page.url, "describe" in tab.tools()) == (f"{api.url}/items/tea", True)
    length = tab.page.evaluate("history.length")
    tab.call("find", TEA)
    assert tab.page.evaluate("[history.length, told]") == [length, [TEA, TEA]]

    call = tab.start_call("buy", TEA)
    expect(tab.dialog).to_be_visible()
    assert tab.call("find", {"item": "rice"})["uiUpdated"] is False
    assert tab.page.url == f"{api.url}/items/tea"
    tab.decide("confirm")
    assert tab.finish_call(call)["uiUpdated"]
    tab.page.wait_for_url("**/thanks")
    assert tab.page.evaluate("heard") == [["buy", "SUCCESS"]]


def test_a_read_takes_the_app_from_another_page_of_its_home(api, tab):
    api.connect(tab, ROUTES, path="/items/tea?page=2")
    tab.call("find", TEA)
    assert tab.page.url == f"{api.url}/items/tea"


def test_back_declines_the_summary(api, tab):
    api.connect(tab, ROUTES)
    tab.call("find", TEA)
    call = tab.start_call("buy", TEA)
    expect(tab.dialog).to_be_visible()
    tab.page.go_back()
    assert tab.finish_call(call)["reason"] == "DECLINED_BY_USER"


def test_a_summary_outlasts_a_refreshed_token(api, tab):
    api.connect(tab)
    call = tab.start_call("buy", TEA)
    expect(tab.dialog).to_be_visible()
    assert tab.page.evaluate("token = 'ada-2', app.setRoute()")["ok"]
    tab.decide("confirm")
    assert tab.finish_call(call)["data"] == {"bought": "tea"}
    assert tab.posts[-1].headers["authorization"] == "Bearer ada-2"


def test_the_app_hears_of_a_bad_token_and_gets_its_tools_back_with_a_good_one(api, tab):
    api.connect(tab, "onUnauthorized: result => told.push(result.code)")
    tab.page.evaluate("token = 'bad'")
    assert tab.call("look")["code"] == "UNAUTHORIZED"
    assert tab.page.evaluate("app.setRoute()")["code"] == "UNAUTHORIZED"
    assert (tab.tools(), tab.page.evaluate("told")) == ({}, ["UNAUTHORIZED"] * 2)
    tab.page.evaluate("token = 'ada-2', app.setRoute()")
    assert tab.call("look")["data"] == {"person": "ada"}


def test_another_persons_token_takes_the_first_ones_summary_and_tools_away(api, tab):
    api.connect(tab, "onUnauthorized: result => told.push(result.code)")
    call = tab.start_call("buy", TEA)
    expect(tab.dialog).to_be_visible()
    assert outcome(tab.page.evaluate("token = 'bob-1', app.setRoute()")) == SIGNED_OUT
    assert outcome(tab.finish_call(call)) == SIGNED_OUT
    assert (tab.dialog.count(), tab.tools(), tab.page.evaluate("told.length")) == (0, {}, 1)
    assert tab.page.evaluate("app.setRoute()")["ok"]
    assert tab.call("look")["data"] == {"person": "bob"}


def test_disconnecting_withdraws_the_summary_and_leaves_nothing_of_the_person(api, tab):
    api.connect(tab)
    tab.call("pin", TEA)
    call = tab.start_call("buy", TEA)
    expect(tab.dialog).to_be_visible()
    assert "tea" in tab.page.evaluate("JSON.stringify(sessionStorage)")
    with tab.page.expect_response("**/confirmations"):
        tab.page.evaluate("token = null, app.disconnect()")

    assert outcome(tab.finish_call(call)) == SIGNED_OUT
    assert (tab.tools(), tab.page.evaluate("sessionStorage.length")) == ({}, 0)
    assert tab.page.inner_text("body") == "App"
    with api.engine.connect() as db:
        assert db.scalars(text("SELECT status FROM handrail_intents")).all() == ["closed"]
    assert outcome(tab.page.evaluate("app.call('look')")) == SIGNED_OUT


def test_a_reply_that_comes_after_sign_out_is_not_shown_to_the_next_person(api, tab):
    api.connect(tab)
    slow = hold_reply(tab, "**/tools/buy?*")
    call = tab.start_call("buy", TEA)
    release = slow()
    tab.page.evaluate("app.disconnect(), token = 'bob-1'")
    tab.page.evaluate(CONNECT % "")
    with tab.page.expect_event("requestfinished"):
        release()
    assert outcome(tab.finish_call(call)) == SIGNED_OUT
    assert tab.call("look")["data"] == {"person": "bob"}
    assert tab.page.locator("dialog").count() == 0
    tab.start_call("buy", {"item": "rice"})
    expect(tab.dialog).to_contain_text("rice")


def test_a_lost_write_is_not_sent_again_as_the_next_person(api, tab):
    tab.page.clock.install()
    api.connect(tab)
    held = []
    tab.page.route("**/tools/pin?*", lambda route: held.append(route), times=1)
    tab.start_call("pin", TEA)
    eventually(lambda: tab.page.evaluate("1") and held)
    tab.page.evaluate("token = 'bob-1'")
    tab.page.evaluate(CONNECT % "")
    with tab.page.expect_event("requestfailed"):
        held[0].abort()
    tab.page.clock.run_for(2_000)
    assert tab.call("look")["data"] == {"person": "bob"}
    assert (tab.posted(), api.pinned) == (["tools/pin", "tools/look"], [])


@pytest.mark.parametrize("tool", ["pin", "buy"])
def test_a_change_that_signs_the_person_out_still_gives_its_result(api, tab, tool):
    api.connect(tab)
    tab.page.evaluate("void (window.answer = () => app.disconnect())")
    call = tab.start_call(tool, TEA)
    if tool == "buy":
        tab.decide("confirm")
    assert tab.finish_call(call)["ok"]
    assert (tab.tools(), tab.page.inner_text("body")) == ({}, "App")


@pytest.mark.parametrize("options", ["", DRAWS])
def test_undo_works_from_the_runtimes_notice_and_from_the_apps(api, tab, options):
    api.connect(tab, options)
    tab.call("pin", TEA)
    if options:
        assert tab.page.evaluate("[told[0].text, told[0].undo.label]") == [
            "It is <pinned>.",
            "Undo",
        ]
        tab.page.evaluate("told[0].undo.run()")
    else:
        tab.page.get_by_role("button", name="Undo").click()
    eventually(lambda: ["unpin", "SUCCESS"] in tab.page.evaluate("heard"))
    assert api.pinned == []


def test_the_persons_own_form_is_not_said_to_be_an_agents(api, tab):
    api.connect(tab)
    result = tab.page.evaluate("app.submit('buy', {item: 'tea'})")
    assert result["code"] == "CONFIRMATION_REQUIRED"
    assert "agent" not in tab.dialog.inner_text()
    assert tab.decide("confirm")["ok"]


def test_an_app_draws_a_changed_summary_which_no_earlier_or_double_click_confirms(api, tab):
    tab.page.clock.install()
    api.connect(tab, DRAWS)
    call = tab.start_call("buy", TEA)
    first = summary_of(tab)
    assert (first["title"], first["confirmLabel"], first["changed"]) == ("Buy this?", "Buy", False)
    assert "intent" not in first and tab.page.locator("dialog").count() == 0
    api.price = 120
    tab.page.clock.pause_at(tab.page.evaluate("Date.now()") / 1000 + 5)
    tab.page.evaluate("window.first = summary, summary.confirm(), summary.confirm()")
    assert tab.finish_call(call)["reason"] == "SUMMARY_CHANGED"
    second = summary_of(tab, "busy")
    assert second["changed"]
    assert second["lines"][1] == {"label": "Price", "value": "120", "was": "100"}

    tab.page.evaluate("summary.confirm()")
    tab.page.clock.run_for(600)
    tab.page.clock.resume()
    tab.page.evaluate("first.confirm(), first.decline()")
    assert tab.call("look")["ok"]
    assert (tab.posted().count("confirmations"), api.sold) == (1, [])
    call = tab.start_call("buy", TEA)
    summary_of(tab)
    tab.page.evaluate("summary.confirm()")
    assert tab.finish_call(call)["data"] == {"bought": "tea"}
    assert tab.page.evaluate("[summary, told.at(-1).text]") == [None, "It is bought."]


def test_an_app_draws_the_consents_and_passes_on_those_that_were_ticked(api, tab):
    api.consents = [Consent("terms", "I accept.", required=True), Consent("news", "Write to me.")]
    api.connect(tab, DRAWS)
    call = tab.start_call("buy", TEA)
    assert summary_of(tab)["consents"][0] == {"id": "terms", "label": "I accept.", "required": True}
    tab.page.evaluate("summary.confirm(new MouseEvent('click'))")
    tab.page.wait_for_function("summary.notice?.text.includes('tick') && summary.state === 'open'")
    tab.page.evaluate("summary.confirm(['terms'])")
    assert tab.finish_call(call)["data"] == {"bought": "tea", "terms": True, "news": False}


def test_a_summary_is_on_screen_only_if_the_app_says_that_it_drew_it(api, tab):
    for answer in (False, True):
        api.connect(tab, f"onSummary: () => {json.dumps(answer)}")
        assert tab.page.evaluate("app.submit('buy', {item: 'tea'})")["uiUpdated"] is answer


def test_a_summary_that_the_app_draws_asks_for_the_passkey(api, tab):
    api.connect(tab, DRAWS)
    devtools = tab.page.context.new_cdp_session(tab.page).send
    devtools("WebAuthn.enable")
    options = {"protocol": "ctap2", "transport": "internal", "hasUserVerification": True}
    options |= {"hasResidentKey": True, "isUserVerified": True}
    device = devtools("WebAuthn.addVirtualAuthenticator", {"options": options})
    tab.page.evaluate(
        """async () => {
            const reply = await fetch("/passkey-form", {headers: {Authorization: "Bearer ada-1"}});
            document.body.insertAdjacentHTML("beforeend", await reply.json());
        }"""
    )
    tab.page.get_by_role("button", name="Add a passkey").click()
    summary_of(tab)
    tab.page.evaluate("summary.confirm()")
    tab.page.wait_for_function("summary === null")

    call = tab.start_call("buy", TEA)
    summary_of(tab)
    devtools("WebAuthn.setUserVerified", device | {"isUserVerified": False})
    tab.page.evaluate("summary.confirm()")
    tab.page.wait_for_function("summary.notice?.text.includes('passkey')")
    assert (summary_of(tab)["notice"]["tone"], api.sold) == ("refused", [])
    devtools("WebAuthn.setUserVerified", device | {"isUserVerified": True})
    tab.page.evaluate("summary.confirm()")
    assert tab.finish_call(call)["data"] == {"bought": "tea"}
