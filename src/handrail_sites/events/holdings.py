"""A person's data: what they made in this browser, and what bears an address they signed in with.

The page, the download and the deletion all read it here, so they agree.
"""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from handrail import Call
from handrail.ledgers.sqlalchemy import entries_of
from handrail_sites.events.bookings import Booking, Standing, own_bookings, own_standings
from handrail_sites.events.event import Event
from handrail_sites.events.store import addresses, saves


class Holdings(NamedTuple):
    addresses: list[str]
    bookings: list[Booking]
    standings: list[Standing]
    saved: list[str]

    @property
    def event_ids(self) -> set[str]:
        return {event.id for _, event in (*self.bookings, *self.standings)}


def holdings(call: Call) -> Holdings:
    return Holdings(
        addresses.proven_by(call.db, call.person),
        own_bookings(call),
        own_standings(call),
        saves.event_ids(call.db, call.person),
    )


def as_download(call: Call) -> dict[str, Any]:
    """With no private links, since the file may be passed on."""
    held = holdings(call)
    return {
        "signedInAs": held.addresses,
        "organiser": addresses.is_organiser(call.db, call.person),
        "registrations": [
            {"registrationId": each.id, **_facts(each, event)}
            | {"checkedInAt": _time(each.checked_in_at)}
            for each, event in held.bookings
        ],
        "waitingLists": [_facts(place, event) for place, event in held.standings],
        "savedEvents": held.saved,
        "activity": [
            {"at": _time(entry.at)}
            | {name: getattr(entry, name) for name in ("action", "step", "via", "code", "target")}
            for entry in entries_of(call.db, call.person)
        ],
    }


def _facts(record: Any, event: Event) -> dict[str, Any]:
    return {
        "eventId": event.id,
        "title": event.title,
        "startsAt": event.starts_at.isoformat(),
        "attendeeName": record.attendee_name,
        "email": record.email,
        "language": record.language,
        "status": record.status,
        "createdAt": _time(record.created_at),
    }


def _time(at: float | None) -> str | None:
    return None if at is None else datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
