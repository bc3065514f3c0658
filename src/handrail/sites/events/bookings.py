"""A person's registrations together with their events, and the private link to each."""

from typing import NamedTuple

from handrail import Call
from handrail.sites.events.event import Event
from handrail.sites.events.store import events, registrations
from handrail.sites.events.store.registrations import Registration


class Booking(NamedTuple):
    registration: Registration
    event: Event

    def can_be_cancelled(self, call: Call) -> bool:
        return self.registration.is_active and call.now < self.event.ends_at

    def manage_path(self, call: Call) -> str:
        return f"/manage/{call.sign('manage', self.registration.id)}"


def booking(call: Call, registration: Registration) -> Booking:
    event = events.get(call.db, registration.event_id)
    assert event is not None, "a foreign key holds it"
    return Booking(registration, event)


def own_bookings(call: Call) -> list[Booking]:
    """Soonest first."""
    own = (booking(call, each) for each in registrations.of_person(call.db, call.person))
    return sorted(own, key=lambda each: each.event.starts_at.timestamp())


def managed_registration(call: Call, token: str) -> Registration | None:
    id = call.unsign("manage", token)
    return registrations.get(call.db, id) if id else None
