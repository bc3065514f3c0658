"""A summary says what will really follow."""

from dataclasses import fields, replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from handrail.hosts.starlette import Host
from handrail_sites.events.event import Event
from handrail_sites.events.organiser.explaining import differences, what_follows
from handrail_sites.events.questions import EventQuestion
from handrail_sites.events.settings import EventsSettings
from handrail_sites.events.site import site as events_site
from support.events import CANCEL, register
from support.organising import MEETUP, add_event, change_event, join, organiser, stored_event

PAGE = f"/organiser/events/{MEETUP}"
YESTERDAY = datetime.now(ZoneInfo("Asia/Taipei")).replace(microsecond=0) - timedelta(days=1)


def explained(site, explain, **changes):
    before = stored_event(site)
    with site.database.transaction(writes=False) as db:
        call = Host(events_site, site.database, settings=EventsSettings()).background_call(db, "en")
        return explain(call, before, replace(before, **changes))


def summary_of(site, action, path=PAGE):
    boss = organiser(site, path)
    boss.submit(action)
    return boss.summary.text


def with_a_line(site):
    add_event(site, capacity=1)
    register(site.person(), MEETUP)
    join(site.person(), "waiting@example.com")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"deadline": YESTERDAY}, "because registration closed on"),
        ({"starts_in": timedelta(days=-3)}, "because the event has ended"),
        ({"capacity": 0}, "only join the waiting list"),
    ],
)
def test_publishing_says_why_nobody_will_be_able_to_register(site, given, said):
    add_event(site, status="draft", **given)
    text = summary_of(site, "publish_event")
    assert said in text and "see it and register" not in text

    add_event(site, "open", status="draft")
    text = summary_of(site, "publish_drafts", "/organiser?show=drafts")
    assert "nobody can register for 1 of them" in text


def test_cancelling_says_that_the_waiting_list_closes(site):
    with_a_line(site)
    text = summary_of(site, "cancel_event")
    assert "The waiting list closes. People in line: 1." in text
    assert "Registrations are kept" in text


def test_added_seats_say_whether_the_line_is_offered_them(site):
    with_a_line(site)
    offered = "Free seats are offered to the waiting list first."
    assert explained(site, what_follows, capacity=2) == [offered]
    assert explained(site, what_follows, title="Renamed") == []

    change_event(site, deadline=YESTERDAY)
    (said,) = explained(site, what_follows, capacity=2)
    assert "offered no seat, because registration closed on" in said
    reopened = explained(site, what_follows, capacity=2, deadline=None)
    assert reopened == ["Registration opens again.", offered]


@pytest.mark.parametrize("change", [{"deadline": YESTERDAY}, {"status": "cancelled"}])
def test_a_seat_that_nobody_can_take_is_not_promised_to_someone_else(site, change):
    add_event(site)
    register(person := site.person(), MEETUP)
    assert "someone else can take it" in summary_of(site, "remove_attendee", f"{PAGE}/attendees")
    change_event(site, **change)
    person.open("/registrations").call(CANCEL)
    for text in (person.summary.text, summary_of(site, "remove_attendee", f"{PAGE}/attendees")):
        assert "nobody can take it" in text and "someone else" not in text


def test_an_offer_declined_after_the_deadline_is_not_promised_to_the_next_in_line(site):
    add_event(site, capacity=0)
    join(person := site.person(), "first@example.com")
    change_event(site, capacity=1)
    change_event(site, deadline=YESTERDAY)
    person.open("/registrations").submit("leave_waiting_list")
    assert "nobody can take it" in person.summary.text


def test_a_status_is_put_in_words(site):
    add_event(site)
    assert "leaves the public site" in explained(site, what_follows, status="draft")[0]
    assert explained(site, what_follows, deadline=YESTERDAY) == ["Registration closes at once."]
    change_event(site, status="cancelled")
    assert "goes ahead after all" in explained(site, what_follows, status="published")[0]


def test_every_field_shows_its_old_and_new_value(site):
    event = add_event(site)
    changes = {
        "title": "Renamed",
        "starts_at": event.starts_at + timedelta(seconds=1),
        "ends_at": event.ends_at + timedelta(hours=1),
        "timezone": "Asia/Singapore",
        "summary": "Bring a pen.",
        "location": "tainan",
        "venue": "Hall",
        "price": "paid",
        "fee": "NT$300",
        "level": "advanced",
        "capacity": 9,
        "deadline": datetime.now(UTC),
        "all_day": True,
        "status": "draft",
        "topics": ("Jazz",),
        "summary_format": "markdown",
        "slug": "jazz",
        "map_url": "https://maps.example/hall",
        "host": "The club",
        "contact": "club@example.com",
        "attendee_info": "Door code 4711",
        "opens_at": datetime.now(UTC),
        "questions": (EventQuestion("diet", "Diet?"),),
        "per_person": 2,
        "confirm_address": True,
    }
    # A cover is changed only on its own page, which shows it.
    editable = {each.name for each in fields(Event) if each.compare} - {
        "id",
        "seats_taken",
        "cover",
    }
    assert changes.keys() == editable
    for name, value in changes.items():
        (line,) = explained(site, differences, **{name: value})
        assert line.old != line.new, name
    assert explained(site, differences) == []


def test_a_long_description_is_quoted_where_it_differs(site):
    add_event(site, summary="x" * 500 + " in room 3. " + "y" * 500)
    (line,) = explained(site, differences, summary="x" * 500 + " in room 4. " + "y" * 500)
    assert "room 3" in line.old and "room 4" in line.new and len(line.new) < 130


def test_a_later_deadline_does_not_open_a_full_event(site):
    with_a_line(site)
    change_event(site, deadline=YESTERDAY)
    (said,) = explained(site, what_follows, deadline=None)
    assert "only join the waiting list" in said


def test_publishing_an_event_that_opens_later_says_when(site):
    opening = YESTERDAY.replace(hour=12, minute=34) + timedelta(days=3)
    add_event(site, status="draft", opens_at=opening)
    said = summary_of(site, "publish_event")
    assert "Registration opens on" in said and "12:34" in said and "and register" not in said
    add_event(site, "other", status="draft")
    said = summary_of(site, "publish_drafts", "/organiser?show=drafts")
    assert "opens later for 1 of them" in said and "no free seat" not in said


def test_moving_the_opening_says_what_happens_to_registering_and_to_the_line(site):
    with_a_line(site)
    later = YESTERDAY + timedelta(days=3)
    paused, line = explained(site, what_follows, opens_at=later, capacity=5)
    assert "Nobody else can register until" in paused and "offered to the waiting list" in line
    change_event(site, opens_at=later, capacity=5)
    assert explained(site, what_follows, opens_at=None) == ["Registration opens at once."]
