"""What an organiser does about one attendee: check them in, take that back, or cancel for them."""

from pydantic import Field

from handrail import Call, Input, Refusal, Summary
from handrail_sites.events.bookings import Booking, booking
from handrail_sites.events.organiser.access import is_organiser
from handrail_sites.events.site import site
from handrail_sites.events.store import outbox, registrations
from handrail_sites.events.waiting_list import offer_seats


class AttendeeChoice(Input):
    registration_id: str = Field(max_length=200)


@site.write(tool=False, allow=is_organiser, label="Undo check-in", done="The check-in is undone.")
def undo_check_in(call: Call, choice: AttendeeChoice) -> None:
    registrations.set_checked_in(call.db, _locked(call, choice).registration.id, None)


@site.write(tool=False, allow=is_organiser, label="Check in")
def check_in(call: Call, choice: AttendeeChoice) -> dict[str, bool]:
    registration = _locked(call, choice).registration
    if not registration.is_active:
        raise Refusal("CONFLICT", "REGISTRATION_CANCELLED", "This registration was cancelled.")
    already, name = registration.checked_in_at is not None, registration.attendee_name
    if already:
        call.tell(call.say("%(name)s was checked in already.", name=name))
    else:
        registrations.set_checked_in(call.db, registration.id, call.now)
        call.tell(call.say("%(name)s is checked in.", name=name))
    return {"alreadyCheckedIn": already}


@site.consequential(
    tool=False, allow=is_organiser, label="Remove attendee", done="The registration is cancelled."
)
def remove_attendee(call: Call, choice: AttendeeChoice) -> Summary | None:
    registration, event = _locked(call, choice)
    if not registration.is_active:
        return None
    note = call.say("The seat is released, and someone else can take it.")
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
def cancel_for_attendee(call: Call, choice: AttendeeChoice) -> None:
    registration = _locked(call, choice).registration
    registrations.cancel(call.db, registration, call.confirmation)
    outbox.add(call.db, "cancellation", [registration], call.now, "organiser")
    offer_seats(call.db, registration.event_id, call.now)


def _locked(call: Call, choice: AttendeeChoice) -> Booking:
    found = registrations.get(call.db, choice.registration_id, lock=True)
    if found is None:
        raise Refusal("NOT_FOUND", "REGISTRATION_NOT_FOUND", "No such registration was found.")
    chosen = booking(call, found)
    call.about(found.id, chosen.event.title)
    return chosen
