"""The shop as a person uses it, with and without JavaScript."""

import pytest
from playwright.sync_api import expect

from support.shop import HEADPHONES, ONE_SOLD, await_decision, books, preview, sign_in


@pytest.mark.soak_if(scripts=True)
@pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no scripts"])
def test_a_person_finds_keeps_and_orders_with_no_agent(shop, new_tab, scripts):
    page = sign_in(shop, new_tab(java_script_enabled=scripts)).page
    page.fill("#query", "耳機")
    page.click("#search-button")
    expect(page.locator(".product")).to_have_count(1)
    page.wait_for_load_state()
    page.click("#heart-123")
    expect(page.locator("#favorites-count")).to_have_text("1")
    page.select_option("#quantity-123", "2")
    page.click("#buy-123")
    page.wait_for_url("**/checkout")
    page.click("#review")
    page.click("[value=confirm]")
    expect(page.locator(".checkout")).to_contain_text("Order DEMO-001 is placed.")
    page.get_by_role("link", name="See my orders").click()
    expect(page.locator("article")).to_contain_text("NT$3,420")
    assert books(shop) == (1, 18)
    assert shop.rows("SELECT DISTINCT via FROM handrail_audit") == [("page",)]


def test_a_discarded_preview_leaves_the_page_and_cannot_be_ordered(shop, buyer):
    chosen = preview(buyer)
    buyer.page.get_by_role("button", name="Discard").click()
    expect(buyer.page.locator(".checkout")).to_have_count(0)
    assert buyer.call("confirm_checkout", chosen)["reason"] == "CONFIRMATION_SUPERSEDED"


def test_the_shop_is_accessible_on_a_phone_in_chinese(shop, new_tab):
    tab = new_tab(locale="zh-TW", viewport={"width": 360, "height": 740})
    assert tab.open(f"{shop.url}/shop?query=usb").accessibility_problems() == []
    sign_in(shop, tab).call("add_to_favorites", HEADPHONES)
    chosen = preview(tab)
    assert tab.accessibility_problems() == []
    await_decision(tab, chosen)
    expect(tab.dialog).to_contain_text("要送出這筆訂單嗎？")
    assert tab.accessibility_problems() == []
    tab.decide("confirm")
    assert tab.open(f"{shop.url}/shop/orders").accessibility_problems() == []


@pytest.mark.soak
def test_the_consoles_checkout_journey_waits_for_the_person(shop, buyer):
    console = buyer.page.locator("[data-handrail-console]")
    console.get_by_text("Agent console").click()
    console.get_by_role("button", name="Buy headphones").click()
    with buyer.page.expect_navigation():
        console.get_by_role("button", name="Next step").click()
    for step in ("Search for", "Preview the order", "Open the summary", "Ask again"):
        expect(console.locator("[aria-current]")).to_contain_text(step)
        console.get_by_role("button", name="Next step").click()
        if step == "Open the summary":
            expect(buyer.dialog).to_be_visible()
            assert shop.count("shop_orders") == 0
            buyer.decide("confirm")
    expect(console.get_by_role("log")).to_contain_text('"alreadyExecuted": true')
    assert books(shop) == ONE_SOLD
