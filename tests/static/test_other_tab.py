"""A summary that ends without a commit tells of what another tab has done meanwhile."""

import pytest
from playwright.sync_api import expect

from handrail.testing import Client
from support.clock import move_clock
from support.events import ATTENDEE, CANCEL, PREPARE, outcome, register, register_in_browser
from support.kiosk import BUY, TEA
from support.shop import CONFIRM, ONE_SOLD, REPEATED, await_decision, books, preview, sign_in
from support.sites import INTRO, Live


def order_in_another_tab(shop, tab, chosen):
    other = tab.another_tab().open(f"{shop.url}/shop")
    await_decision(other, chosen)
    assert other.decide("confirm")["ok"]


@pytest.mark.soak_if(ending="declined before")
@pytest.mark.soak_if(ending="abort")
@pytest.mark.soak_if(ending="escape")
@pytest.mark.parametrize("ending", ["decline", "escape", "expiry", "abort", "declined before"])
def test_the_order_of_another_tab_is_what_agent_and_page_get(tmp_path, tab, monkeypatch, ending):
    with Live(tmp_path / "shop.db", wait=900) as shop:
        tab.page.clock.install()
        chosen = preview(sign_in(shop, tab))
        call = await_decision(tab, chosen)
        if ending == "declined before":
            tab.page.reload()
            shop.rows("UPDATE handrail_intents SET status = 'closed', payload = ''")
        move_clock(monkeypatch, 300)
        order_in_another_tab(shop, tab, chosen)
        if ending == "decline":
            tab.decide("decline")
        elif ending == "escape":
            tab.page.keyboard.press("Escape")
        elif ending == "expiry":
            move_clock(monkeypatch, 301)
            tab.page.clock.fast_forward(601_000)
        elif ending == "abort":
            tab.abort_call(call)
        else:
            call = tab.start_call(CONFIRM, chosen)
        if ending != "abort":
            assert tab.finish_call(call)["data"] == REPEATED
        expect(tab.page.get_by_role("status")).to_have_text("Order DEMO-001 was placed already.")
        expect(tab.page.locator(".checkout")).to_contain_text("Order DEMO-001 is placed.")
        assert (books(shop), shop.problems()) == (ONE_SOLD, [])


def test_keep_my_seat_says_that_it_was_cancelled_in_another_tab(live, tab):
    register_in_browser(live, tab)
    other = tab.another_tab()
    for each in tab, other:
        each.open(f"{live.url}/registrations").call(CANCEL)
    other.decide("confirm")
    assert tab.decide("decline")["data"]["alreadyCancelled"] is True
    expect(tab.page.get_by_role("status")).to_contain_text("was cancelled already")
    expect(tab.page.locator(f"[data-handrail-action={CANCEL}]")).to_have_count(0)
    assert live.seats() == 8


def test_not_now_shows_an_event_that_has_closed_meanwhile(live, tab):
    tab.open(f"{live.url}/events/{INTRO}/register").call(PREPARE, ATTENDEE)
    live.rows("UPDATE events SET status = 'cancelled' WHERE id = :id", id=INTRO)
    assert tab.decide("decline")["reason"] == "DECLINED_BY_USER"
    expect(tab.page.locator("#review")).to_have_count(0)


@pytest.mark.parametrize("undone", [False, True])
def test_a_registration_from_another_tab_is_reported_unless_it_may_be_undone(demo, undone):
    first = demo.person(f"/events/{INTRO}/register")
    first.call(PREPARE, ATTENDEE)
    second = Client(first.http)
    made = register(second)
    if undone:
        second.open("/registrations").call(CANCEL)
        second.confirm()
        demo.rows("UPDATE events SET status = 'cancelled' WHERE id = :id", id=INTRO)
    result = first.decline()
    assert result["data"].get("registrationId") == (None if undone else made)
    assert "Nothing" not in first.response.text


def test_what_can_be_done_twice_is_declined_without_denying_the_first(kiosk):
    first = kiosk.person("/")
    second = Client(first.http).open("/")
    for tab in first, second:
        tab.call(BUY, TEA)
    second.confirm()
    result = first.decline()
    assert outcome(result) == ("ABORTED", "DECLINED_BY_USER")
    assert result["data"] == {"status": "cancelled", "confirmedElsewhere": True}
    # A purchase from before the summary, or of something else, is no news.
    first.call(BUY, TEA)
    second.call(BUY, {"item": "cake"})
    second.confirm()
    assert first.decline()["data"] == {"status": "cancelled"}


def test_a_fault_in_the_prepare_half_does_not_stop_a_decline(kiosk):
    person = kiosk.person("/")
    person.call(BUY, TEA)
    kiosk.fault = RuntimeError()
    assert person.decline()["reason"] == "DECLINED_BY_USER"
    assert kiosk.count("handrail_intents WHERE status = 'open'") == 0
