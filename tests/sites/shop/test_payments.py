"""The shop's simulated provider, when it is slow, declines or loses its reply."""

import threading

import pytest
from playwright.sync_api import expect

from handrail.hosts.effects import driver
from handrail_sites.shop import provider
from support.clock import move_clock
from support.shop import (
    CONFIRM,
    FIRST,
    ONE_SOLD,
    REPEATED,
    UNTOUCHED,
    await_decision,
    books,
    customer,
    preview,
    sign_in,
)
from support.sites import InProcess, eventually, handrail


@pytest.fixture
def released(monkeypatch):
    """Every payment waits until this is set."""
    event = threading.Event()
    monkeypatch.setattr(driver, "_QUICK", 0.05)
    monkeypatch.setattr(provider, "charge", lambda *_, **__: event.wait(60))
    yield event
    event.set()


def order(buyer):
    chosen = preview(buyer)
    buyer.call(CONFIRM, chosen)
    return chosen, buyer.confirm()


def test_a_declined_payment_puts_the_stock_back_and_can_be_tried_again(database_url, monkeypatch):
    monkeypatch.setenv("HANDRAIL_SHOP_PAYMENTS", "decline")
    with InProcess(database_url) as shop:
        chosen, result = order(buyer := customer(shop))
        assert (result["reason"], books(shop)) == ("PAYMENT_DECLINED", UNTOUCHED)
        assert "Payment declined" in buyer.open("/shop").text
        assert buyer.call(CONFIRM, chosen)["code"] == "CONFIRMATION_REQUIRED"
        assert shop.problems() == []


def test_a_lost_reply_ends_in_one_order(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDRAIL_SHOP_PAYMENTS", "lose-reply")
    with InProcess(tmp_path / "shop.db") as shop:
        chosen, result = order(buyer := customer(shop))
        assert (result["code"], result["ok"], result["retryable"]) == ("IN_PROGRESS", False, False)
        assert buyer.outcome()["data"] == FIRST
        assert (buyer.call(CONFIRM, chosen)["data"], books(shop)) == (REPEATED, ONE_SOLD)


def test_a_slow_payment_is_shown_as_waiting_and_holds_up_no_other_buyer(demo, released):
    order(buyer := customer(demo))
    assert "Waiting for the payment" in buyer.open("/shop/orders").text
    assert "is placed" not in buyer.open("/shop").text
    assert (order(customer(demo))[1]["code"], books(demo)) == ("IN_PROGRESS", (2, 18))
    released.set()
    assert buyer.outcome()["data"] == FIRST
    assert "Waiting for the payment" not in buyer.open("/shop/orders").text


def test_a_running_payment_survives_a_backup_and_a_copy(tmp_path, postgres, monkeypatch):
    file, copy, target = tmp_path / "shop.db", tmp_path / "copy.db", postgres.new_database()
    with monkeypatch.context() as failing, InProcess(file) as shop:
        failing.setattr(provider, "charge", lambda *_, **__: 1 / 0)
        order(customer(shop))
    assert handrail("backup", copy, "--db", file).returncode == 0
    assert handrail("copy", target, "--db", copy).returncode == 0
    move_clock(monkeypatch, 60)
    with InProcess(target) as moved:
        eventually(lambda: moved.count("shop_orders WHERE paid = 1"))
        assert moved.problems() == []


def test_an_unknown_outcome_keeps_the_order_and_is_shown_to_the_operator(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDRAIL_SHOP_PAYMENTS", "lose-reply")
    monkeypatch.setenv("HANDRAIL_EFFECT_TTL", "0.01")
    with InProcess(tmp_path / "shop.db") as shop:
        chosen, _ = order(buyer := customer(shop))
        assert (buyer.outcome()["reason"], books(shop)) == ("OUTCOME_UNKNOWN", ONE_SOLD)
        [(id,)] = shop.rows("SELECT confirmation FROM shop_orders")
        checked = handrail("check", "--db", shop.database_url)
        assert f"Effect {id} of {CONFIRM} is OUTCOME_UNKNOWN" in checked.stdout
        move_clock(monkeypatch, 90_000)
        assert buyer.call(CONFIRM, chosen)["reason"] == "PAYMENT_UNSETTLED"


def test_a_waiting_call_goes_on_waiting_while_the_person_sees_it_under_way(live, tab, released):
    call = await_decision(tab, preview(sign_in(live, tab)))
    tab.dialog.get_by_role("button", name="Place order").click()
    expect(tab.page.get_by_text("confirmed and under way").first).to_be_visible()
    released.set()
    assert tab.finish_call(call)["data"] == FIRST
    expect(tab.page.get_by_role("heading", name="Order DEMO-001 is placed.")).to_be_visible()


def test_without_javascript_the_page_follows_the_payment_by_itself(live, new_tab, released):
    page = new_tab(java_script_enabled=False).open(f"{live.url}/shop").page
    page.click("[name=account][value=buyer]")
    page.locator("[data-handrail-action=prepare_checkout] button").first.click()
    page.click("#review")
    page.click("[value=confirm]")
    expect(page.get_by_role("heading", name="Under way")).to_be_visible()
    released.set()
    expect(page.get_by_text("Order DEMO-001 is placed.")).to_be_visible()
    page.get_by_role("link", name="Continue").click()
    expect(page).to_have_url(f"{live.url}/shop/checkout")
