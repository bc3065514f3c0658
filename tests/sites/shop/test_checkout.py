"""Each way in which `confirm_checkout` ends, in Chromium."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from support.clock import move_clock
from support.events import outcome
from support.shop import (
    CONFIRM,
    FIRST,
    HEADPHONES,
    ONE_SOLD,
    REPEATED,
    UNTOUCHED,
    assurances,
    await_decision,
    books,
    change_headphones,
    customer,
    preview,
    sign_in,
)


def test_a_preview_orders_nothing_and_its_confirmation_orders_once(shop, buyer):
    card = buyer.page.locator(".checkout")
    previewed = buyer.call("prepare_checkout", HEADPHONES | {"quantity": 1})
    data = previewed["data"]
    assert (data["status"], data["simulated"], previewed["uiUpdated"]) == (
        "preview_ready",
        True,
        True,
    )
    assert (data["subtotal"], data["shipping"], data["total"]) == (1680, 60, 1740)
    expect(card).to_contain_text("NT$1,740")
    assert (buyer.dialog.count(), books(shop)) == (0, UNTOUCHED)

    chosen = {"previewId": data["previewId"]}
    call = await_decision(buyer, chosen)
    outcome_lines = [data["product"]["name"], "1 × NT$1,680", "NT$60", "NT$1,740"]
    expect(buyer.dialog.locator("dd")).to_have_text(
        [*outcome_lines, data["shippingAddress"], data["payment"]]
    )
    expect(buyer.dialog.locator("[value=decline]")).to_be_focused()
    assert books(shop) == UNTOUCHED
    buyer.decide("confirm")
    assert buyer.finish_call(call) == {
        "ok": True,
        "code": "SUCCESS",
        "data": FIRST,
        "uiUpdated": True,
    }
    assert "Order DEMO-001 is placed." in card.inner_text()

    assert buyer.call(CONFIRM, chosen)["data"] == REPEATED
    assert (buyer.dialog.count(), books(shop), assurances(shop)) == (0, ONE_SOLD, ["page"])
    expect(buyer.page.locator("[data-handrail-activity] li").first).to_contain_text("Already done")


def test_decline_and_escape_end_the_call_and_order_nothing(shop, buyer):
    chosen = preview(buyer)
    for say_no in (lambda: buyer.decide("decline"), lambda: buyer.page.keyboard.press("Escape")):
        call = await_decision(buyer, chosen)
        say_no()
        result = buyer.finish_call(call)
        assert outcome(result) == ("ABORTED", "DECLINED_BY_USER")
        assert result["data"] == {"status": "cancelled"}
        assert (buyer.dialog.count(), books(shop)) == (0, UNTOUCHED)
    assert shop.count("handrail_intents WHERE status = 'open'") == 0


def test_a_preview_that_expires_ends_the_wait_and_cannot_be_opened_again(shop, buyer, monkeypatch):
    chosen = preview(buyer)
    move_clock(monkeypatch, 400)
    call = await_decision(buyer, chosen)
    move_clock(monkeypatch, 201)
    buyer.page.clock.fast_forward(201_000)
    for result in buyer.finish_call(call), buyer.call(CONFIRM, chosen):
        assert outcome(result) == ("CONFLICT", "CONFIRMATION_EXPIRED")
        assert result["data"] == {"status": "expired"}
    expect(buyer.page.locator("dialog, .checkout")).to_have_count(0)
    assert books(shop) == UNTOUCHED


def test_a_newer_preview_supersedes_one_before_the_call_or_from_another_tab(shop, buyer):
    first, second = preview(buyer), preview(buyer, quantity=2)
    assert outcome(buyer.call(CONFIRM, first)) == ("CONFLICT", "CONFIRMATION_SUPERSEDED")
    call = await_decision(buyer, second)
    preview(buyer.another_tab().open(f"{shop.url}/shop"), quantity=3)
    buyer.decide("confirm")
    assert outcome(buyer.finish_call(call)) == ("CONFLICT", "CONFIRMATION_SUPERSEDED")
    expect(buyer.page.locator(".checkout")).to_contain_text("NT$5,100")
    assert (buyer.dialog.count(), books(shop)) == (0, UNTOUCHED)


def test_an_open_summary_is_never_swapped_in_its_tab(shop, buyer):
    older, chosen = preview(buyer, quantity=2), preview(buyer)
    call = await_decision(buyer, chosen)
    for tool, given in ("prepare_checkout", HEADPHONES | {"quantity": 9}), (CONFIRM, older):
        assert outcome(buyer.call(tool, given)) == ("CONFLICT", "CONFIRMATION_OPEN")
    buyer.decide("confirm")
    assert (buyer.finish_call(call)["data"], books(shop)) == (FIRST, ONE_SOLD)


def test_a_price_that_changes_under_the_dialog_is_shown_before_it_is_charged(shop, buyer):
    chosen = preview(buyer)
    call = await_decision(buyer, chosen)
    change_headphones(shop, "price", 2000)
    buyer.decide("confirm")
    assert outcome(buyer.finish_call(call)) == ("CONFLICT", "SUMMARY_CHANGED")
    expect(buyer.dialog).to_contain_text("NT$2,060")
    expect(buyer.dialog.get_by_text("The details have changed")).to_have_count(1)
    # What the second half of a double click would be.
    buyer.dialog.locator("[value=confirm]").dispatch_event("click", {"detail": 2})
    call = await_decision(buyer, chosen)
    assert books(shop) == UNTOUCHED
    buyer.decide("confirm")
    assert buyer.finish_call(call)["data"] == FIRST | {"total": 2060}
    assert shop.rows("SELECT total FROM shop_orders") == [(2060,)]


def test_a_price_that_changed_since_the_preview_is_told_at_once(shop, buyer):
    chosen = preview(buyer)
    change_headphones(shop, "price", 2000)
    result = buyer.call(CONFIRM, chosen)
    assert (result["reason"], result["uiUpdated"]) == ("SUMMARY_CHANGED", True)
    expect(buyer.dialog).to_contain_text("NT$2,060")
    buyer.decide("decline")
    assert (buyer.call(CONFIRM, chosen)["reason"], books(shop)) == ("DECLINED_BY_USER", UNTOUCHED)


def test_a_viewer_and_a_stranger_get_no_dialog(shop, new_tab):
    viewer, stranger = sign_in(shop, new_tab(), "viewer"), sign_in(shop, new_tab())
    chosen = preview(viewer)
    expect(viewer.page.locator(".checkout")).to_contain_text("A viewer may not pay.")
    assert outcome(viewer.call(CONFIRM, chosen)) == ("FORBIDDEN", "PERMISSION_DENIED")
    assert outcome(stranger.call(CONFIRM, chosen)) == ("NOT_FOUND", "PREVIEW_NOT_FOUND")
    assert (viewer.dialog.count(), stranger.dialog.count(), books(shop)) == (0, 0, UNTOUCHED)


def test_twenty_calls_at_once_share_one_dialog_and_one_order(shop, buyer):
    chosen = preview(buyer)
    calls = [buyer.start_call(CONFIRM, chosen) for _ in range(20)]
    buyer.decide("confirm")
    # A call that is still on its way when the person confirms finds the order made.
    answers = [buyer.finish_call(call)["data"] for call in calls]
    assert answers[0] == FIRST and all(answer in (FIRST, REPEATED) for answer in answers)
    expect(buyer.page.locator(".checkout")).to_contain_text("DEMO-001")
    assert (buyer.dialog.count(), shop.count("handrail_intents"), books(shop)) == (0, 1, ONE_SOLD)


@pytest.mark.soak
def test_the_thirtieth_customer_for_the_last_five_is_told_and_shown_sold_out(shop, buyer):
    change_headphones(shop, "stock", 5)
    call = await_decision(buyer, preview(buyer))
    others = [customer(shop) for _ in range(29)]
    for other in others:
        other.call(CONFIRM, preview(other))
    with ThreadPoolExecutor(29) as threads:
        assert sum(threads.map(lambda other: other.confirm()["ok"], others)) == 5
    buyer.decide("confirm")
    assert outcome(buyer.finish_call(call)) == ("CONFLICT", "OUT_OF_STOCK")
    expect(buyer.page.locator("[data-product-id='123']")).to_contain_text("Sold out")
    assert (buyer.dialog.count(), books(shop)) == (0, (5, 0))
