from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from icalendar import Calendar

from handrail_sites.events.files.exporting import feed
from support.clock import move_clock
from support.events import register
from support.organising import MEETUP, add_event, change_event
from support.sites import InProcess


def entries(site, path):
    response = site.person(path).response
    assert response.headers["content-type"] == "text/calendar; charset=utf-8"
    found = Calendar.from_ical(response.content).events
    return {entry["UID"].partition("@")[0]: entry for entry in found}


def test_an_events_file_is_right_across_a_change_of_daylight_saving(site):
    berlin = ZoneInfo("Europe/Berlin")
    start, end = (datetime(2031, 3, day, 19, tzinfo=berlin) for day in (29, 30))
    add_event(site, starts_at=start, ends_at=end, timezone=berlin.key)
    entry = entries(site, f"/events/{MEETUP}/calendar.ics")[MEETUP]
    assert entry.start == datetime(2031, 3, 29, 18, tzinfo=UTC)
    assert entry.end == datetime(2031, 3, 30, 17, tzinfo=UTC)


def test_an_entry_says_how_often_and_when_its_event_changed(site, monkeypatch):
    def versions():
        paths = "/events.ics", f"/events/{MEETUP}/calendar.ics"
        found = (entries(site, path)[MEETUP] for path in paths)
        (version,) = {(entry["SEQUENCE"], entry["LAST-MODIFIED"].dt) for entry in found}
        return version

    event = add_event(site)
    sequence, added_at = versions()
    assert sequence == 0
    move_clock(monkeypatch, 600)
    register(site.person(), MEETUP)
    assert versions() == (0, added_at)
    change_event(site, title="Another title")
    change_event(site, title=event.title)
    sequence, changed_at = versions()
    assert sequence == 2 and changed_at >= added_at + timedelta(seconds=600)


def test_the_feed_follows_changes_and_never_shows_a_draft(database_url, monkeypatch):
    with InProcess(database_url, demo=False) as site:
        add_event(site)
        add_event(site, "draft", status="draft")
        add_event(site, "recent", timedelta(days=-10))
        add_event(site, "ancient", timedelta(days=-200))
        assert list(entries(site, "/events.ics")) == ["recent", MEETUP]
        assert site.person("/events/draft/calendar.ics").response.status_code == 404
        change_event(site, status="cancelled")
        assert entries(site, "/events.ics")[MEETUP]["STATUS"] == "CANCELLED"
        monkeypatch.setattr(feed, "MOST_ENTRIES", 1)
        assert list(entries(site, "/events.ics")) == [MEETUP]
