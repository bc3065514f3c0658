"""The bounded wait when it is resumed, cancelled, reloaded or cut off."""

from playwright.sync_api import expect

from support.clock import move_clock
from support.events import outcome
from support.shop import (
    CONFIRM,
    DECISIONS,
    FIRST,
    ONE_SOLD,
    REPEATED,
    UNTOUCHED,
    HeldReplies,
    await_decision,
    books,
    preview,
)

DECLINED = ("ABORTED", "DECLINED_BY_USER")


def let_the_wait_pass(tab, chosen):
    call = await_decision(tab, chosen)
    tab.page.clock.fast_forward(300_000)
    result = tab.finish_call(call)
    assert (result["code"], result["data"]) == ("CONFIRMATION_REQUIRED", {"status": "pending"})
    assert result["uiUpdated"] and tab.dialog.is_visible()


def press(tab, decision):
    tab.dialog.locator(f"[value={decision}]").click()


def test_a_call_says_pending_and_the_next_waits_on_the_same_dialog(shop, buyer):
    chosen = preview(buyer)
    let_the_wait_pass(buyer, chosen)
    dialog = buyer.dialog.element_handle()
    call = await_decision(buyer, chosen)
    assert dialog.is_visible()
    assert (shop.count("handrail_intents"), books(shop)) == (1, UNTOUCHED)
    buyer.decide("confirm")
    assert (buyer.finish_call(call)["data"], books(shop)) == (FIRST, ONE_SOLD)


def test_a_decision_between_calls_is_told_once_even_after_a_reload(shop, buyer):
    chosen = preview(buyer)
    let_the_wait_pass(buyer, chosen)
    buyer.decide("decline")
    buyer.page.reload()
    assert (outcome(buyer.call(CONFIRM, chosen)), buyer.dialog.count()) == (DECLINED, 0)
    let_the_wait_pass(buyer, chosen)
    buyer.decide("confirm")
    assert (buyer.call(CONFIRM, chosen)["data"], books(shop)) == (REPEATED, ONE_SOLD)


def test_a_preview_that_expires_between_calls_closes_at_the_next(shop, buyer, monkeypatch):
    chosen = preview(buyer)
    let_the_wait_pass(buyer, chosen)
    move_clock(monkeypatch, 601)
    assert buyer.call(CONFIRM, chosen)["data"] == {"status": "expired"}
    assert (buyer.page.locator("dialog, .checkout").count(), books(shop)) == (0, UNTOUCHED)


def test_a_call_made_while_a_decline_is_under_way_does_not_ask_again(shop, buyer):
    chosen = preview(buyer)
    first = await_decision(buyer, chosen)
    held = HeldReplies(buyer, DECISIONS, times=1)
    press(buyer, "decline")
    held.wait_for(1)
    second = buyer.page.evaluate_handle(
        "([name, input]) => ({result: handrail.call(name, input)})", [CONFIRM, chosen]
    )
    held.deliver()
    assert outcome(buyer.finish_call(first)) == DECLINED
    # This takes its turn after the second call, and is refused if that opened a summary.
    assert buyer.call(CONFIRM, {"previewId": "other"})["reason"] == "PREVIEW_NOT_FOUND"
    assert outcome(buyer.finish_call(second)) == DECLINED


def test_after_a_reload_the_call_opens_the_summary_again(shop, buyer):
    chosen = preview(buyer)
    await_decision(buyer, chosen)
    buyer.page.reload()
    expect(buyer.page.locator(".checkout")).to_contain_text("Not ordered yet")
    call = await_decision(buyer, chosen)
    buyer.decide("confirm")
    assert (buyer.finish_call(call)["data"], books(shop)) == (FIRST, ONE_SOLD)


def test_a_reload_before_the_reply_loses_the_order_for_neither_person_nor_agent(shop, buyer):
    chosen = preview(buyer)
    await_decision(buyer, chosen)
    held = HeldReplies(buyer, DECISIONS, times=1)
    press(buyer, "confirm")
    held.wait_for(1)
    buyer.page.reload()
    expect(buyer.page.locator(".checkout")).to_contain_text("Order DEMO-001 is placed.")
    assert (buyer.call(CONFIRM, chosen)["data"], books(shop)) == (REPEATED, ONE_SOLD)


def test_a_lost_reply_is_read_and_not_sent_again(shop, buyer):
    call = await_decision(buyer, preview(buyer))
    held = HeldReplies(buyer, DECISIONS, times=1)
    press(buyer, "confirm")
    held.lose()
    assert buyer.finish_call(call)["data"] == FIRST
    expect(buyer.page.locator(".checkout")).to_contain_text("Order DEMO-001 is placed.")
    assert (buyer.posted().count("confirmations"), books(shop)) == (1, ONE_SOLD)


def test_declining_after_an_unanswered_confirmation_does_not_claim_that_nothing_changed(
    shop, buyer
):
    chosen = preview(buyer)
    call = await_decision(buyer, chosen)
    held = HeldReplies(buyer, DECISIONS, times=1)
    press(buyer, "confirm")
    held.wait_for(1)
    buyer.page.context.set_offline(True)
    held.lose()
    expect(buyer.dialog).to_contain_text("No answer came")
    press(buyer, "decline")
    assert outcome(buyer.finish_call(call)) == ("TEMPORARY_FAILURE", "OUTCOME_UNKNOWN")
    buyer.page.context.set_offline(False)
    assert (buyer.call(CONFIRM, chosen)["data"], books(shop)) == (REPEATED, ONE_SOLD)
    expect(buyer.page.locator(".checkout")).to_contain_text("DEMO-001")


def test_aborting_withdraws_the_summary_and_is_not_recorded_as_the_persons_no(shop, buyer):
    chosen = preview(buyer)
    buyer.abort_call(await_decision(buyer, chosen))
    expect(buyer.page.locator("[data-handrail-activity] li").first).to_contain_text(
        "Withdrawn by the agent"
    )
    ended = shop.rows("SELECT via, reason FROM handrail_audit WHERE code = 'ABORTED'")
    assert (ended, buyer.dialog.count(), books(shop)) == (
        [("tool", "CALL_CANCELLED")],
        0,
        UNTOUCHED,
    )
    assert shop.count("handrail_intents WHERE status = 'open'") == 0
    call = await_decision(buyer, chosen)
    buyer.decide("confirm")
    assert buyer.finish_call(call)["data"] == FIRST


def test_aborting_one_of_two_calls_leaves_the_other_waiting(shop, buyer):
    chosen = preview(buyer)
    first, second = await_decision(buyer, chosen), await_decision(buyer, chosen)
    # This takes its turn after the second call, which is therefore waiting by now.
    assert buyer.call(CONFIRM, {"previewId": "other"})["reason"] == "CONFIRMATION_OPEN"
    buyer.abort_call(first)
    assert buyer.finish_call(first) == {"rejected": "AbortError"}
    buyer.decide("confirm")
    assert (buyer.finish_call(second)["data"], books(shop)) == (FIRST, ONE_SOLD)


def test_aborting_after_the_person_confirmed_hides_nothing(shop, buyer):
    chosen = preview(buyer)
    call = await_decision(buyer, chosen)
    held = HeldReplies(buyer, DECISIONS, times=1)
    press(buyer, "confirm")
    held.wait_for(1)
    buyer.abort_call(call)
    buyer.finish_call(call)
    held.deliver()
    expect(buyer.page.locator(".checkout")).to_contain_text("Order DEMO-001 is placed.")
    assert buyer.call(CONFIRM, chosen)["data"] == REPEATED
    assert (buyer.posted().count("confirmations"), books(shop)) == (1, ONE_SOLD)
