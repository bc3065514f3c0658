"""The summary of taking a seat, and giving it: to a newcomer, or to someone who waited."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from handrail import Output, Refusal, Summary
from handrail_sites.events import display, event_store
from handrail_sites.events.accounts.addresses import email_key, proven_by
from handrail_sites.events.event import Event
from handrail_sites.events.mail.allowance import queue_receipt
from handrail_sites.events.questions import KeptAnswer
from handrail_sites.events.registering import answers, consents, registrations
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall

_CONFIRM_ADDRESS = (
    "We will mail a link to this address. Unless it is used within 24 hours, the registration is "
    "cancelled."
)


class SeatTaker(Protocol):
    """Whom a seat is for: as the form gave it, or as a waiting list kept it."""

    @property
    def attendee_name(self) -> str: ...
    @property
    def email(self) -> str: ...


class Registered(Output):
    registration_id: str
    remaining_capacity: int | None


def about_event(event: Event) -> dict[str, str]:
    """What an agent needs in order to say which event a summary is about."""
    return {
        "eventId": event.id,
        "title": event.title,
        "startsAt": event.starts_at.isoformat(),
        "price": event.price,
        "fee": event.fee,
    }


def seat_summary(
    call: EventsCall,
    event: Event,
    attendee: SeatTaker,
    kept: Sequence[KeptAnswer],
    for_the_agent: Mapping[str, Any] | None = None,
) -> Summary:
    notes = [call.say("This takes one seat. You can cancel it later.")]
    if event.price == "paid":
        notes.append(call.say("The organiser collects the fee; you pay nothing on this site."))
    if must_confirm_address(call, event, attendee):
        notes.append(call.say(_CONFIRM_ADDRESS))
    return Summary(
        call.say("Register for this event?"),
        seat_lines(call, event, attendee, kept),
        display.sentences(*notes),
        confirm=call.say("Confirm registration"),
        consents=consents.to_ask(event, kept),
        data={**about_event(event), **(for_the_agent or {})},
    )


def seat_lines(
    call: EventsCall, event: Event, attendee: SeatTaker, kept: Sequence[KeptAnswer]
) -> list[tuple[str, str]]:
    """Pairs, so that a question whose words are "Fee" cannot take that line's place."""
    lines = [
        (call.say("Event"), event.title),
        *display.facts(call, event).items(),
        (call.say("Name"), attendee.attendee_name),
        (call.say("Email"), attendee.email),
        *answers.answer_lines(call, kept),
    ]
    unanswered = answers.left_out(event, kept)
    if unanswered:
        lines.append((call.say("Left unanswered"), "\n".join(each.label for each in unanswered)))
    return lines


def give_seat(
    call: EventsCall, id: str, event: Event, attendee: SeatTaker, kept: Sequence[KeptAnswer]
) -> Registered:
    """Keeps one seat for an address, and a ticket for each seat. The event is locked already.

    The address is checked only now, at the commit, since a summary must not reveal who is coming.
    The seat and its mail are written in one transaction, so neither exists without the other.
    """
    if registrations.address_is_taken(call.db, event.id, attendee.email):
        raise duplicate()
    registration = Registration(
        id=id,
        event_id=event.id,
        person=call.person,
        attendee_name=attendee.attendee_name,
        email=attendee.email,
        language=call.language,
        created_at=call.now.timestamp(),
        made_by=call.confirmation,
        unconfirmed=must_confirm_address(call, event, attendee),
        answers=consents.with_ticked(call, event, kept),
    )
    registrations.add(call.db, registration)
    is_mailed = queue_receipt(call, "confirmation", registration)
    if registration.unconfirmed:
        # Its 24 hours start with the mail, so without one it would keep the seat for good.
        if not is_mailed:
            raise _no_more_mail()
        call.tell(call.say("You are registered. Now confirm your address by the link in our mail."))
    elif is_mailed:
        call.tell(call.say("You are registered. Your ticket follows by mail."))
    left = event_store.existing(call.db, event.id).seats_left
    return Registered(registration_id=id, remaining_capacity=left)


def duplicate() -> Refusal:
    return Refusal(
        "CONFLICT",
        "DUPLICATE_REGISTRATION",
        "That email address is already registered for this event.",
        "Tell the person that this email address already has a seat.",
    )


def must_confirm_address(call: EventsCall, event: Event, attendee: SeatTaker) -> bool:
    if not (event.confirm_address and call.settings.sends_mail):
        return False
    return email_key(attendee.email) not in proven_by(call.db, call.person)


def _no_more_mail() -> Refusal:
    return Refusal(
        "TEMPORARY_FAILURE",
        "RATE_LIMITED",
        "This event confirms addresses by mail, and too much mail has been asked for. Nobody was "
        "registered. Try again in an hour.",
    )
