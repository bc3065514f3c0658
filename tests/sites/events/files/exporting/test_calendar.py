from dataclasses import replace
from datetime import date, timedelta

import icalendar
import pytest

from handrail_sites.events.files.exporting import Publisher, as_calendar
from support.event_files import NOW, events_of

WINTER, SUMMER, FAIR = events_of(
    "id,title,start,end,city\n"
    "winter,Talk,2031-03-29 19:00,,Berlin\n"
    "summer,Talk,2031-03-30 19:00,,\n"
    "fair,Fair,2031-03-29,2031-03-30,\n",
    timezone="Europe/Berlin",
)


def written(*events, name=None, **site):
    publisher = Publisher("https://example.org/", "events@example.org")._replace(**site)
    return as_calendar(events, publisher, NOW, name)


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


@pytest.mark.parametrize(
    ("venue", "city", "language", "shown"),
    [
        ("Main hall", "taipei", "en", "Main hall, Taipei"),
        ("大禮堂", "taipei", "zh-TW", "大禮堂, 台北"),
        ("Main hall, Taipei", "taipei", "en", "Main hall, Taipei"),
        ("臺北市松仁路 1 號", "taipei", "zh-TW", "臺北市松仁路 1 號"),
        ("Bathurst Hall", "bath", "en", "Bathurst Hall, Bath"),
        ("", "taipei", "zh-TW", "台北"),
        ("Main hall", None, "en", "Main hall"),
        ("https://example.org/Room", "online", "en", "https://example.org/Room"),
        ("https://example.org/Map", "taipei", "en", "https://example.org/Map · Taipei"),
    ],
)
def test_place_names_its_city_once_and_imports_as_it_was(venue, city, language, shown):
    event = replace(WINTER, venue=venue, location=city)
    assert entries(event, language=language)[0]["LOCATION"] == shown
    assert events_of(written(event, language=language)) == [event]


def test_the_sites_name_stays_a_parameter_of_the_organizer():
    name = 'Tea; "talks": more'
    calendar = as_calendar([WINTER], Publisher("", "events@example.org", name), NOW)
    organizer = icalendar.Calendar.from_ical(calendar).events[0]["ORGANIZER"]
    assert (organizer, organizer.params["CN"]) == ("mailto:events@example.org", name)


def test_text_cannot_add_properties_and_long_lines_are_folded():
    event = replace(WINTER, summary="台" * 100 + "\r\nEND:VEVENT\rSTATUS:CANCELLED\0")
    lines = written(event).splitlines()
    assert lines.count(b"END:VEVENT") == 1
    assert b"STATUS:CANCELLED" not in lines
    assert max(map(len, lines)) <= 75


def test_only_a_named_feed_names_its_calendar():
    assert b"X-WR-CALNAME:Meetups\r\n" in written(name="Meetups")
    assert b"CALNAME" not in written(WINTER)
