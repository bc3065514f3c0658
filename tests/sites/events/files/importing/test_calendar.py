from datetime import timedelta

import icalendar
import pytest
import recurring_ical_events

from handrail_sites.events.files.importing.calendars import rules
from support.event_files import NOW, calendar, events_of, problem_of, problems_of, rows_of, times_of

BERLIN = "TZID=Europe/Berlin"
SERIES = f"UID:hack@example.com SUMMARY:Hack DTSTART;{BERLIN}:20310319T190000 DURATION:PT2H"
WEEKLY = f"{SERIES} RRULE:FREQ=WEEKLY;COUNT=4"
OWN_ZONE = """BEGIN:VTIMEZONE
TZID:Custom
BEGIN:STANDARD
DTSTART:16010101T020000
TZOFFSETFROM:-0400
TZOFFSETTO:-0500
RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:-0500
TZOFFSETTO:-0400
RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE"""


def starts(*entries, **options):
    return [event.starts_at.isoformat()[5:] for event in events_of(calendar(*entries, **options))]


def override(day, properties):
    return f"UID:hack@example.com RECURRENCE-ID;{BERLIN}:2031{day}T190000 {properties}"


def test_bare_entry_is_read_with_its_folded_and_escaped_text():
    text = (
        "BEGIN:VEVENT\nSUMMARY:讀書會\nDTSTART;TZID=Eastern Standard Time:20120712T183000\n"
        "LOCATION:Hall\\, 2F\nDESCRIPTION:One\\nT\n wo\n"
        "BEGIN:VALARM\nDESCRIPTION:Reminder\nEND:VALARM\nEND:VEVENT\n"
    )
    folded_in_a_character = text.encode().replace("書".encode(), b"\xe6\n \x9b\xb8")
    (event,) = events_of(folded_in_a_character)
    assert (event.title, event.venue, event.summary) == ("讀書會", "Hall, 2F", "One\nTwo")
    assert times_of(event) == ("2012-07-12T18:30:00-04:00", "2012-07-12T20:30:00-04:00")


@pytest.mark.parametrize(
    ("start", "head", "expected"),
    [
        ("DTSTART:20310701T190000", "", "07-01T19:00:00+08:00"),
        ("DTSTART:20310701T110000Z", "", "07-01T19:00:00+08:00"),
        ("DTSTART:20310701T170000Z", "X-WR-TIMEZONE:Europe/Berlin", "07-01T19:00:00+02:00"),
        ("DTSTART;TZID=/example.org/1/Europe/Berlin:20310701T190000", "", "07-01T19:00:00+02:00"),
        ('DTSTART;TZID="Custom":20310701T190000', OWN_ZONE, "07-01T19:00:00-04:00"),
        ("DTSTART;TZID=Custom:20311201T190000", OWN_ZONE, "12-01T19:00:00-05:00"),
        (f"DTSTART;{BERLIN}:20311026T023000", "", "10-26T02:30:00+02:00"),
        ("DTSTART:20311026T013000Z", "X-WR-TIMEZONE:Europe/Berlin", "10-26T02:30:00+01:00"),
    ],
    ids=[
        "floating",
        "utc",
        "calendar's",
        "prefixed",
        "own summer",
        "own winter",
        "first",
        "second",
    ],
)
def test_start_is_in_the_zone_that_the_calendar_means(start, head, expected):
    assert starts(f"SUMMARY:Talk {start}", head=head) == [expected]


@pytest.mark.parametrize(
    ("end", "last"), [("", "08"), ("DTEND;VALUE=DATE:20310310", "09"), ("DURATION:P3D", "10")]
)
def test_all_day_entry_ends_with_its_last_day(end, last):
    (event,) = events_of(calendar(f"SUMMARY:Fair DTSTART;VALUE=DATE:20310308 {end}"))
    assert event.all_day
    assert times_of(event) == ("2031-03-08T00:00:00+08:00", f"2031-03-{last}T23:59:59+08:00")


def test_endless_series_gives_twelve_months_at_one_local_time():
    events = events_of(calendar(f"{SERIES} RRULE:FREQ=WEEKLY".replace("20310319", "20200101")))
    assert len(events) == len({event.id for event in events}) == 53
    assert {event.starts_at.isoformat()[11:] for event in events} == {
        "19:00:00+01:00",
        "19:00:00+02:00",
    }


@pytest.mark.parametrize(
    "rule",
    [
        "FREQ=DAILY;INTERVAL=11",
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=WE,SU;WKST=SU",
        "FREQ=WEEKLY;UNTIL=20310409T170000Z",
        "FREQ=WEEKLY;UNTIL=20310409T165959Z",
        "FREQ=MONTHLY;BYDAY=-1FR;COUNT=5",
        "FREQ=MONTHLY;BYMONTHDAY=31",
        "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
        "FREQ=YEARLY;BYWEEKNO=20,40;BYDAY=MO",
        "FREQ=DAILY;BYHOUR=10,19;COUNT=9",
    ],
)
def test_occurrences_agree_with_another_implementation(rule):
    text = calendar(f"{SERIES} RRULE:{rule} RDATE;{BERLIN}:20310320T080000")
    theirs = recurring_ical_events.of(icalendar.Calendar.from_ical(text))
    expected = [(e.start, e.end) for e in theirs.between(NOW, NOW + timedelta(days=365))]
    assert [(event.starts_at, event.ends_at) for event in events_of(text)] == sorted(expected)


