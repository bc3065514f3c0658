from dataclasses import replace
from datetime import date, timedelta

import icalendar

from handrail_sites.events.files.exporting import as_calendar
from support.event_files import NOW, events_of

WINTER, SUMMER, FAIR = events_of(
    "id,title,start,end,city\n"
    "winter,Talk,2031-03-29 19:00,,Berlin\n"
    "summer,Talk,2031-03-30 19:00,,\n"
    "fair,Fair,2031-03-29,2031-03-30,\n",
    timezone="Europe/Berlin",
)


def written(*events, base_url="https://example.org/", **options):
    return as_calendar(events, base_url=base_url, now=NOW, **options)


def entries(*events, **options):
    return icalendar.Calendar.from_ical(written(*events, **options)).events


def test_times_are_right_on_both_sides_of_daylight_saving():
    assert [entry.start.isoformat() for entry in entries(WINTER, SUMMER)] == [
        "2031-03-29T18:00:00+00:00",
        "2031-03-30T17:00:00+00:00",
    ]


def test_all_day_event_ends_on_the_day_after_its_last():
    until_midnight = replace(FAIR, ends_at=FAIR.ends_at + timedelta(seconds=1))
    for entry in entries(FAIR, until_midnight):
        assert (entry.start, entry.end) == (date(2031, 3, 29), date(2031, 3, 31))
    assert events_of(written(FAIR)) == [FAIR]


def test_entry_keeps_its_uid_when_the_event_or_the_site_changes():
    (before,) = entries(WINTER)
    (after,) = entries(replace(SUMMER, id="winter", status="cancelled"), base_url="http://other")
    assert before["UID"] == after["UID"]
    assert (before["STATUS"], after["STATUS"]) == ("CONFIRMED", "CANCELLED")
    assert (before["URL"], before["LOCATION"]) == ("https://example.org/events/winter", "Berlin")


def test_text_cannot_add_properties_and_long_lines_are_folded():
    event = replace(WINTER, summary="台" * 100 + "\r\nEND:VEVENT\rSTATUS:CANCELLED\0")
    lines = written(event).splitlines()
    assert lines.count(b"END:VEVENT") == 1
    assert b"STATUS:CANCELLED" not in lines
    assert max(map(len, lines)) <= 75


def test_only_a_named_feed_names_its_calendar():
    assert b"X-WR-CALNAME:Meetups\r\n" in written(name="Meetups")
    assert b"CALNAME" not in written(WINTER)
