"""While an effect is under way, the person and the agent are told so. Both then hear its end."""

import threading

import pytest
from playwright.sync_api import expect

from handrail_sites.shop import provider
from support.shop import (
    CONFIRM,
    FIRST,
    ONE_SOLD,
    UNTOUCHED,
    await_decision,
    books,
    preview,
    sign_in,
)
from support.single_page import DRAWS, TEA, Api
from support.sites import Live, eventually

UNDER_WAY, PLACED = "under way", "Order DEMO-001 is placed."


class Payment:
    """The provider answers when the test lets it."""

    def __init__(self):
        self.may_end, self.declines = threading.Event(), False

    def charge(self, amount, *, key, behaviour):
        assert self.may_end.wait(60)
        if self.declines:
            raise provider.Declined
        return key


@pytest.fixture(autouse=True)
def no_wait_for_a_quick_effect(monkeypatch):
    monkeypatch.setattr("handrail.hosts.effects.driver._QUICK", 0)


@pytest.fixture
def payment(monkeypatch):
    held = Payment()
    monkeypatch.setattr(provider, "charge", held.charge)
    return held


@pytest.fixture
def shop(tmp_path, payment):
    with Live(tmp_path / "shop.db", wait=40) as site:
        try:
            yield site
        finally:
            payment.may_end.set()


@pytest.fixture
def confirmed(shop, tab):
    """The agent's input and its waiting call, once the person has confirmed."""
    tab.page.clock.install()
    chosen = preview(sign_in(shop, tab))
    call = await_decision(tab, chosen)
    assert tab.decide("confirm")["code"] == "IN_PROGRESS"
    expect(tab.dialog).to_contain_text(UNDER_WAY)
    return chosen, call


def notices(tab):
    return tab.page.locator("[data-handrail-notices]")


def close(tab):
    tab.dialog.get_by_role("button", name="Close").click()
    expect(tab.page.locator("dialog")).to_have_count(0)


def end(payment, tab):
    """The page may be in a long pause by now."""
    payment.may_end.set()

    def has_heard():
        tab.page.clock.fast_forward(500)
        return tab.dialog.count() == 0 and UNDER_WAY not in notices(tab).inner_text()

    eventually(has_heard)


def test_a_waiting_call_waits_on_and_gets_what_a_quick_payment_gives(shop, payment, tab, confirmed):
    assert "Nothing happens" not in tab.dialog.inner_text()
    assert tab.dialog.get_by_role("button").all_inner_texts() == ["Close"]
    end(payment, tab)
    result = tab.finish_call(confirmed[1])
    assert (result["data"], result["uiUpdated"], books(shop)) == (FIRST, True, ONE_SOLD)
    expect(notices(tab)).to_have_text(PLACED)


def test_closing_cancels_nothing_and_a_refusal_reaches_both(shop, payment, tab, confirmed):
    tab.page.keyboard.press("Escape")
    expect(notices(tab)).to_contain_text(UNDER_WAY)
    tab.page.clock.fast_forward(11_000)
    assert UNDER_WAY in notices(tab).inner_text()
    payment.declines = True
    end(payment, tab)
    assert (tab.finish_call(confirmed[1])["reason"], books(shop)) == ("PAYMENT_DECLINED", UNTOUCHED)
    expect(notices(tab)).to_contain_text("The payment was declined")
    assert tab.posted().count("confirmations") == 1


def test_past_its_limit_a_call_says_in_progress_and_a_repeat_opens_nothing(payment, tab, confirmed):
    chosen, call = confirmed
    tab.page.clock.fast_forward(40_000)
    result = tab.finish_call(call)
    assert (result["code"], result["retryable"]) == ("IN_PROGRESS", False)
    close(tab)
    tab.abort_call(tab.start_call(CONFIRM, chosen))
    repeat = tab.start_call(CONFIRM, chosen)
    end(payment, tab)
    assert tab.finish_call(repeat)["data"] == FIRST
    assert tab.posted()[-2:] == [f"tools/{CONFIRM}", "confirmations"]


def test_a_reloaded_page_shows_the_outcome_once_and_is_brought_up_to_date(payment, tab, confirmed):
    tab.open(f"{tab.page.url.partition('/shop')[0]}/shop/orders")
    expect(notices(tab)).to_contain_text(UNDER_WAY)
    before = tab.page.inner_text("main")
    end(payment, tab)
    expect(notices(tab)).to_have_text(PLACED)
    assert tab.page.inner_text("main").replace(PLACED, "").split() != before.split()
    assert "confirmations" not in tab.page.evaluate("JSON.stringify(sessionStorage)")


def test_the_same_call_in_another_tab_waits_for_the_same_payment(shop, payment, tab, confirmed):
    other = tab.another_tab().open(f"{shop.url}/shop")
    call = other.start_call(CONFIRM, confirmed[0])
    expect(notices(other)).to_contain_text(UNDER_WAY)
    assert other.dialog.count() == 0
    end(payment, other)
    assert (other.finish_call(call)["data"]["orderId"], books(shop)) == ("DEMO-001", ONE_SOLD)


def test_a_lost_reply_and_an_outage_do_not_lose_the_effect(shop, payment, tab):
    tab.page.clock.install()
    call = await_decision(tab, preview(sign_in(shop, tab)))
    tab.page.route("**/confirmations", lambda route: (route.fetch(), route.abort()))
    tab.dialog.locator("[value=confirm]").click()
    expect(tab.dialog).to_contain_text(UNDER_WAY)
    lost = []
    tab.page.route("**/confirmations/*", lambda route: lost.append(route.abort()))
    eventually(lambda: tab.page.clock.fast_forward(500) or len(lost) > 3)
    tab.page.unroute("**/confirmations/*")
    end(payment, tab)
    assert tab.finish_call(call)["data"] == FIRST


def test_an_outcome_stays_out_of_another_summary(payment, tab, confirmed):
    close(tab)
    await_decision(tab, preview(tab, quantity=2))
    payment.may_end.set()
    assert tab.finish_call(confirmed[1])["data"] == FIRST
    expect(notices(tab)).to_have_text(PLACED)
    assert PLACED not in tab.dialog.inner_text()


def test_an_app_hears_the_start_and_the_end_and_so_does_a_call_that_never_waits(tmp_path, tab):
    with Api(tmp_path).running() as api:
        api.connect(tab, DRAWS)
        assert tab.call("pay", TEA)["code"] == "CONFIRMATION_REQUIRED"
        tab.page.evaluate("summary.confirm()")
        tab.page.wait_for_function("summary.state === 'running' && heard.length")
        assert tab.page.evaluate("summary.notice.tone") == "waiting"
        tab.page.evaluate("summary.confirm(), summary.decline()")
        assert tab.call("pay", TEA)["code"] == "IN_PROGRESS"

        api.connect(tab, DRAWS)
        tab.page.wait_for_function("told.length")
        api.may_charge.set()
        tab.page.wait_for_function("told.at(-1).text === 'It is paid.'")
        assert tab.page.evaluate("heard") == [["pay", "IN_PROGRESS"], ["pay", "SUCCESS"]]
        assert tab.call("pay", TEA)["data"] == {"paid": "tea"}
        assert (api.charged, tab.posted().count("confirmations")) == (["tea"], 1)