def test_exceptions_moves_and_cancellations_are_honoured():
    assert starts(
        f"{WEEKLY} EXDATE:20310326T180000Z",
        override("0402", f"DTSTART;{BERLIN}:20310403T100000"),
        override("0409", "STATUS:CANCELLED"),
    ) == ["03-19T19:00:00+01:00", "04-03T10:00:00+02:00"]


@pytest.mark.parametrize("excluded", ["20310326", "20310326T000000Z", "20310325T160000Z"])
def test_day_is_excluded_from_an_all_day_series_however_it_is_written(excluded):
    fair = f"SUMMARY:Fair DTSTART:20310325 RRULE:FREQ=DAILY;COUNT=3 EXDATE:{excluded}"
    assert [start[:5] for start in starts(fair)] == ["03-25", "03-27"]


def test_move_by_thousands_of_years_is_refused():
    moved = "UID:hack@example.com RECURRENCE-ID;RANGE=THISANDFUTURE:89990101 DTSTART:20310402"
    assert problem_of(calendar(WEEKLY, moved)).column == "RECURRENCE-ID"


def test_change_to_this_and_future_occurrences_moves_them_all():
    moved = override("0402", f"DTSTART;{BERLIN}:20310402T200000").replace(
        "RECURRENCE-ID", "RECURRENCE-ID;RANGE=THISANDFUTURE"
    )
    assert [start[6:11] for start in starts(WEEKLY, moved)] == ["19:00", "19:00", "20:00", "20:00"]


def test_occurrence_in_the_skipped_hour_moves_on_as_the_standard_says():
    nightly = f"SUMMARY:Owls DTSTART;{BERLIN}:20310329T023000 RRULE:FREQ=DAILY;COUNT=3"
    assert [start[6:11] for start in starts(nightly)] == ["02:30", "03:30", "02:30"]


def test_occurrence_keeps_its_id_as_time_passes_and_when_sent_alone():
    ids = [event.id for event in events_of(calendar(WEEKLY))]
    later = events_of(calendar(WEEKLY.replace("T19", "T20")), now=NOW + timedelta(days=88))
    (alone,) = rows_of(calendar(override("0402", "SUMMARY:Special")))
    assert [event.id for event in later] == ids[2:]
    assert alone.stated["id"] == ids[2]


def test_higher_sequence_wins_wherever_it_stands():
    old, new = f"{SERIES} SEQUENCE:1 LOCATION:Old", f"{SERIES} SEQUENCE:2 LOCATION:New"
    for entries in ((old, new), (new, old)):
        assert [event.venue for event in events_of(calendar(*entries))] == ["New"]
    assert "same event" in problem_of(calendar(old, new.replace(":2 ", ":1 "))).message


def test_series_that_is_over_gives_a_notice():
    notices = []
    assert rows_of(calendar(WEEKLY.replace("2031", "2020")), notices=notices) == []
    assert [notice.values for notice in notices] == [{"count": "1"}]


@pytest.mark.parametrize(
    ("properties", "column", "cause"),
    [
        (f"{SERIES} RRULE:FREQ=SECONDLY", "RRULE", "too often"),
        (f"{SERIES} RRULE:FREQ=DAILY;BYHOUR=1,2,3;BYMINUTE=1,2,3;BYSECOND=1,2,3", "RRULE", "often"),
        (f"{SERIES} RRULE:FREQ=HOURLY", "RRULE", "more than 1,000 times"),
        (f"{SERIES} RRULE:FREQ=DAILY;INTERVAL=0", "RRULE", "not a valid repeat rule"),
        (f"{SERIES} RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "RRULE", "not a valid repeat"),
        (f"{SERIES} RRULE:sometimes", "RRULE", "not a valid repeat rule"),
        (f"{WEEKLY} EXDATE:tomorrow", "EXDATE", "not a valid iCalendar date"),
        (f"{SERIES} DTEND:20310319T100000Z", "DTEND", "before the start"),
        (f"SUMMARY:Talk DTSTART;{BERLIN}:20310330T023000", "DTSTART", "does not exist"),
        ("SUMMARY:Talk DTSTART;TZID=Nowhere:20310330T023000", "DTSTART", "not a known time zone"),
        ("SUMMARY:Talk DTSTART:00010101T000000Z", "DTSTART", "not a valid iCalendar date"),
        ("SUMMARY:Talk DTSTART:21991231T190000Z", "DTSTART", "year 2200"),
        ("SUMMARY:Talk", "DTSTART", "missing"),
    ],
)
def test_bad_entry_is_refused_with_its_line_property_and_cause(properties, column, cause):
    problem = problem_of(calendar(properties))
    assert (problem.row, problem.column) == (2, column)
    assert cause in problem.message


def test_every_bad_entry_is_reported():
    text = calendar("SUMMARY:One DTSTART:soon", SERIES, "SUMMARY:Two DTSTART:later")
    assert [problem.row for problem in problems_of(text)] == [2, 12]


def test_calendar_that_is_cut_short_is_refused():
    assert "cut short" in problem_of(calendar(SERIES, WEEKLY)[:-15]).message


def test_work_on_rules_is_limited_for_the_whole_file(monkeypatch):
    monkeypatch.setattr(rules, "_BUDGET", 20_000)
    ancient = [f"UID:{n} SUMMARY:Old DTSTART:20200101 RRULE:FREQ=DAILY" for n in range(3)]
    assert len(rows_of(calendar(ancient[0]))) == 366
    assert "too long to work out" in problem_of(calendar(*ancient)).message
