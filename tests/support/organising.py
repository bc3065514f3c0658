"""Steps for tests of the waiting list, signing in and the back office."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from handrail.sites.events.event import Event
from handrail.sites.events.schedule import apply_changes
from handrail.sites.events.store import addresses, events

MEETUP = "meetup"
ORGANISER = "organiser@example.com"


def add_event(site, id=MEETUP, starts_in=timedelta(days=30), **fields):
    now = datetime.now(ZoneInfo("Asia/Taipei")).replace(second=0, microsecond=0)
    start = now + starts_in
    event = Event(id, "Monthly meetup", start, start + timedelta(hours=2), "Asia/Taipei")
    event = replace(event, **fields)
    with site.database.transaction() as db:
        apply_changes(db, [event], [], now)
    return event


def stored_event(site, id=MEETUP):
    with site.database.transaction(writes=False) as db:
        return events.get(db, id)


def change_event(site, id=MEETUP, **fields):
    """As an import does, from outside the server."""
    with site.database.transaction() as db:
        before = events.get(db, id, lock=True)
        apply_changes(db, [], [(before, replace(before, **fields))], datetime.now(UTC))


def join(person, email, event_id=MEETUP, name="Waiting Attendee"):
    """Returns the result of confirming."""
    person.open(f"/events/{event_id}")
    person.submit("join_waiting_list", {"attendeeName": name, "email": email})
    return person.confirm()


def sign_in_link(site, email):
    with site.database.transaction() as db:
        return addresses.new_link(db, email.lower(), datetime.now(UTC))


def sign_in(site, email, person=None):
    person = person or site.person()
    assert person.open(sign_in_link(site, email)).submit("sign_in")["ok"]
    return person.open("/registrations")


def make_organiser(site, email=ORGANISER):
    with site.database.transaction() as db:
        addresses.add_organiser(db, email)


def organiser(site, path="/organiser", email=ORGANISER):
    make_organiser(site, email)
    return sign_in(site, email).open(path)
