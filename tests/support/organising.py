"""Steps for tests of the waiting list, signing in and the back office."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from handrail.hosts.starlette import Host
from handrail_sites.events import event_store
from handrail_sites.events.accounts import addresses, volunteering
from handrail_sites.events.event import Event
from handrail_sites.events.organiser.changes import apply_changes
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import booking
from handrail_sites.events.site import site as events_site

MEETUP = "meetup"
ORGANISER = "organiser@example.com"
VOLUNTEER = "volunteer@example.com"


class Controls(HTMLParser):
    """What a browser would send from the visible controls of a page."""

    def __init__(self, person):
        super().__init__()
        self.values, self._open = {}, None
        self.feed(person.response.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("select", "textarea"):
            self._open = tag, given["name"]
        elif tag == "option" and "selected" in given:
            self.values[self._open[1]] = given["value"]
        elif tag == "input" and ("checked" in given or given["type"] not in ("hidden", "checkbox")):
            self.values[given["name"]] = given["value"]

    def handle_endtag(self, tag):
        if self._open and tag == self._open[0]:
            self._open = None

    def handle_data(self, text):
        if self._open and self._open[0] == "textarea":
            self.values[self._open[1]] = text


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
        return event_store.get(db, id)


def change_event(site, id=MEETUP, **fields):
    """As an import does, from outside the server."""
    with site.database.transaction() as db:
        before = event_store.get(db, id, lock=True)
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


def make_volunteer(site, event_id=MEETUP, email=VOLUNTEER):
    with site.database.transaction() as db:
        volunteering.add(db, email, event_id)


def volunteer(site, event_id=MEETUP, path="/door", email=VOLUNTEER):
    make_volunteer(site, event_id, email)
    return sign_in(site, email).open(path)


def ticket_path(site, registration_id):
    """What the QR code on that registration's ticket holds."""
    call = Host(events_site, site.database).background_call(None, "en")
    with site.database.transaction(writes=False) as call.db:
        return booking(call, registrations.get(call.db, registration_id)).ticket_path(call)


def upload(person, content, name="events.csv", **options):
    """Send the upload form as a browser does, and open the page that follows."""
    person.open("/organiser/import")
    sent = person.http.post(
        upload_url(person), files={"file": (name, content)}, follow_redirects=False
    )
    assert sent.status_code == 303, sent.text
    return person.open(f"{sent.headers['location']}?{urlencode(options)}")


def upload_url(person):
    return re.search(r'action="(/organiser/import[^"]*)"', person.response.text)[1]
