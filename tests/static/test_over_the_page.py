"""A summary opens over whatever the page has on screen: its own dialog, or an earlier notice."""

import pytest
from playwright.sync_api import expect

from support.kiosk import BUY
from support.single_page import TEA, Api
from support.sites import eventually

# What dialog libraries do: hear every event outside themselves, and keep keys and the wheel.
OWN_DIALOG = """() => {
    document.body.insertAdjacentHTML("beforeend", "<input id=draft value='half typed'>");
    document.body.style.pointerEvents = "none";
    draft.focus();
    draft.setSelectionRange(10, 10);
    window.overheard = [];
    const types = `pointerdown pointerup mousedown mouseup click keydown keyup wheel touchstart
        touchend focusin focusout submit`;
    for (const type of types.split(/\\s+/)) for (const on of [document, window]) {
        on.addEventListener(type, (event) => {
            const isItsOwn = event.target === draft && type !== "focusout";
            if (isItsOwn) return;
            overheard.push(type);
            if (type === "keydown") event.preventDefault();
        }, on === document);
    }
}"""


@pytest.fixture
def api(tmp_path):
    with Api(tmp_path, wait=40).running() as running:
        yield running


def notices(tab):
    return tab.page.locator("[data-handrail-notices]")


def declines_in_each_way(tab, tool):
    page = tab.page
    page.evaluate(OWN_DIALOG)

    def by_keys():
        for key in ("Tab", "Shift+Tab", "Enter"):
            page.keyboard.press(key)

    def with_no_focus():
        page.evaluate("document.activeElement.blur()")
        page.keyboard.press("Escape")

    def by_mouse():
        page.mouse.click(2, 2)
        page.mouse.wheel(0, 50)
        tab.dialog.locator("[value=decline]").click()

    for decline in (by_mouse, tab.dialog.locator("[value=decline]").tap, by_keys, with_no_focus):
        call = tab.start_call(tool, TEA)
        expect(tab.dialog).to_be_visible()
        decline()
        assert tab.finish_call(call)["reason"] == "DECLINED_BY_USER"
        assert page.evaluate("overheard") == []
        expect(page.locator("dialog")).to_have_count(0)
        typed = page.input_value("#draft")
        page.keyboard.type("!")
        assert page.input_value("#draft") == f"{typed}!"
    page.mouse.click(2, 2)
    assert "pointerdown" in page.evaluate("overheard")


def test_an_apps_dialog_hears_nothing_of_the_summary(api, new_tab):
    tab = new_tab(has_touch=True)
    api.connect(tab)
    declines_in_each_way(tab, "buy")


def test_a_pages_own_listener_hears_a_press_in_its_summary(kiosk, tab):
    tab.open(kiosk.url).start_call(BUY, TEA)
    heading = tab.dialog.locator("h1")
    heading.evaluate("node => node.addEventListener('click', () => (window.heard = true))")
    heading.click()
    assert tab.page.evaluate("window.heard")


def test_a_notice_in_the_summary_can_still_be_undone_and_dismissed(api, tab):
    api.connect(tab)
    tab.start_call("buy", TEA)
    expect(tab.dialog).to_be_visible()
    tab.call("pin", TEA)
    tab.dialog.get_by_role("button", name="Undo").click()
    tab.dialog.get_by_text("Done.").click()
    assert (api.pinned, tab.dialog.locator(".handrail-notice").count()) == ([], 0)


def test_an_earlier_outcome_does_not_stay_under_the_next_summary(kiosk, tab):
    tab.open(kiosk.url).start_call(BUY, TEA)
    tab.decide("decline")
    expect(notices(tab)).to_contain_text("Nothing was changed")
    tab.start_call(BUY, TEA)
    expect(tab.dialog).to_be_visible()
    assert notices(tab).inner_text() == ""


def test_a_withdrawal_that_is_answered_late_says_nothing_under_the_next_summary(api, tab):
    api.connect(tab)
    held = []
    tab.page.route("**/confirmations", lambda route: held.append((route, route.fetch())), times=1)
    first = tab.start_call("buy", TEA)
    expect(tab.dialog).to_be_visible()
    tab.abort_call(first)
    route, response = eventually(lambda: tab.page.evaluate("1") and held)[0]
    tab.start_call("buy", {"item": "rice"})
    expect(tab.dialog).to_contain_text("rice")
    with tab.page.expect_event("requestfinished"):
        route.fulfill(response=response)
    tab.call("look")
    assert tab.page.locator(".handrail-notice").count() == 0


def test_what_is_under_way_is_still_said_under_the_next_summary(api, tab):
    api.connect(tab)
    tab.call("pay", TEA)
    tab.decide("confirm")
    tab.dialog.get_by_role("button", name="Close").click()
    tab.start_call("buy", TEA)
    expect(tab.dialog).to_contain_text("Buy this?")
    expect(notices(tab).locator("[data-tone=waiting]")).to_be_visible()
