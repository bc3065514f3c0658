"""One person's bookings, of which there may be thousands."""

from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking, booking
from handrail_sites.events.site import EventsCall


def own_bookings(call: EventsCall) -> list[Booking]:
    """Soonest first."""
    own = (booking(call, each) for each in registrations.of_person(call.db, call.person))
    return sorted(own, key=lambda each: each.event.starts_at.timestamp())
