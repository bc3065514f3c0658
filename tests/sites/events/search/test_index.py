import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from threading import Barrier
from zoneinfo import ZoneInfo

import pytest

from handrail_sites.events.event import MAX_SUMMARY, Event
from handrail_sites.events.search import Filters, Matches, find, index, prepared
from handrail_sites.events.search.entries import BATCH
from handrail_sites.events.vocabulary import location_key

NOW = datetime(2031, 3, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
def read_as_a_large_index(monkeypatch):
    """The tests of whole sites read it as a small one."""
    monkeypatch.setattr("handrail_sites.events.search.sqlite._FEW", 0)


def event(id, starts="2031-03-08 14:00", hours=2, zone="Asia/Taipei", title="Talk", **fields):
    start = datetime.fromisoformat(starts).replace(tzinfo=ZoneInfo(zone))
    return Event(id, title, start, start + timedelta(hours=hours), zone, **fields)


def ids(db, query=None, now=NOW, **filters):
    found = find(db, Filters(query, **filters), now=now, offset=0, limit=100)
    assert found.total == len(found.ids)
    return found.ids


def test_place_price_and_level_are_found_by_name_in_both_languages(db):
    index(
        db,
        [
            event("a", location="taipei", price="free", level="beginner"),
            event("b", location="kaohsiung", price="paid", level="advanced", venue="駁二"),
        ],
    )
    for query in ("台北 免費 入門", "free Taipei beginner", "臺北市", "Taipei City", "免费 新手"):
        assert ids(db, query) == ["a"], query
    for query in ("高雄 paid", "进阶", "Kaohsiung 收費 駁二"):
        assert ids(db, query) == ["b"], query
    for part_of_another_name in ("市", "city", "手", "台北市長"):
        assert ids(db, part_of_another_name) == []


def test_unknown_place_is_searchable_and_filterable(db):
    index(db, [event("a", location=location_key("東京")), event("b", location="são paulo")])
    assert ids(db, "东京") == ids(db, location=location_key("东京")) == ["a"]
    assert ids(db, "Paulo") == ids(db, location=location_key("Sao Paulo")) == ["b"]
    assert ids(db, location="nowhere\0\ud800'") == []


def test_operators_and_punctuation_are_only_text(db):
    index(db, [event("a", title="Rock and roll"), event("b", title="100% rock")])
    assert ids(db, "rock AND roll") == ids(db, '"roll') == ids(db, "-roll*") == ["a"]
    assert ids(db, "%") == ["b"]
    for query in ("rock OR jazz", "rock NOT roll", "NEAR(rock roll)", "tokens:rock", "r_ck"):
        assert ids(db, query) == [], query
    for query in (*"\"'*_\\:&|!()^.，\0\ud800", ".long", "' OR 1=1 --", "ﷺ" * 100):
        assert ids(db, query) == [], query


def test_prefix_finds_every_word_that_begins_with_it(db):
    words = ["work", "workbook", "worker", "workers", "workflow", "working", "workshop"]
    index(db, [event(word, title=word) for word in [*words, "world", "homework"]])
    assert ids(db, "work") == words
    assert ids(db, "worker") == ["worker", "workers"]


def test_edit_replaces_the_entry_and_a_draft_has_none(db):
    first, other = event("a", title="攝影"), event("b")
    index(db, [first, other])
    index(db, [event("a", "2031-03-09 14:00", title="繪畫", status="cancelled")])
    assert (ids(db, "攝影"), ids(db, "繪畫"), ids(db)) == ([], ["a"], ["b", "a"])
    index(db, [replace(first, status="draft")])
    index(db, [])
    assert ids(db) == ["b"]


def test_event_is_listed_until_the_moment_it_ends(db):
    events = [
        event("century", "1960-01-01 00:00", hours=24 * 365 * 100),
        event("month", "2031-02-20 00:00", hours=24 * 30),
        event("today", "2031-03-08 14:00"),
    ]
    index(db, events)
    end = events[-1].ends_at
    assert ids(db, "talk", now=end - timedelta(microseconds=1)) == ["century", "month", "today"]
    assert ids(db, "talk", now=end) == ["century", "month"]


def test_days_are_inclusive_and_in_the_events_own_zone(db):
    index(
        db,
        [
            event("week", "2031-03-05 09:00", hours=24 * 7),
            event("until-midnight", "2031-03-07 22:00"),
            event("first", "2031-03-08 00:00", zone="Pacific/Kiritimati"),
            event("last", "2031-03-08 23:59", zone="Etc/GMT+12"),
            event("next", "2031-03-09 00:00"),
        ],
    )
    day = date(2031, 3, 8)
    assert ids(db, date_from=day, date_to=day) == ["week", "first", "last"]
    assert ids(db, date_from=day + timedelta(1), date_to=day) == []
    assert len(ids(db, date_from=date.min, date_to=date.max)) == 5
    assert ids(db, date_from=date.max) == ids(db, date_to=date.min) == []


def test_pages_of_a_large_import_hold_each_event_once_in_order(db, monkeypatch):
    monkeypatch.setattr("handrail_sites.events.search.sqlite._LARGE_IMPORT", BATCH)
    events = [event(f"e{n:05}", f"2031-03-08 14:{n // 100:02}") for n in range(BATCH * 2 + 1)]
    index(db, random.Random(0).sample(events, len(events)))
    pages = [find(db, Filters("talk"), now=NOW, offset=n, limit=950) for n in range(0, 4750, 950)]
    assert [id for page in pages for id in page.ids] == [each.id for each in events]
    assert find(db, Filters(), now=NOW, offset=10**30, limit=10) == Matches(len(events), [])
    with pytest.raises(ValueError, match="negative"):
        find(db, Filters(), now=NOW, offset=-1, limit=10)


def test_longest_summaries_are_searchable_to_their_end(db):
    rng = random.Random(0)
    letters = [chr(code) for code in range(0x10428, 0x10450)]  # four bytes each
    bodies = {
        "chinese": "資料" * MAX_SUMMARY,
        "one-word": "x" * MAX_SUMMARY,
        "many-parts": "".join(rng.choice(letters) + str(n % 10) for n in range(MAX_SUMMARY)),
    }
    ending = " 最後一句 finale"
    index(db, [event(id, summary=body[: MAX_SUMMARY - 20] + ending) for id, body in bodies.items()])
    assert ids(db, "最後一句 finale") == sorted(bodies)
    assert ids(db, "x" * 100) == ["one-word"]


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_concurrent_imports_of_the_same_events_leave_one_entry_each(engine):
    events = [event(f"e{n:02}") for n in range(90)]
    together = Barrier(4, timeout=30)

    def run(seed):
        with engine.begin() as db:
            together.wait()
            index(db, random.Random(seed).sample(events, len(events)))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(4)))
    with engine.connect() as db:
        assert ids(db, "talk") == [each.id for each in events]


def test_finding_needs_no_right_to_write(engine):
    with engine.begin() as db:
        index(db, [event("a", title="Workshop 工作坊")])
    read_only = {"sqlite": "PRAGMA query_only = ON", "postgresql": "SET TRANSACTION READ ONLY"}
    with engine.begin() as db:
        db.exec_driver_sql(read_only[engine.dialect.name])
        assert ids(db, "work 工作坊") == ["a"]


def test_events_prepared_in_another_process_are_only_written(db, monkeypatch):
    index(db, [event("withdrawn", title="Pottery")])
    events = [event("a", title="Pottery 陶藝課"), event("withdrawn", status="draft")]
    sent = pickle.dumps(prepared(events))
    monkeypatch.delattr("handrail_sites.events.search.entries.tokens_of")
    index(db, events, prepared=pickle.loads(sent))
    assert ids(db, "pottery") == ids(db, "陶藝課") == ["a"]


def test_words_typed_as_one_run_are_found_together_or_apart(db):
    titles = {"a": "古蹟修復", "b": "修復一座古蹟", "c": "古蹟，復修"}
    index(db, [event(id, title=title) for id, title in titles.items()])
    assert ids(db, "古蹟修復") == ["a", "b"]
