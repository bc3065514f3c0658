"""The shop's rules, on both databases."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from handrail.testing import Client
from handrail_sites.shop.app import clean_up
from support.clock import move_clock
from support.events import outcome
from support.shop import (
    CONFIRM,
    FIRST,
    HEADPHONES,
    ONE_SOLD,
    REPEATED,
    UNTOUCHED,
    books,
    change_headphones,
    customer,
    preview,
)
from support.sites import InProcess


def together(tasks):
    with ThreadPoolExecutor(len(tasks)) as threads:
        return list(threads.map(lambda task: task(), tasks))


def test_search_finds_by_either_language_and_by_price(demo):
    visitor = demo.person("/shop")

    def found(**wanted):
        data = visitor.call("search_products", wanted)["data"]
        assert data["total"] == len(data["products"])
        return [product["productId"] for product in data["products"]]

    assert found() == found(query="", maxPrice=None) == list(range(123, 137))
    assert found(query="HEADPHONES") == found(query="耳機") == found(query="无线") == [123]
    assert found(maxPrice=320) == [134, 135]
    assert found(query="keyboard", maxPrice=1289.5) == found(maxPrice=0) == []


def test_all_but_search_need_a_customer(demo):
    visitor = demo.person("/shop")
    for tool, given in {
        "add_to_favorites": HEADPHONES,
        "remove_from_favorites": HEADPHONES,
        "prepare_checkout": HEADPHONES | {"quantity": 1},
        CONFIRM: {"previewId": "pv-1"},
    }.items():
        assert outcome(visitor.call(tool, given)) == ("UNAUTHORIZED", "SIGN_IN_REQUIRED")


def test_each_sign_in_makes_a_new_customer_and_ends_the_session_before(demo):
    person = customer(demo)
    person.call("add_to_favorites", HEADPHONES)
    copy = demo.person("/healthz")
    copy.http.cookies.update(person.http.cookies)
    copy.open("/shop")
    person.submit("sign_out")
    person.open("/shop").submit("sign_in", {"account": "buyer"})
    assert person.open("/shop").call("add_to_favorites", HEADPHONES)["data"]["changed"]
    assert copy.call("remove_from_favorites", HEADPHONES)["reason"] == "SESSION_EXPIRED"
    assert (demo.count("shop_customers"), demo.count("shop_favorites")) == (2, 2)


def test_bad_input_is_named_and_changes_nothing(demo):
    person = customer(demo)
    chosen = preview(person)
    for tool, good, field, values in [
        ("prepare_checkout", HEADPHONES, "quantity", [0, 11, 1.5, True, "1", None, 10**30]),
        ("add_to_favorites", {}, "productId", [0, -1, 1.5, True, "123"]),
        ("search_products", {}, "maxPrice", [-1, True, "9", 10**400]),
        ("search_products", {}, "query", ["x" * 101, "\0", 7]),
        (CONFIRM, chosen, "price", [1]),
        (CONFIRM, {}, "previewId", ["", 1, "x" * 201]),
    ]:
        for value in values:
            result = person.call(tool, good | {field: value})
            assert (result["code"], result["data"]) == ("INVALID_INPUT", {"field": field}), value
    for id in (999, 2**31, 10**30):
        for tool, rest in ("prepare_checkout", {"quantity": 1}), ("remove_from_favorites", {}):
            assert person.call(tool, {"productId": id} | rest)["reason"] == "PRODUCT_NOT_FOUND"
    assert (person.summary, books(demo)) == (None, UNTOUCHED)
    assert demo.rows("SELECT id, superseded FROM shop_previews") == [(chosen["previewId"], 0)]


def test_another_customers_preview_reads_like_one_that_never_was(demo):
    owner, other = customer(demo), customer(demo)
    chosen = preview(owner)
    never = other.call(CONFIRM, {"previewId": "pv-0"})
    assert outcome(never) == ("NOT_FOUND", "PREVIEW_NOT_FOUND")
    assert other.call(CONFIRM, chosen) == never
    owner.call(CONFIRM, chosen)
    assert other.confirm(owner.summary)["reason"] == "CONFIRMATION_INTENT_INVALID"
    assert owner.confirm()["data"] == FIRST
    assert other.call(CONFIRM, chosen) == never
    assert "DEMO-001" not in other.open("/shop/orders").text


def test_a_preview_of_more_than_the_stock_is_refused_and_keeps_the_one_before(demo):
    person = customer(demo)
    chosen = preview(person)
    refused = person.call("prepare_checkout", {"productId": 129, "quantity": 5})
    assert (refused["reason"], refused["data"]) == ("OUT_OF_STOCK", {"available": 4})
    assert person.call(CONFIRM, chosen)["code"] == "CONFIRMATION_REQUIRED"


def test_commit_checks_everything_again(demo, monkeypatch):
    people = []
    for reason, meanwhile in {
        "PERMISSION_DENIED": lambda: demo.rows("UPDATE shop_customers SET account = 'viewer'"),
        "CONFIRMATION_SUPERSEDED": lambda: preview(Client(people[-1].http).open("/shop")),
        "SUMMARY_CHANGED": lambda: change_headphones(demo, "price", 1),
        "CONFIRMATION_EXPIRED": lambda: move_clock(monkeypatch, 601),
        "OUT_OF_STOCK": lambda: change_headphones(demo, "stock", 1),
    }.items():
        people.append(person := customer(demo))
        person.call(CONFIRM, preview(person, quantity=2))
        meanwhile()
        assert person.confirm()["reason"] == reason
    assert books(demo) == (0, 1)


def test_twenty_concurrent_confirmations_of_one_preview_make_one_order(demo):
    person = customer(demo)
    chosen = preview(person)
    tabs = [Client(person.http).open("/shop/checkout") for _ in range(20)]
    for tab in tabs:
        tab.call(CONFIRM, chosen)
    answers = [result["data"] for result in together([tab.confirm for tab in tabs])]
    assert (answers.count(FIRST), answers.count(REPEATED), books(demo)) == (1, 19, ONE_SOLD)


def test_thirty_customers_after_the_last_five_items_make_five_orders(demo):
    change_headphones(demo, "stock", 5)
    people = [customer(demo) for _ in range(30)]
    for person in people:
        person.call(CONFIRM, preview(person))
    results = together([person.confirm for person in people])
    told = sorted(result.get("reason") or result["data"]["orderId"] for result in results)
    assert told == [f"DEMO-00{n}" for n in range(1, 6)] + ["OUT_OF_STOCK"] * 25
    assert books(demo) == (5, 0)


def test_concurrent_orders_of_different_products_get_numbers_of_their_own(demo):
    people = {id: customer(demo) for id in range(123, 137) if id != 130}
    for id, person in people.items():
        data = person.call("prepare_checkout", {"productId": id, "quantity": 1})["data"]
        person.call(CONFIRM, {"previewId": data["previewId"]})
    results = together([person.confirm for person in people.values()])
    numbers = sorted(result["data"].get("orderId", "") for result in results)
    assert numbers == [f"DEMO-{n:03}" for n in range(1, 14)]


def test_favourites_orders_and_stock_survive_a_restart(database_url):
    with InProcess(database_url) as before:
        person = customer(before)
        person.call("add_to_favorites", HEADPHONES)
        chosen = preview(person)
        person.call(CONFIRM, chosen)
        person.confirm()
    with InProcess(database_url) as after:
        same = after.person("/healthz")
        same.http.cookies.update(person.http.cookies)
        assert not same.open("/shop").call("add_to_favorites", HEADPHONES)["data"]["changed"]
        assert (same.call(CONFIRM, chosen)["data"], books(after)) == (REPEATED, ONE_SOLD)


def test_clean_up_removes_only_old_previews_that_made_no_order(demo):
    person = customer(demo)
    ordered = preview(person)
    person.call(CONFIRM, ordered)
    person.confirm()
    preview(person)
    with demo.database.transaction() as db:
        removed = [clean_up(db, datetime.now(UTC) + timedelta(hours=h)) for h in (1, 25)]
    assert removed == [0, 1]
    assert person.call(CONFIRM, ordered)["data"] == REPEATED


def test_check_reports_an_order_that_nobody_previewed_or_confirmed(demo):
    person = customer(demo)
    person.call(CONFIRM, preview(person))
    person.confirm()
    [(real,)] = demo.rows("SELECT confirmation FROM shop_orders")
    demo.rows("UPDATE shop_orders SET quantity = 2, confirmation = 'forged'")
    assert demo.problems() == [
        "Order 1 is not what its preview showed.",
        "shop_orders.confirmation names confirmation forged, which has no spent intent.",
    ]
    demo.rows("UPDATE shop_orders SET quantity = 1, confirmation = :real", real=real)
