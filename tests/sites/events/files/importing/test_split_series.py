"""A series that a calendar has split with "this and following"."""

import pytest

from handrail_sites.events import event_store
from support.event_files import calendar
from support.reimporting import imported, is_settled, questions_of

OLD = "UID:hack@example.com SUMMARY:Hack LOCATION:Lab DTSTART:20310305T190000 RRULE:FREQ=WEEKLY"
WHOLE, CUT = f"{OLD};UNTIL=20310331T000000Z", f"{OLD};UNTIL=20310318T155959Z"
GOOGLES, NEW = "hack_R20310319T110000@example.com", "other@example.com"
KEPT = ["05 19:00", "12 19:00"]


def following(uid, start="19T200000", title="Hack", count=2):
    rule = f"RRULE:FREQ=WEEKLY;COUNT={count}"
    return f"UID:{uid} SUMMARY:{title} LOCATION:Lab DTSTART:203103{start} {rule}"


@pytest.fixture
def ids(db):
    return [event.id for event in imported(db, calendar(WHOLE)).new]


def starts(db, ids):
    """Of the events first imported, which must still be the only ones."""
    events = list(event_store.every(db))
    assert [event.id for event in events] == ids
    return [f"{event.starts_at:%d %H:%M}" for event in events]


@pytest.mark.parametrize(
    ("entries", "moved"),
    [
        ([CUT, following(GOOGLES)], ["19 20:00", "26 20:00"]),
        ([following(GOOGLES)], ["19 20:00", "26 20:00"]),
        ([CUT, following(GOOGLES, "20T180000", "Make")], ["20 18:00", "27 18:00"]),
        ([CUT, following(GOOGLES, "17T190000")], ["17 19:00", "24 19:00"]),
        ([CUT, following(NEW)], ["19 20:00", "26 20:00"]),
        ([f"{OLD};COUNT=2", following(NEW)], ["19 20:00", "26 20:00"]),
        (
            [
                WHOLE,
                "UID:hack@example.com SUMMARY:Hack DTSTART:20310320T200000"
                " RECURRENCE-ID;RANGE=THISANDFUTURE:20310319T190000",
            ],
            ["20 20:00", "27 20:00"],
        ),
    ],
    ids=["derived", "alone", "later day", "earlier day", "new", "counted", "range"],
)
def test_following_occurrences_stay_the_same_events(db, ids, entries, moved):
    imported(db, calendar(*entries))
    assert starts(db, ids) == KEPT + moved
    assert is_settled(db, calendar(*entries))


@pytest.mark.parametrize(
    ("start", "title", "moved"),
    [
        ("20T190000", "Hack", ["20 19:00", "27 19:00"]),
        ("19T190000", "Make", ["19 19:00", "26 19:00"]),
        ("19T200000", "Make", ["19 20:00", "26 20:00"]),
    ],
    ids=["weekday", "title", "title and hour"],
)
def test_new_uid_that_may_be_another_series_is_asked_about(db, ids, start, title, moved):
    split = calendar(CUT, following(NEW, start, title))
    assert len(questions_of(db, split)) == 2
    imported(db, split, "update")
    assert starts(db, ids) == KEPT + moved
    assert is_settled(db, split)


def test_series_can_be_split_twice(db, ids):
    imported(db, calendar(CUT, following(GOOGLES)))
    last = following("hack_R20310326T120000@example.com", "27T180000", count=1)
    twice = calendar(CUT, following(GOOGLES, count=1), last)
    imported(db, twice)
    assert starts(db, ids) == [*KEPT, "19 20:00", "27 18:00"]
    assert is_settled(db, twice)


@pytest.mark.parametrize("uid", [GOOGLES, NEW])
def test_occurrence_struck_from_the_following_series_is_cancelled(db, ids, uid):
    split = calendar(CUT, following(uid) + " EXDATE:20310326T200000")
    imported(db, split)
    assert [event.status for event in event_store.every(db)] == ["published"] * 3 + ["cancelled"]
    assert is_settled(db, split)


def test_series_beside_one_that_goes_on_is_new(db, ids):
    plan = imported(db, calendar(WHOLE, following(NEW)))
    assert (len(plan.new), plan.changed) == (2, [])
