"""On a small phone, what the person must read before a second tap is in view."""

import json

import pytest
from playwright.sync_api import expect

from support.browsing import Animations, tap_afresh
from support.kiosk import BUY, TEA
from support.shop import CONFIRM, DECISIONS, HeldReplies, change_headphones, customer, preview

PHONE = {"viewport": {"width": 360, "height": 560}, "has_touch": True}
LONG = {f"Line {number}": "Some words" for number in range(20)}


def assert_in_view(page, *selectors):
    for selector in selectors:
        element = page.locator(selector)
        expect(element).to_be_in_viewport(ratio=0.99)
        # In the viewport, it could still be behind the buttons.
        element.click(trial=True)


def review(kiosk, tab):
    page = tab.open(kiosk.url).page
    page.get_by_label("Item").fill("tea")
    page.click("#review")
    page.locator("[value=confirm]").click(trial=True)
    return page


@pytest.mark.parametrize("scripts", [True, False])
def test_a_change_is_in_view_with_both_values_and_a_double_tap_does_not_pay(
    kiosk, new_tab, scripts
):
    kiosk.lines = LONG | {"Price": 100}
    tab = new_tab(java_script_enabled=scripts, **PHONE)
    page = review(kiosk, tab)
    assert_in_view(page, "h1", "[value=confirm]")
    kiosk.lines = LONG | {"Price": 250}
    box = page.locator("[value=confirm]").bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    animations = Animations(page)
    page.touchscreen.tap(*spot)
    expect(page.locator(".handrail-warning")).to_be_visible()
    page.wait_for_load_state()
    animations.advance(500)
    page.mouse.click(*spot)
    animations.resume()
    expect(page.locator(".handrail-change")).to_have_text("Price: 100 → 250")
    assert_in_view(page, "h1", ".handrail-warning", "[value=confirm]")
    page.mouse.wheel(0, 2000)
    assert_in_view(page, "h1", ".handrail-warning")
    assert (tab.posted().count("confirmations"), kiosk.sold) == (1, [])
    tap_afresh(page.locator("[value=confirm]"))
    expect(page.get_by_text("Sold: 1")).to_be_visible()


def test_an_error_in_a_long_dialog_is_in_view(kiosk, new_tab):
    kiosk.lines = LONG
    tab = new_tab(**PHONE)
    page = review(kiosk, tab)
    page.locator("dd").last.scroll_into_view_if_needed()
    kiosk.fault = RuntimeError()
    tab.decide("confirm")
    assert_in_view(page, "h1", "dialog .handrail-notice", "[value=decline]")


def test_lines_that_come_go_or_differ_late_are_shown_as_text_and_then_erased(kiosk):
    person = kiosk.person("/")
    kiosk.lines = {"Gift": "<b>Cake", "Terms": "x" * 500 + "old"}
    person.call(BUY, TEA)
    kiosk.lines = {"Terms": "x" * 500 + "new", "Fee": 5}
    person.confirm()
    warning = person.summary.text.partition("Nothing happens")[0]
    for change in "Gift: <b>Cake → —", "Fee: — → 5", "xold → …", "xnew":
        assert change in warning
    assert len(warning) < 250
    person.decline()
    assert "Cake" not in str(kiosk.rows("SELECT * FROM handrail_intents"))


def test_an_intent_with_no_wording_still_warns_and_invents_no_old_value(kiosk):
    person = kiosk.person("/")
    person.call(BUY, TEA)
    as_released = json.dumps({"input": '{"item":"tea"}', "state": {}})
    kiosk.rows("UPDATE handrail_intents SET payload = :payload", payload=as_released)
    kiosk.lines = {"Price": 250}
    assert person.confirm()["reason"] == "SUMMARY_CHANGED"
    assert "The details have changed" in person.summary.text and "→" not in person.summary.text
    assert person.confirm()["ok"]


def test_the_shop_shows_the_previews_total_beside_the_new_one(demo):
    buyer = customer(demo)
    chosen = preview(buyer)
    change_headphones(demo, "price", 2000)
    buyer.call(CONFIRM, chosen)
    assert "Total: NT$1,740 → NT$2,060" in buyer.summary.text


def test_after_a_lost_reply_nobody_is_sent_to_a_new_summary_that_is_not_there(kiosk, tab):
    call = tab.open(kiosk.url).start_call(BUY, TEA)
    expect(tab.dialog).to_be_visible()
    kiosk.lines = {"Price": 250}
    held = HeldReplies(tab, DECISIONS, times=1)
    tab.dialog.locator("[value=confirm]").click()
    held.lose()
    result = tab.finish_call(call)
    assert (result["reason"], tab.dialog.count()) == ("SUMMARY_CHANGED", 0)
    assert "prepare it again" in result["nextAction"]
