"""What a customer is told is what happened, in their language."""

import pytest
from playwright.sync_api import expect

from handrail.testing import Client
from support.events import outcome
from support.shop import (
    CONFIRM,
    HEADPHONES,
    UNTOUCHED,
    await_decision,
    books,
    change_headphones,
    customer,
    preview,
    sign_in,
)


def test_after_signing_out_in_another_tab_confirm_tools_and_forms_say_so(shop, new_tab):
    tab = sign_in(shop, new_tab(locale="zh-TW"))
    call = await_decision(tab, preview(tab))
    other = tab.another_tab().open(f"{shop.url}/shop").page
    other.click("[data-handrail-action=sign_out] button")
    expect(other.locator("[name=account][value=buyer]")).to_be_visible()

    tab.decide("confirm")
    for result in tab.finish_call(call), tab.call("add_to_favorites", HEADPHONES):
        assert outcome(result) == ("UNAUTHORIZED", "SESSION_EXPIRED")
    notice = tab.page.locator(".handrail-notice")
    expect(notice).to_contain_text("其他分頁登出")
    notice.click()
    tab.page.click("#review")
    expect(notice).to_contain_text("其他分頁登出")
    assert books(shop) == UNTOUCHED


def test_only_this_browsers_own_earlier_token_is_told_from_a_forgery(demo):
    page, stranger = customer(demo), customer(demo)
    Client(page.http).open("/shop").submit("sign_out")
    token = page._manifest["csrf"]
    for given, reason in (
        (token, "SESSION_EXPIRED"),
        ("x" + token[1:], "CSRF_INVALID"),
        (stranger._manifest["csrf"], "CSRF_INVALID"),
    ):
        page._manifest["csrf"] = given
        assert page.call("search_products")["reason"] == reason


@pytest.mark.parametrize(("language", "words"), [("en", "Out of stock"), ("zh-TW", "庫存不足")])
def test_the_timeline_gives_a_refusals_reason_in_words(demo, language, words):
    buyer = customer(demo, **{"accept-language": language})
    change_headphones(demo, "stock", 0)
    buyer.call("prepare_checkout", HEADPHONES | {"quantity": 1})
    assert words in buyer.open("/shop").text and "OUT_OF_STOCK" not in buyer.text


def test_a_repeat_is_not_announced_as_a_change(demo):
    buyer = customer(demo)
    for tool, told in ("add_to_favorites", "already"), ("remove_from_favorites", "was not one"):
        buyer.call(tool, HEADPHONES)
        buyer.call(tool, HEADPHONES)
        notice = buyer.response.json()["notice"]
        assert told in notice and "Undo" not in notice


def test_discarding_a_preview_that_was_ordered_says_that_it_was(demo):
    buyer = customer(demo)
    chosen = preview(buyer)
    stale = Client(buyer.http).open("/shop")
    assert "summary is ready" in buyer.call(CONFIRM, chosen)["message"]
    buyer.confirm()
    stale.submit("discard_preview")
    assert "Order DEMO-001 was placed already." in stale.response.json()["notice"]
