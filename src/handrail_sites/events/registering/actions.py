"""Registering for an event."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field

from handrail import Output, Refusal, Summary
from handrail_sites.events import display
from handrail_sites.events.accounts.addresses import Email, email_key
from handrail_sites.events.browsing.actions import EventChoice, public_event
from handrail_sites.events.event import Event
from handrail_sites.events.mail.allowance import queue_receipt
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import manage_path
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall, site
from handrail_sites.events.waiting.places import Place
from handrail_sites.theme.assistants import absolute


def _a_name(name: str) -> str:
    if any(unicodedata.category(character) in ("Cc", "Zl", "Zp") for character in name):
        raise ValueError("Write the name on one line.")
    if not any(unicodedata.category(character)[0] in "LNS" for character in name):
        raise ValueError("Enter a name.")
    return name


Name = Annotated[str, Field(max_length=80), AfterValidator(_a_name)]


class Attendee(EventChoice):
    attendee_name: Name = Field(alias="attendeeName", description="The attendee's full name.")
    email: Email = Field(description="The attendee's email address, as the person gave it.")


# Whom a seat is for: as the form gave it, or as a waiting list kept it.
SeatTaker = Attendee | Place


class Registered(Output):
    registration_id: str
    remaining_capacity: int | None


def _its_form(call: EventsCall, attendee: Attendee) -> str | None:
    return f"/events/{attendee.event_id}/register" if call.settings.catalog == "journey" else None


@site.consequential(label="Register", done="You are registered.", untrusted=True, home=_its_form)
def prepare_event_registration(call: EventsCall, attendee: Attendee) -> Summary:
    """Fill in an event's registration form and open a summary for the person to confirm. Only
    their confirmation registers anyone or takes a seat. For a full event it fills in the
    waiting-list form instead. Where the schema has no event_id, it is for the event on the page.
    Do any saving first: the page stays as it is while the summary is open. Ask for the name and
    email address if you do not have them; never make them up."""
    event = open_event(call, attendee.event_id)
    refuse_own_duplicate(call, attendee)
    if event.state(call.now) == "full":
        raise _full(call, event)
    return seat_summary(call, event, attendee)


@prepare_event_registration.commit
def register(call: EventsCall, attendee: Attendee) -> Registered:
    registered = give_seat(call, registrations.new_id(), attendee)
    if call.remote:
        # A chat app's own browser may forget its session, and the private link needs none.
        call.go(manage_path(call, registered.registration_id))
        call.tell(call.say("You are registered. Continue to your ticket, and keep its address."))
    return registered


def has_a_seat(call: EventsCall, attendee: Attendee) -> None:
    """Before an assistant gets a link. It looks at the event alone, never at who is coming."""
    event = public_event(call, attendee.event_id)
    _require_open(call, event)
    if event.state(call.now) == "full":
        raise _full(call, event)


def open_event(call: EventsCall, event_id: str) -> Event:
    """The event, locked, if it is taking registrations or would but for being full."""
    event = public_event(call, event_id, lock=True)
    _require_open(call, event)
    return event


def about_event(event: Event) -> dict[str, str]:
    """What an agent needs in order to say which event a summary is about."""
    return {
        "eventId": event.id,
        "title": event.title,
        "startsAt": event.starts_at.isoformat(),
        "price": event.price,
        "fee": event.fee,
    }


def refuse_own_duplicate(call: EventsCall, attendee: Attendee) -> None:
    # Only their own, or preparing would tell anyone which addresses are coming.
    own = registrations.held(call.db, call.person, attendee.event_id)
    if email_key(attendee.email) in (email_key(each.email) for each in own):
        raise duplicate()


def seat_summary(call: EventsCall, event: Event, attendee: SeatTaker) -> Summary:
    note = call.say("This takes one seat. You can cancel it later.")
    if event.price == "paid":
        note += " " + call.say("The organiser collects the fee; you pay nothing on this site.")
    return Summary(
        call.say("Register for this event?"),
        seat_lines(call, event, attendee),
        note,
        confirm=call.say("Confirm registration"),
        data=about_event(event),
    )


def seat_lines(call: EventsCall, event: Event, attendee: SeatTaker) -> dict[str, str]:
    return {
        call.say("Event"): event.title,
        **display.facts(call, event),
        call.say("Name"): attendee.attendee_name,
        call.say("Email"): attendee.email,
    }


def give_seat(call: EventsCall, id: str, attendee: SeatTaker) -> Registered:
    """Keeps one seat for an address, and a ticket for each seat. The event is locked already.

    The address is checked only now, at the commit, since a summary must not reveal who is coming.
    The seat and its mail are written in one transaction, so neither exists without the other.
    """
    if registrations.address_is_taken(call.db, attendee.event_id, attendee.email):
        raise duplicate()
    registration = Registration(
        id=id,
        event_id=attendee.event_id,
        person=call.person,
        attendee_name=attendee.attendee_name,
        email=attendee.email,
        language=call.language,
        created_at=call.now.timestamp(),
        made_by=call.confirmation,
    )
    registrations.add(call.db, registration)
    if queue_receipt(call, "confirmation", registration):
        call.tell(call.say("You are registered. Your ticket follows by mail."))
    left = public_event(call, attendee.event_id).seats_left
    return Registered(registration_id=id, remaining_capacity=left)


def duplicate() -> Refusal:
    return Refusal(
        "CONFLICT",
        "DUPLICATE_REGISTRATION",
        "That email address is already registered for this event.",
        "Tell the person that this email address already has a seat.",
    )


def _require_open(call: EventsCall, event: Event) -> None:
    if event.state(call.now) in ("closed", "cancelled"):
        raise Refusal("CONFLICT", "EVENT_NOT_OPEN", "This event is not open for registration.")


def _full(call: EventsCall, event: Event) -> Refusal:
    data = about_event(event)
    where = "on the event's page; if uiUpdated is true, that form is filled in for them to send"
    if call.remote:
        data["waitingListUrl"] = absolute(call, f"/events/{event.id}/register")
        where = "at waitingListUrl"
    return Refusal(
        "CONFLICT",
        "EVENT_FULL",
        "This event is full.",
        f"Tell the person that it is full, and that they can join the waiting list {where}.",
        data=data,
        form="join_waiting_list",
    )
