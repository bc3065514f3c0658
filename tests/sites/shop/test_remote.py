"""The shop for an assistant: its links lead through sign-in to the customer's own summary."""

import re

import pytest

from support.shop import HEADPHONES, ONE_SOLD, UNTOUCHED, books, change_headphones, customer
from support.sites import InProcess, Link, eventually

ENDPOINT = "/shop/mcp"
PURCHASE = HEADPHONES | {"quantity": 1}


@pytest.fixture
def site(tmp_path):
    with InProcess(tmp_path / "site.db", wait=0) as site:
        yield site
        assert site.problems() == []


def checkout(site):
    return Link(site.assistant(ENDPOINT), "prepare_checkout", PURCHASE)


def test_the_endpoint_offers_all_but_confirm_checkout_with_no_word_of_a_page(site):
    tools = site.assistant(ENDPOINT).tools
    names = ["search_products", "add_to_favorites", "remove_from_favorites", "prepare_checkout"]
    assert list(tools) == names
    described = " ".join(tool["description"] for tool in tools.values())
    assert not re.search(r"\bpage\b|confirm_checkout|previewId", described)
    assert tools["add_to_favorites"]["annotations"]["destructiveHint"] is False
    assert tools["remove_from_favorites"]["annotations"]["destructiveHint"] is True


def test_a_search_is_the_same_by_tool_and_remote(site):
    for wanted in ({"query": "耳機"}, {"maxPrice": 900}, {"query": "keybaord"}, {"maxPrice": -1}):
        remote = site.assistant(ENDPOINT).call("search_products", wanted)
        on_page = site.person("/shop").call("search_products", wanted)
        assert (remote["code"], remote["data"]) == (on_page["code"], on_page["data"])


def test_no_link_is_made_for_what_cannot_be_bought(site):
    change_headphones(site, "stock", 0)
    assistant = site.assistant(ENDPOINT)
    assert assistant.call("prepare_checkout", PURCHASE)["reason"] == "OUT_OF_STOCK"
    for tool in ("add_to_favorites", "remove_from_favorites"):
        assert assistant.call(tool, {"productId": 9})["reason"] == "PRODUCT_NOT_FOUND"
    assert site.count("handrail_links") == 0


def test_a_checkouts_link_leads_through_sign_in_to_one_order(site):
    link, person = checkout(site), site.person("/shop")
    assert person.open_link(link.url)["reason"] == "SIGN_IN_REQUIRED"
    person.open(f"/shop/sign-in?next={link.path}").submit("sign_in", {"account": "buyer"})
    assert person.response.json()["landing"] == link.path
    person.open(link.path).open_link(link.url)
    assert "NT$1,740" in person.summary.text
    assert (books(site), link.status()) == (UNTOUCHED, "pending")
    person.confirm()
    eventually(lambda: link.status() == "success")
    assert "confirmed or declined already" in customer(site).open(link.path).text
    assert books(site) == ONE_SOLD


def test_a_viewer_may_not_pay_by_a_link(site):
    link = checkout(site)
    assert customer(site, "viewer").open_link(link.url)["reason"] == "PERMISSION_DENIED"
    assert (books(site), link.status()) == (UNTOUCHED, "pending")


def test_a_declined_payment_is_no_success(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDRAIL_SHOP_PAYMENTS", "decline")
    with InProcess(tmp_path / "site.db", wait=0) as site:
        link, person = checkout(site), customer(site)
        person.open_link(link.url)
        result = person.confirm()
        result = person.outcome() if result["code"] == "IN_PROGRESS" else result
        assert result["reason"] == "PAYMENT_DECLINED"
        assert books(site) == UNTOUCHED and link.status() != "success"


def test_favourites_change_only_by_the_links_button(site):
    person = customer(site)
    for tool, before, after in (("add_to_favorites", 0, 1), ("remove_from_favorites", 1, 0)):
        person.open_link(Link(site.assistant(ENDPOINT), tool, HEADPHONES).url)
        assert "Wireless Headphones" in person.summary.text
        assert site.count("shop_favorites") == before
        assert person.confirm()["ok"]
        assert site.count("shop_favorites") == after


@pytest.mark.parametrize(
    "elsewhere", ["https://other.example/shop/_handrail/links/a", "/_handrail/links/a", "/my-data"]
)
def test_signing_in_follows_no_address_but_a_links(site, elsewhere):
    person = site.person(f"/shop/sign-in?next={elsewhere}")
    person.submit("sign_in", {"account": "buyer"})
    assert person.response.json()["landing"] == "/shop"
