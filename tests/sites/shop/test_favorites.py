"""Search and favourites in Chromium: the result, the page and the database agree."""

from playwright.sync_api import expect

from support.shop import HEADPHONES, HeldReplies

ADD, REMOVE = "add_to_favorites", "remove_from_favorites"


def expect_favourites(shop, tab, count):
    expect(tab.page.locator("#favorites-count")).to_have_text(str(count))
    expect(tab.page.locator(".heart [aria-pressed=true]")).to_have_count(count)
    assert shop.count("shop_favorites") == count


def test_add_add_remove_remove_changes_twice(shop, buyer):
    for tool, changed, count in (
        (ADD, True, 1),
        (ADD, False, 1),
        (REMOVE, True, 0),
        (REMOVE, False, 0),
    ):
        result = buyer.call(tool, HEADPHONES)
        state = {"changed": changed, "isFavorite": tool == ADD, "favoritesCount": count}
        assert result["data"] == {"status": "success", **HEADPHONES, **state}
        assert result["uiUpdated"]
        expect_favourites(shop, buyer, count)
        # Undoing a call that changed nothing would undo an earlier one.
        assert buyer.page.get_by_role("button", name="Undo").count() == changed


def test_the_person_can_undo_what_the_agent_added_or_removed(shop, buyer):
    undo = buyer.page.get_by_role("button", name="Undo")
    buyer.call(ADD, HEADPHONES)
    undo.click()
    expect_favourites(shop, buyer, 0)
    buyer.page.click("#heart-123")
    expect_favourites(shop, buyer, 1)
    buyer.call(REMOVE, HEADPHONES)
    undo.click()
    expect_favourites(shop, buyer, 1)


def test_replies_out_of_order_leave_the_page_on_the_servers_state(shop, buyer):
    held = HeldReplies(buyer, "**/tools/*_favorites?*", times=3)
    calls = []
    for tool, id in (ADD, 123), (ADD, 124), (REMOVE, 123):
        calls.append(buyer.start_call(tool, {"productId": id}))
        held.wait_for(len(calls))
    for index, count in (2, 1), (1, 2), (0, 1):
        held.deliver(index)
        assert buyer.finish_call(calls[index])["data"]["favoritesCount"] == count
    expect_favourites(shop, buyer, 1)
    expect(buyer.page.locator("#heart-124")).to_have_attribute("aria-pressed", "true")


def test_a_request_that_is_overtaken_on_its_way_still_has_the_last_word(shop, buyer):
    delayed = []
    buyer.page.route(f"**/tools/{ADD}?*", lambda route: delayed.append(route))
    with buyer.page.expect_request(f"**/tools/{ADD}?*"):
        adding = buyer.start_call(ADD, HEADPHONES)
    held = HeldReplies(buyer, f"**/tools/{REMOVE}?*", times=1)
    removing = buyer.start_call(REMOVE, HEADPHONES)
    held.wait_for(1)
    delayed[0].continue_()
    assert buyer.finish_call(adding)["data"]["changed"] is True
    # The newest request's reply comes last, but tells of the older state.
    held.deliver()
    assert buyer.finish_call(removing)["data"]["favoritesCount"] == 0
    expect_favourites(shop, buyer, 1)


def test_a_search_shows_its_filters_and_products_as_text_and_survives_a_reload(shop, tab):
    tab.open(f"{shop.url}/shop")
    assert len(tab.call("search_products", {"maxPrice": 320})["data"]["products"]) == 2
    for _ in range(2):
        expect(tab.page.locator(".product h3")).to_contain_text(["Ceramic Mug", "Dotted Notebook"])
        expect(tab.page.locator(".product")).to_have_count(2)
        expect(tab.page.locator("#maxPrice")).to_have_value("320")
        tab.page.reload()
    markup = '"><img id=planted>'
    found = tab.call("search_products", {"query": markup})["data"]
    assert (found["total"], found["products"], found["nearest"]) == (0, [], [])
    expect(tab.page.locator("#query")).to_have_value(markup)
    expect(tab.page.locator("#maxPrice")).to_have_value("")
    expect(tab.page.locator("#planted, .product")).to_have_count(0)
