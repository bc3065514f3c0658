"""A person's registrations and places in line, with their events and the private link to each."""

from datetime import datetime
from typing import NamedTuple

from handrail import Call
from handrail_sites.events import display, tickets
from handrail_sites.events.event import Event
from handrail_sites.events.store import events, registrations, waiting
from handrail_sites.events.store.registrations import Registration
from handrail_sites.events.store.waiting import Place


class Booking(NamedTuple):
    registration: Registration
    event: Event

    def can_be_cancelled(self, call: Call) -> bool:
        return self.registration.is_active and call.now < self.event.ends_at

    def manage_path(self, call: Call) -> str:
        return f"/manage/{call.sign('manage', self.registration.id)}"

    def ticket_path(self, call: Call) -> str:
        # Signed for its own purpose: a ticket is shown to strangers, and must not let them cancel.
        return f"/organiser/tickets/{call.sign('ticket', self.registration.id)}"

    def ticket(self, call: Call) -> str:
        return tickets.svg((call.settings.base_url or "") + self.ticket_path(call))


class Standing(NamedTuple):
    place: Place
    event: Event

    def is_current(self, call: Call) -> bool:
        if self.place.status == "waiting":
            return self.event.state(call.now) in ("open", "full")
        return self.place.holds_a_seat(call.now) and call.now < self.event.ends_at

    def position(self, call: Call) -> int:
        return waiting.position(call.db, self.place)

    def held_until(self, call: Call) -> str:
        until = datetime.fromtimestamp(self.place.held_until or 0, self.event.starts_at.tzinfo)
        return display.moment(call, until)

    def manage_path(self, call: Call) -> str:
        return f"/waiting/{call.sign('waiting', self.place.id)}"


def booking(call: Call, registration: Registration) -> Booking:
    return Booking(registration, _event(call, registration.event_id))


def standing(call: Call, place: Place) -> Standing:
    return Standing(place, _event(call, place.event_id))


def own_bookings(call: Call) -> list[Booking]:
    """Soonest first."""
    own = (booking(call, each) for each in registrations.of_person(call.db, call.person))
    return sorted(own, key=lambda each: each.event.starts_at.timestamp())


def own_standings(call: Call) -> list[Standing]:
    """Soonest first. An accepted one is among the bookings instead."""
    own = waiting.of_person(call.db, call.person)
    found = (standing(call, place) for place in own if place.status != "accepted")
    return sorted(found, key=lambda each: each.event.starts_at.timestamp())


def managed_registration(call: Call, token: str) -> Registration | None:
    id = call.unsign("manage", token)
    return registrations.get(call.db, id) if id else None


def _event(call: Call, id: str) -> Event:
    event = events.get(call.db, id)
    assert event is not None, "a foreign key holds it"
    return event
