from dataclasses import replace

import pytest

from handrail_sites.events import event_store
from handrail_sites.events.files.importing import ImportRefused
from support.event_files import calendar, times_of
from support.reimporting import counts, imported

FULL = (
    "id,title,start,end,timezone,city,venue,fee,level,seats,deadline,summary\n"
    "talk,Talk,2031-03-08 14:00,17:00,Europe/Berlin,Berlin,Hall,12 €,入門,30,2031-03-01,Welcome\n"
)
WEEKLY = "UID:hack SUMMARY:Hack DTSTART:20310319T190000 RRULE:FREQ=WEEKLY;COUNT=3"


def refusal_of(db, content):
    with pytest.raises(ImportRefused) as refused:
        imported(db, content)
    (problem,) = refused.value.problems
    return problem


@pytest.mark.parametrize(
    "content",
    [
        FULL,
        "title,start,venue\nTalk,2031-03-08,A\nTalk,2031-03-08,\nTalk,2031-03-08,B\n",
        "id,title,start\n,Talk,2031-03-08\ntalk,Talk,2031-03-08\n",
        "title,start,timezone\nOwls,2031-10-26T02:30+01:00,Europe/Berlin\n",
        calendar(WEEKLY, WEEKLY.replace("UID:hack SUMMARY:Hack", "SUMMARY:Nameless")),
    ],
    ids=["ids", "places", "mixed", "repeated hour", "calendar"],
)
def test_second_import_changes_nothing(db, content):
    first = imported(db, content)
    assert first.new
    assert counts(imported(db, content)) == (0, 0, len(first.new))


@pytest.mark.parametrize(
    "content",
    [
        "id,seats\ntalk,40\n",
        "id,title,start,end,venue,fee,seats\ntalk,,,,,,40\n",
        "id,title,start,seats\ntalk,Talk,2031-03-08 14:00,40\n",
        "id,date,seats\ntalk,2031-03-08,40\n",
        "title,start,city,venue,seats\nTalk,2031-03-08T13:00Z,BERLIN,Hall,40\n",
        "title,start,seats\nTalk,2031-03-08T13:00Z,40\n",
    ],
    ids=["two columns", "empty cells", "no zone", "no time", "no id", "no id or place"],
)
def test_update_leaves_alone_whatever_the_file_does_not_state(db, content):
    (event,) = imported(db, FULL, new_status="draft").new
    event_store.take_seats(db, "talk", 3)
    assert counts(imported(db, content)) == (0, 1, 0)
    assert event_store.get(db, "talk") == replace(event, capacity=40, seats_taken=3, status="draft")


def test_capacity_may_fall_to_the_seats_taken_and_no_lower(db):
    imported(db, FULL)
    event_store.take_seats(db, "talk", 3)
    problem = refusal_of(db, "id,名額\ntalk,2\n")
    assert (problem.row, problem.column, problem.values["taken"]) == (2, "名額", "3")
    assert counts(imported(db, "id,名額\ntalk,3\n")) == (0, 1, 0)


def test_an_unstated_end_stays_on_the_same_day_and_follows_a_move_to_another(db):
    imported(db, FULL)
    for day in ("2031-03-15", "2031-03-08"):
        imported(db, f"id,start\ntalk,{day} 14:00\n")
        assert times_of(event_store.get(db, "talk")) == (
            f"{day}T14:00:00+01:00",
            f"{day}T17:00:00+01:00",
        )
    imported(db, "id,start\ntalk,2031-03-08 15:00\n")
    moved = times_of(event_store.get(db, "talk"))
    assert moved == ("2031-03-08T15:00:00+01:00", "2031-03-08T17:00:00+01:00")


@pytest.mark.parametrize(
    ("start", "end"), [("15:30", "17:30"), ("13:00", "15:00"), ("19:00", "21:00")]
)
def test_default_two_hours_move_with_the_start(db, start, end):
    imported(db, "id,title,start\ntalk,Talk,2031-03-08 14:00\n")
    imported(db, f"id,title,start\ntalk,Talk,2031-03-08 {start}\n")
    assert f"{event_store.get(db, 'talk').ends_at:%H:%M}" == end


def test_move_by_the_hour_that_the_clocks_repeat_is_a_change(db):
    row = "id,title,start,end,tz\nowls,Owls,2031-10-26T02:30+0{}:00,2031-10-26 05:00,Europe/Berlin"
    imported(db, row.format(2))
    assert counts(imported(db, row.format(1))) == (0, 1, 0)


def test_unknown_id_needs_a_title_and_a_start(db):
    assert refusal_of(db, "id,seats\nnew,40\n").column == "title"


def test_event_edited_on_the_site_is_matched_as_it_is_now(db):
    original = "title,start\nTlak,2031-03-08\n"
    (event,) = imported(db, original).new
    event_store.put(db, [replace(event, title="Talk")])
    assert counts(imported(db, original.replace("Tlak", "Talk"))) == (0, 0, 1)
    assert counts(imported(db, original, "add")) == (1, 0, 0)
    assert event_store.get(db, event.id).title == "Talk"


def test_another_venue_is_another_event_but_a_first_venue_is_not(db):
    imported(db, "title,start\nTalk,2031-03-08\n")
    both = "title,start,venue\nTalk,2031-03-08,A\nTalk,2031-03-08,B\n"
    assert counts(imported(db, both)) == (1, 1, 0)
    assert "Several events" in refusal_of(db, "title,start\nTalk,2031-03-08\n").message


def test_rows_that_name_one_event_in_two_ways_must_agree(db):
    content = "id,title,start,seats\ntalk,Talk,2031-03-08,1\n,Talk,2031-03-08,2\n"
    problem = refusal_of(db, content)
    assert (problem.row, problem.column, problem.values["other"]) == (3, "seats", "2")


@pytest.mark.parametrize(
    "entries",
    [
        [f"{WEEKLY} EXDATE:20310326T190000"],
        [WEEKLY, "UID:hack RECURRENCE-ID:20310326T190000 STATUS:CANCELLED"],
        ["UID:hack RECURRENCE-ID:20310326T190000 STATUS:CANCELLED"],
    ],
    ids=["excluded", "cancelled", "cancelled alone"],
)
def test_occurrence_struck_from_a_series_is_cancelled(db, entries):
    imported(db, calendar(WEEKLY))
    imported(db, calendar(*entries))
    assert [event.status for event in event_store.every(db)] == [
        "published",
        "cancelled",
        "published",
    ]
