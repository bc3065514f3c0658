"""Seats that the team gives, by an import or at the door. An address that has one waits no more."""

from collections.abc import Sequence

from sqlalchemy import Connection

from handrail import Refusal
from handrail_sites.events.accounts.addresses import email_key
from handrail_sites.events.event import Event
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.places import Place


class Line:
    """An event's waiting list, by address. It stays true for as long as the event is locked."""

    def __init__(self, db: Connection, event_id: str) -> None:
        self._places = {email_key(each.email): each for each in places.in_line(db, event_id)}

    def place_of(self, email: str) -> Place | None:
        return self._places.get(email_key(email))


def needs_a_seat(place: Place | None) -> bool:
    """Someone for whom a seat is held takes that one."""
    return place is None or place.status != "offered"


def add_people(
    db: Connection, event: Event, people: Sequence[tuple[Registration, Place | None]]
) -> list[Registration]:
    """Each leaves their place in line, if they have one, and keeps its language and answers."""
    added = []
    for registration, place in people:
        if place:
            places.end(db, place, "closed")  # first, which frees a seat that is held for them
        added.append(_continuing(place, registration) if place else registration)
    if added:
        registrations.add_many(db, event.id, added)
    return added


def require_free_address(db: Connection, event_id: str, email: str) -> None:
    if registrations.address_is_taken(db, event_id, email):
        raise Refusal(
            "CONFLICT",
            "DUPLICATE_REGISTRATION",
            "That email address is already registered for this event.",
            data={"field": "email"},
        )


def _continuing(place: Place, registration: Registration) -> Registration:
    answers = {each.id: each for each in (*place.answers, *registration.answers)}
    return registration._replace(language=place.language, answers=tuple(answers.values()))
