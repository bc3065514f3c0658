"""Registering for an event."""

from pydantic import Field

from handrail import Call, Output, Refusal, Summary
from handrail.sites.events import display
from handrail.sites.events.actions.inputs import Email, EventChoice, Name, public_event
from handrail.sites.events.site import site
from handrail.sites.events.store import registrations
from handrail.sites.events.store.registrations import Registration, email_key


class Attendee(EventChoice):
    attendee_name: Name = Field(alias="attendeeName", description="The attendee's full name.")
    email: Email = Field(description="The attendee's email address, as the person gave it.")


class Registered(Output):
    registration_id: str
    remaining_capacity: int | None


@site.consequential(label="Register", done="You are registered.")
def prepare_event_registration(call: Call, attendee: Attendee) -> Summary:
    """Fill in this event's registration form and open a summary for the person to confirm. It
    does not register anyone or hold a seat: only the person's own confirmation does. Ask for the
    name and address if you do not have them; never make them up."""
    event = public_event(call, attendee.event_id, lock=True)
    state = event.state(call.now)
    if state in ("closed", "cancelled"):
        raise Refusal("CONFLICT", "EVENT_NOT_OPEN", "This event is not open for registration.")
    # Only their own, or this would tell anyone which addresses are coming.
    own = registrations.held(call.db, call.person, event.id)
    if email_key(attendee.email) in (email_key(each.email) for each in own):
        raise _duplicate()
    if state == "full":
        raise Refusal("CONFLICT", "EVENT_FULL", "This event is full.")
    lines = {
        call.say("Event"): event.title,
        call.say("When"): display.when(call, event),
        call.say("Where"): display.where(call, event),
        call.say("Fee"): display.price(call, event),
        call.say("Name"): attendee.attendee_name,
        call.say("Email"): attendee.email,
    }
    note = call.say("This takes one seat. You can cancel it later.")
    if event.price == "paid":
        note += " " + call.say("The organiser collects the fee; you pay nothing on this site.")
    return Summary(
        call.say("Register for this event?"),
        {label: value for label, value in lines.items() if value},
        note,
        confirm=call.say("Confirm registration"),
    )


@prepare_event_registration.commit
def register(call: Call, attendee: Attendee) -> Registered:
    if registrations.address_is_taken(call.db, attendee.event_id, attendee.email):
        raise _duplicate()
    registration = Registration(
        id=registrations.new_id(),
        event_id=attendee.event_id,
        person=call.person,
        attendee_name=attendee.attendee_name,
        email=attendee.email,
        language=call.language,
        created_at=call.now.timestamp(),
        made_by=call.confirmation,
    )
    registrations.add(call.db, registration)
    event = public_event(call, attendee.event_id)
    return Registered(registration_id=registration.id, remaining_capacity=event.seats_left)


def _duplicate() -> Refusal:
    return Refusal(
        "CONFLICT",
        "DUPLICATE_REGISTRATION",
        "That email address is already registered for this event.",
        "Tell the person that this address already has a seat.",
    )
