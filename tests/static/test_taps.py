"""A control that appears under the finger ignores that tap, and no other."""

import pytest
from playwright.sync_api import expect

from support.browsing import Animations, tap_afresh
from support.events import ATTENDEE, FULL, OTHER, PREPARE, register
from support.kiosk import BUY, TEA
from support.organising import ORGANISER, make_organiser, sign_in_link
from support.sites import INTRO, eventually

PHONE = {"viewport": {"width": 360, "height": 560}, "has_touch": True}
HOLDS = """document.getAnimations()
    .filter(each => each.effect.getKeyframes()[0].pointerEvents).length"""


def middle(control):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def stop_time(page):
    """However slow the machine, the page takes it that the finger has only just come down."""
    page.evaluate("() => { const now = performance.now(); performance.now = () => now; }")
    return Animations(page)


def wait_until_nothing_is_held(page):
    eventually(lambda: not page.evaluate(HOLDS))


def tap_twice(page, control, how, has_changed):
    """The second tap comes 0.3 s after the page has changed, or when slow, 0.7 s."""
    x, y = middle(control)
    press = page.touchscreen.tap if how == "touch" else page.mouse.click
    animations = stop_time(page)
    press(x, y)
    eventually(has_changed)
    if how == "slow double click":
        animations.advance(700)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    else:
        animations.advance(300)
        press(x + 3, y - 2)
    animations.advance(400)
    assert page.evaluate(HOLDS) == 0
    animations.resume()


@pytest.mark.soak_if(how="touch")
@pytest.mark.parametrize("how", ["touch", "mouse", "slow double click"])
def test_a_double_tap_on_undo_removes_one_event(live, new_tab, how):
    tab = new_tab(has_touch=True)
    for event in INTRO, OTHER, FULL:
        tab.open(f"{live.url}/events/{event}").call("save_event", {"event_id": event})
    page = tab.open(f"{live.url}/saved").page
    # Cards of one height, so that the next one's Undo takes the first one's very place.
    page.evaluate(
        """() => {
            const sheet = new CSSStyleSheet();
            sheet.replaceSync(`main .card {position: relative; height: 14rem}
                main .card form {position: absolute; right: 1rem; bottom: 1rem}`);
            document.adoptedStyleSheets = [sheet];
        }"""
    )
    undo = page.locator("main").get_by_role("button", name="Undo")
    tap_twice(page, undo.first, how, lambda: undo.count() == 2)
    assert tab.posted().count("forms/unsave_event") == 1
    tap_afresh(undo.first)
    expect(undo).to_have_count(1)
    assert tab.posted().count("forms/unsave_event") == 2


def test_automation_and_the_keyboard_use_a_new_control_at_once(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}").page
    for name in "Save", "Undo", "Save":
        page.locator("main").get_by_role("button", name=name, exact=True).click()
    eventually(lambda: page.get_by_role("button", name="Undo").count())
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_visible()
    assert tab.posted() == ["forms/save_event", "forms/unsave_event"] * 2


def test_what_a_closed_dialog_uncovers_ignores_the_second_tap(live, new_tab):
    tab = new_tab(**PHONE)
    page = tab.open(f"{live.url}/events/{INTRO}/register").page
    page.evaluate(
        """() => {
            const link = Object.assign(document.createElement("a"), {href: "/saved"});
            link.style.cssText = "position: fixed; inset: 0; z-index: 99";
            document.body.append(link);
            // Nor may the tap fall through to what is around the link, such as a card.
            document.body.onclick = ({target}) => target.closest("dialog") || (window.hit = true);
        }"""
    )
    tab.call(PREPARE, ATTENDEE)
    tap_twice(page, tab.dialog.locator("[value=decline]"), "touch", lambda: not tab.dialog.count())
    assert page.url.endswith("/register") and not page.evaluate("window.hit")


def test_a_summary_that_opens_while_the_finger_is_down_is_not_decided(kiosk, new_tab):
    tab = new_tab(**PHONE).open(kiosk.url)
    tab.start_call(BUY, TEA)
    x, y = middle(tab.dialog.locator("[value=confirm]"))
    tab.decide("decline")
    expect(tab.dialog).to_have_count(0)
    wait_until_nothing_is_held(tab.page)
    animations = stop_time(tab.page)
    touch = tab.page.context.new_cdp_session(tab.page).send
    touch("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    tab.start_call(BUY, TEA)
    eventually(tab.dialog.count)
    touch("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    animations.resume()
    assert tab.decide("decline")["reason"] == "DECLINED_BY_USER"
    assert (tab.posted().count("confirmations"), kiosk.sold) == (2, [])


@pytest.mark.parametrize("scripts", [True, False])
def test_a_double_tap_on_check_in_is_not_undone(live, new_tab, scripts):
    register(live.person())
    tab = new_tab(java_script_enabled=scripts, has_touch=True)
    page = tab.page
    make_organiser(live)
    page.goto(live.url + sign_in_link(live, ORGANISER))
    page.locator("main").get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/organiser")
    page.goto(f"{live.url}/organiser/events/{INTRO}/attendees")
    animations = stop_time(page)
    page.get_by_role("button", name="Check in").tap()
    undo = page.locator("main").get_by_role("button", name="Undo")
    eventually(undo.count)
    page.wait_for_load_state()
    box, posts = undo.bounding_box(), len(tab.posts)
    animations.advance(300)
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    animations.resume()
    wait_until_nothing_is_held(page)
    assert len(tab.posts) == posts
    assert live.count("registrations WHERE checked_in_at IS NOT NULL") == 1
