"""What a search says when it finds nothing, or cannot be run."""

import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from handrail_sites.events import event_store
from handrail_sites.events.event import Event
from handrail_sites.events.search import Filters, index, suggest

NOW = datetime(2031, 3, 1, tzinfo=UTC)


def event(id, title, day=1, **fields):
    start = NOW.astimezone(ZoneInfo("UTC")) + timedelta(days=day)
    return Event(id, title, start, start + timedelta(hours=2), "UTC", **fields)


def near(db, query, **filters):
    return tuple(suggest(db, Filters(query, **filters), now=NOW))


def test_a_slip_anywhere_in_a_word_suggests_what_was_meant(db):
    index(db, [event("a", "Python"), event("b", "Rust", location="taipei"), event("c", "工作坊")])
    for slip in ("pyhton", "Ypthon", "bython", "pythn", "pythoon"):
        assert near(db, slip) == (["a"], [slip])
    assert near(db, "rsut")[0] == near(db, "taipie")[0] == ["b"]
    assert near(db, "workshpo")[0] == near(db, "工做坊")[0] == ["c"]
    assert near(db, "pigeon") == ([], ["pigeon"])


def test_events_with_most_of_the_words_come_first_however_late(db):
    early = [event(f"{word}{n}", word, n + 1) for word in ("jazz", "piano") for n in range(30)]
    index(db, [*early, event("both", "jazz piano", 90), event("rare", "piano oboe", 99)])
    assert near(db, "jazz piano 量子") == (["both"], ["量子"])
    assert near(db, "oboe xyzzy plugh") == ([], ["xyzzy", "plugh"])
    ids, unmatched = near(db, "jazz piano oboe")
    assert (ids[0], unmatched) == ("rare", [])


def test_suggestions_keep_to_the_filters_and_to_public_coming_events(db):
    hidden = [event("draft", "Python", status="draft"), event("past", "Python", -9)]
    index(db, [*hidden, event("free", "Python"), event("paid", "Python", price="paid")])
    assert near(db, "pyhton")[0] == ["free", "paid"]
    assert near(db, "pyhton", price="paid")[0] == ["paid"]
    assert near(db, "python xyzzy", among=frozenset({"paid", "draft"}))[0] == ["paid"]
    assert near(db, "python xyzzy", among=frozenset())[0] == []


def test_no_match_is_still_none_and_the_page_shows_the_suggestions(site):
    person = site.person()
    data = person.call("search_events", {"query": "pyhton 讀書會 與 麵條"})["data"]
    assert (data["total"], data["events"], data["unmatched"]) == (0, [], ["pyhton", "麵條"])
    assert data["nearest"][0]["id"] == "evt-python-reading"
    page = person.open("/events?query=pyhton").response.text
    assert page.index("You might mean") < page.index('data-event-id="evt-python-reading"')

    data = person.open("/shop").call("search_products", {"query": "keybaord"})["data"]
    assert (data["total"], data["unmatched"]) == (0, ["keybaord"])
    assert [product["productId"] for product in data["nearest"]] == [124]
    assert person.call("search_products", {"query": "我想買mugs"})["data"]["total"] == 1
    assert person.call("search_products", {"query": "mgus", "maxPrice": 1})["data"]["nearest"] == []
    assert 'data-product-id="124"' in person.open("/shop?query=keybaord").response.text


def test_the_longest_suggestions_fit_the_budget_and_are_no_page(site):
    longest = {"price": "paid", "fee": "9" * 60, "location": "x" * 80}
    longest["day"] = (datetime.now(UTC) - NOW).days + 30  # the site goes by the real clock
    with site.database.transaction() as db:
        event_store.put(db, [event(letter * 64, "Oboe " * 40, **longest) for letter in "abc"])
    result = site.person().call("search_events", {"query": "oboe " + "z" * 95})
    assert len(json.dumps(result, ensure_ascii=False, separators=(",", ":"))) <= 1500
    assert result["data"]["nearest"][0]["id"] == "a" * 64
    assert "nextOffset" not in result["data"]


@pytest.mark.parametrize(
    ("path", "said", "kept"),
    [
        (
            "/events?date_from=2031-03-09&date_to=2031-03-01",
            "「結束日期」。結束日期不能",
            "2031-03-01",
        ),
        ("/events?query=git&date_from=2031-02-30", "「開始日期」。請輸入存在的日期", "git"),
        ("/events?query=git&price=cheap", "「費用」。請從清單中選擇", "git"),
        ("/events?query=" + "x" * 101, "「關鍵字」。最多 100 個字", "x" * 101),
        ("/shop?query=mug&maxPrice=cheap", "「價格上限（NT$）」。請輸入數字", "mug"),
    ],
)
def test_a_refused_search_names_the_control_in_the_readers_language(site, path, said, kept):
    response = site.person(path, **{"accept-language": "zh-TW"}).response
    assert response.status_code == 400
    assert f"請檢查{said}" in response.text
    assert f'value="{kept}"' in response.text
