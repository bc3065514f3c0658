"""How many seats one person may hold for an event. Places on its waiting list count as seats."""

from handrail import Refusal
from handrail_sites.events.event import Event
from handrail_sites.events.registering import registrations
from handrail_sites.events.site import EventsCall
from handrail_sites.events.waiting import places


def is_at_limit(call: EventsCall, event: Event) -> bool:
    if event.per_person is None:
        return False
    seats = registrations.held(call.db, call.person, event.id)
    return len(seats) + len(places.held(call.db, call.person, event.id)) >= event.per_person


def require_under_limit(call: EventsCall, event: Event) -> None:
    """A commit needs the event locked: two browsers with one address share its seats."""
    if is_at_limit(call, event):
        raise Refusal(
            "CONFLICT",
            "LIMIT_REACHED",
            "You have as many seats and waiting-list places as this event allows one person.",
            "Tell the person that one person may hold data.limit seats, so anyone else must "
            "register for themselves.",
            data={"limit": event.per_person},
        )
