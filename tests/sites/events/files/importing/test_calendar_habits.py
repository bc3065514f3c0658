"""What real calendar programs write, within the standard or beside it."""

import pytest

from support.event_files import calendar, events_of, notes_of, problem_of, rows_of

TALK = "UID:a SUMMARY:Talk DTSTART:20310303T010000Z"
WEEKLY = f"{TALK} RRULE:FREQ=WEEKLY;COUNT=3"
SECOND = "UID:a RECURRENCE-ID:20310310T010000Z"


def zone(summer, winter, offsets=("+0100", "+0200")):
    low, high = offsets
    return (
        f"BEGIN:VTIMEZONE\nTZID:Ours\nBEGIN:DAYLIGHT\nDTSTART:19800330T020000\n{summer}\n"
        f"TZOFFSETFROM:{low}\nTZOFFSETTO:{high}\nEND:DAYLIGHT\n"
        f"BEGIN:STANDARD\nDTSTART:19801026T020000\n{winter}\n"
        f"TZOFFSETFROM:{high}\nTZOFFSETTO:{low}\nEND:STANDARD\nEND:VTIMEZONE"
    )


def last_sunday(month):
    return f"RRULE:FREQ=YEARLY;BYMONTH={month};BYDAY=-1SU"


@pytest.mark.parametrize("kind", ["PRIVATE", "confidential", "X-STAFF"])
def test_private_entry_is_a_draft_with_a_note(kind):
    text = calendar(f"{TALK} CLASS:{kind}", "SUMMARY:Open DTSTART:20310304 CLASS:PUBLIC")
    assert [event.status for event in events_of(text)] == ["draft", "published"]
    assert "drafts, which visitors cannot see. Rows: 2 (Talk)" in notes_of(text)


@pytest.mark.parametrize(
    ("entries", "statuses"),
    [
        ((f"{WEEKLY} CLASS:PRIVATE", f"{SECOND} SUMMARY:Moved"), ["draft"] * 3),
        ((WEEKLY, f"{SECOND} CLASS:PRIVATE"), ["published", "draft", "published"]),
    ],
)
def test_series_is_private_wholly_or_in_one_occurrence(entries, statuses):
    assert [event.status for event in events_of(calendar(*entries))] == statuses


def test_cancelling_a_private_entry_gives_it_no_public_page():
    text = calendar(f"{TALK} CLASS:PRIVATE STATUS:CANCELLED")
    assert events_of(text) == []
    assert rows_of(text)[0].stated["status"] == "draft"


@pytest.mark.parametrize(
    "untitled",
    ["UID:b DTSTART:20310304", "SUMMARY: DTSTART:20310304", "UID:b DTSTART:soon", "UID:b"],
)
def test_untitled_entry_is_skipped_with_a_note(untitled):
    text = calendar(TALK, untitled)
    assert [event.title for event in events_of(text)] == ["Talk"]
    assert notes_of(text).endswith("no title were skipped, unless they update an event. Rows: 7")


def test_note_about_many_rows_names_the_first_and_counts_the_rest():
    assert notes_of(calendar(*["DTSTART:20310304"] * 8)).endswith("2, 5, 8, 11, 14, … +3")


def test_what_an_organiser_could_miss_is_named():
    text = calendar(f"{TALK} URL:https://example.org DTSTAMP:1", head="BEGIN:VTODO\nEND:VTODO")
    assert notes_of(text) == "These parts of the calendar were ignored: URL, VTODO"


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=WEEKLY;COUNT=4;BYDAY=MO, WE",
        " freq = weekly ; count = 4 ; byday = mo we ;",
        "RRULE:FREQ=WEEKLY;UNTIL=2031-03-12T09:00:00+08:00;BYDAY=Monday,Wed,",
        "RSCALE=GREGORIAN;FREQ=WEEKLY;COUNT=4;UNTIL=;BYDAY=MO,WE",
    ],
)
def test_loosely_written_rule_gives_its_days(rule):
    text = calendar(f"{TALK} RRULE:?").replace("?", rule)
    assert [event.starts_at.day for event in events_of(text)] == [3, 5, 10, 12]


def test_own_zone_that_changes_at_another_hour_becomes_a_known_one():
    head = zone(last_sunday(3), last_sunday(10))
    text = calendar("SUMMARY:Talk DTSTART;TZID=Ours:20310610T160000", head=head)
    assert events_of(text)[0].starts_at.isoformat() == "2031-06-10T16:00:00+02:00"
    assert '"Ours" has the clock of Europe/' in notes_of(text)


@pytest.mark.parametrize(
    "head",
    [zone(last_sunday(5), last_sunday(8)), zone("RDATE:20310525T020000", "RDATE:20310831T020000")],
    ids=["rules", "dates"],
)
def test_own_zone_that_is_like_no_other_still_fixes_the_moments(head):
    entry = "SUMMARY:Talk DTSTART;TZID=Ours:20310520T160000 RRULE:FREQ=WEEKLY;COUNT=2"
    text = calendar(entry, head=head)
    starts = [event.starts_at.isoformat() for event in events_of(text)]
    assert starts == ["2031-05-20T23:00:00+08:00", "2031-05-27T22:00:00+08:00"]
    assert "Its times were converted" in notes_of(text)


def test_own_zone_with_no_offsets_is_refused():
    head = "BEGIN:VTIMEZONE\nTZID:Ours\nEND:VTIMEZONE"
    text = calendar("SUMMARY:Talk DTSTART;TZID=Ours:20310520T160000", head=head)
    assert "not a known time zone" in problem_of(text).message


def test_time_with_dashes_and_colons_is_read():
    (event,) = events_of(calendar("SUMMARY:Talk DTSTART:2031-03-03T01:00:00Z"))
    assert event.starts_at.isoformat() == "2031-03-03T09:00:00+08:00"


@pytest.mark.parametrize("broken", ["ORGANIZER;CN=Club", "ATTENDEE:mailto:a@exam ple.org"])
def test_broken_line_that_is_never_read_is_passed_over(broken):
    assert [event.title for event in events_of(calendar(f"{TALK} {broken}"))] == ["Talk"]


@pytest.mark.parametrize("broken", ["ORGANIZER:x CLASS=PRIVATE", "DESCRIPTION:Bring a-lamp"])
def test_broken_line_that_could_matter_is_refused(broken):
    assert "not valid iCalendar" in problem_of(calendar(f"{TALK} {broken}")).message


def test_count_of_minus_one_sets_no_limit():
    assert len(events_of(calendar(f"{TALK} RRULE:FREQ=WEEKLY;UNTIL=20310318;COUNT=-1"))) == 3


def test_untitled_entry_may_still_update_its_event():
    (row,) = rows_of(calendar("UID:b DTSTART:20310304"))
    assert row.only_if_known
