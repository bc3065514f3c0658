"""One attendee: checking them in, and noting that they have paid."""

from pydantic import Field
from sqlalchemy import update

from handrail import Input, Refusal
from handrail_sites.events import tables
from handrail_sites.events.organiser.access import (
    is_organiser,
    not_permitted,
    works_a_door,
    works_the_door_of,
)
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking, locked_booking
from handrail_sites.events.site import EventsCall, site


class AttendeeChoice(Input):
    registration_id: str = Field(max_length=200)


class Arrival(AttendeeChoice):
    scanned: bool = False  # on the ticket's page, not in the list


@site.write(tool=False, allow=works_a_door, label="Undo check-in", done="The check-in is undone.")
def undo_check_in(call: EventsCall, choice: AttendeeChoice) -> None:
    registrations.set_checked_in(call.db, _at_own_door(call, choice).registration.id, None)


@site.write(tool=False, allow=works_a_door, label="Check in")
def check_in(call: EventsCall, choice: Arrival) -> dict[str, bool]:
    held = _at_own_door(call, choice)
    require_active(held)
    registration, name = held.registration, held.registration.attendee_name
    already = registration.checked_in_at is not None
    if already:
        # From the list too, where it would otherwise look like one's own check-in.
        call.tell(call.say("%(name)s was checked in already.", name=name))
        call.go(held.ticket_path(call))
    else:
        registrations.set_checked_in(call.db, registration.id, call.now)
        if is_unpaid(held):
            call.tell(call.say("%(name)s is checked in, and has not paid.", name=name))
        else:
            call.tell(call.say("%(name)s is checked in.", name=name))
        if choice.scanned:
            call.go(welcome_path(call, held))
    return {"alreadyCheckedIn": already}


@site.write(tool=False, allow=is_organiser, label="Mark as unpaid")
def mark_unpaid(call: EventsCall, choice: AttendeeChoice) -> None:
    registration = locked_booking(call, choice.registration_id).registration
    _set_paid(call, registration.id, None)
    call.tell(call.say("%(name)s is marked as unpaid.", name=registration.attendee_name))


@site.write(tool=False, allow=is_organiser, label="Mark as paid", undo=mark_unpaid)
def mark_paid(call: EventsCall, choice: AttendeeChoice) -> dict[str, bool]:
    held = locked_booking(call, choice.registration_id)
    require_active(held)
    if held.event.price != "paid":
        raise Refusal("CONFLICT", "EVENT_IS_FREE", "This event has no fee.")
    name, already = held.registration.attendee_name, held.registration.paid_at is not None
    if already:
        call.tell(call.say("%(name)s was marked as paid already.", name=name), undo=False)
    else:
        _set_paid(call, held.registration.id, call.now.timestamp())
        call.tell(call.say("%(name)s is marked as paid.", name=name))
    return {"alreadyPaid": already}


def is_unpaid(held: Booking) -> bool:
    registration, event = held
    return event.price == "paid" and registration.is_active and registration.paid_at is None


def require_active(held: Booking) -> None:
    if not held.registration.is_active:
        raise Refusal("CONFLICT", "REGISTRATION_CANCELLED", "This registration was cancelled.")


def welcome_path(call: EventsCall, held: Booking) -> str:
    """The green page of a ticket that this very call has checked in."""
    return f"{held.ticket_path(call)}?admitted={call.now.timestamp()}"


def _at_own_door(call: EventsCall, choice: AttendeeChoice) -> Booking:
    """Asked before the lock, which would put another event's title on a volunteer's timeline."""
    registration = registrations.get(call.db, choice.registration_id)
    if not works_the_door_of(call, registration.event_id if registration else None):
        raise not_permitted()
    return locked_booking(call, choice.registration_id)


def _set_paid(call: EventsCall, id: str, at: float | None) -> None:
    call.db.execute(update(tables.registrations).filter_by(id=id).values(paid_at=at))
