"""An event's attendees: checking one in, cancelling for one, and all as a file."""

import json
from datetime import datetime

from pydantic import Field
from sqlalchemy import Connection

from handrail import Input, Refusal, Summary
from handrail_sites.events.event import Event
from handrail_sites.events.files.exporting import spreadsheet
from handrail_sites.events.mail import outbox
from handrail_sites.events.organiser.access import is_organiser
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import locked_booking, seat_is_released
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall, site
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.offers import offer_seats

# The files' columns, each with its field of a registration.
_COLUMNS = {
    "registrationId": "id",
    "attendeeName": "attendee_name",
    "email": "email",
    "status": "status",
}


class AttendeeChoice(Input):
    registration_id: str = Field(max_length=200)


class Arrival(AttendeeChoice):
    scanned: bool = False  # on the ticket's page, not in the list


@site.write(tool=False, allow=is_organiser, label="Undo check-in", done="The check-in is undone.")
def undo_check_in(call: EventsCall, choice: AttendeeChoice) -> None:
    registrations.set_checked_in(
        call.db, locked_booking(call, choice.registration_id).registration.id, None
    )


@site.write(tool=False, allow=is_organiser, label="Check in")
def check_in(call: EventsCall, choice: Arrival) -> dict[str, bool]:
    held = locked_booking(call, choice.registration_id)
    registration, name = held.registration, held.registration.attendee_name
    if not registration.is_active:
        raise Refusal("CONFLICT", "REGISTRATION_CANCELLED", "This registration was cancelled.")
    already = registration.checked_in_at is not None
    if already:
        # From the list too, where it would otherwise look like one's own check-in.
        call.tell(call.say("%(name)s was checked in already.", name=name))
        call.go(held.ticket_path(call))
    else:
        registrations.set_checked_in(call.db, registration.id, call.now)
        call.tell(call.say("%(name)s is checked in.", name=name))
        if choice.scanned:
            call.go(f"{held.ticket_path(call)}?admitted={call.now.timestamp()}")
    return {"alreadyCheckedIn": already}


@site.consequential(
    tool=False, allow=is_organiser, label="Remove attendee", done="The registration is cancelled."
)
def remove_attendee(call: EventsCall, choice: AttendeeChoice) -> Summary | None:
    registration, event = locked_booking(call, choice.registration_id)
    if not registration.is_active:
        return None
    note = seat_is_released(call, event)
    if call.settings.sends_mail:
        note += " " + call.say("1 person will be told by mail.")
    return Summary(
        call.say("Cancel this registration?"),
        {
            call.say("Event"): event.title,
            call.say("Name"): registration.attendee_name,
            call.say("Email"): registration.email,
        },
        note,
        confirm=call.say("Confirm cancellation"),
    )


@remove_attendee.commit
def cancel_for_attendee(call: EventsCall, choice: AttendeeChoice) -> None:
    registration = locked_booking(call, choice.registration_id).registration
    registrations.cancel(call.db, registration, call.confirmation)
    outbox.add(call.db, "cancellation", [registration], call.now, "organiser")
    offer_seats(call.db, registration.event_id, call.now)


def as_spreadsheet(db: Connection, event: Event) -> bytes:
    """Times are in the event's zone, written as a spreadsheet reads them."""

    def local(at: float | None) -> str | None:
        zone = event.starts_at.tzinfo
        return None if at is None else f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M:%S}"

    waited = places.accepted_registrations(db, event.id)
    rows = []
    for each in registrations.of_event(db, event.id):
        times = local(each.created_at), local(each.checked_in_at)
        rows.append((*_listed(each).values(), *times, "yes" if each.id in waited else "no"))
    return spreadsheet((*_COLUMNS, "registeredAt", "checkedInAt", "fromWaitingList"), rows)


def as_json(db: Connection, event: Event) -> bytes:
    listed = [_listed(each) for each in registrations.of_event(db, event.id)]
    return json.dumps(listed, ensure_ascii=False, indent=2).encode() + b"\n"


def _listed(registration: Registration) -> dict[str, str]:
    return {column: getattr(registration, field) for column, field in _COLUMNS.items()}
