"""An event's attendees: checking one in, and cancelling for one."""

from pydantic import Field

from handrail import Input, Refusal, Summary
from handrail_sites.events.mail import outbox
from handrail_sites.events.organiser.access import is_organiser
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import locked_booking, seat_is_released
from handrail_sites.events.site import EventsCall, site
from handrail_sites.events.waiting.offers import offer_seats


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
    registrations.cancel(call.db, registration, call.confirmation, "organiser")
    outbox.add(call.db, "cancellation", [registration], call.now, "organiser")
    offer_seats(call.db, registration.event_id, call.now)
