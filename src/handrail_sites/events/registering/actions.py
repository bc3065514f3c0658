"""Registering for an event."""

import unicodedata
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from handrail import Output, Refusal, Summary
from handrail_sites.events import display
from handrail_sites.events.accounts.addresses import Email, email_key, proven_by
from handrail_sites.events.browsing.actions import EventChoice, public_event
from handrail_sites.events.event import Event
from handrail_sites.events.mail.allowance import queue_receipt
from handrail_sites.events.questions import EventQuestion, KeptAnswer
from handrail_sites.events.registering import answers, consents, registrations
from handrail_sites.events.registering.answers import Answers
from handrail_sites.events.registering.bookings import manage_path
from handrail_sites.events.registering.limits import require_under_limit
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall, site
from handrail_sites.events.waiting.places import Place
from handrail_sites.theme.assistants import absolute

# Characters that a pending result has for its `data`, beside the library's own words.
_PENDING_ROOM = 1100
_CONFIRM_ADDRESS = (
    "We will mail a link to this address. Unless it is used within 24 hours, the registration is "
    "cancelled."
)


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
    answers: Answers = Field(
        default_factory=list,
        description="The person's answers to the event's questions. Leave it out at first: if any "
        "is required, the result lists them.",
    )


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
    email address if you do not have them; never make them up, nor any answer."""
    event = open_event(call, attendee.event_id)
    refuse_own_duplicate(call, attendee)
    require_under_limit(call, event)
    if event.state(call.now) == "full":
        raise _full(call, event)
    kept = answers.checked(call, event, attendee.answers, form="prepare_event_registration")
    return seat_summary(call, event, attendee, kept, answers.not_mentioned(event, attendee.answers))


@prepare_event_registration.commit
def register(call: EventsCall, attendee: Attendee) -> Registered:
    event = public_event(call, attendee.event_id)
    kept = answers.checked(call, event, attendee.answers)
    registered = give_seat(call, registrations.new_id(), event, attendee, kept)
    if call.remote:
        # A chat app's own browser may forget its session, and the private link needs none.
        call.go(manage_path(call, registered.registration_id))
        if not _must_confirm_address(call, event, attendee):
            call.tell(
                call.say("You are registered. Continue to your ticket, and keep its address.")
            )
    return registered


def can_be_registered(call: EventsCall, attendee: Attendee) -> None:
    """Before an assistant gets a link. It looks at the event alone, never at who is coming."""
    event = public_event(call, attendee.event_id)
    _require_open(call, event)
    if event.state(call.now) == "full":
        raise _full(call, event)
    answers.checked(call, event, attendee.answers)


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


def seat_summary(
    call: EventsCall,
    event: Event,
    attendee: SeatTaker,
    kept: Sequence[KeptAnswer],
    unanswered: Sequence[EventQuestion] = (),
) -> Summary:
    notes = [call.say("This takes one seat. You can cancel it later.")]
    if event.price == "paid":
        notes.append(call.say("The organiser collects the fee; you pay nothing on this site."))
    if _must_confirm_address(call, event, attendee):
        notes.append(call.say(_CONFIRM_ADDRESS))
    data: dict[str, Any] = about_event(event)
    if unanswered:
        data |= answers.as_many_as_fit(unanswered, _PENDING_ROOM - answers.size(data))
    return Summary(
        call.say("Register for this event?"),
        seat_lines(call, event, attendee, kept, unanswered),
        " ".join(notes),
        confirm=call.say("Confirm registration"),
        consents=consents.to_ask(event, kept),
        data=data,
    )


def seat_lines(
    call: EventsCall,
    event: Event,
    attendee: SeatTaker,
    kept: Sequence[KeptAnswer],
    unanswered: Sequence[EventQuestion],
) -> list[tuple[str, str]]:
    """Pairs, so that a question whose words are "Fee" cannot take that line's place."""
    lines = [
        (call.say("Event"), event.title),
        *display.facts(call, event).items(),
        (call.say("Name"), attendee.attendee_name),
        (call.say("Email"), attendee.email),
        *answers.answer_lines(call, kept),
    ]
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
        unconfirmed=_must_confirm_address(call, event, attendee),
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
    left = public_event(call, event.id).seats_left
    return Registered(registration_id=id, remaining_capacity=left)


def duplicate() -> Refusal:
    return Refusal(
        "CONFLICT",
        "DUPLICATE_REGISTRATION",
        "That email address is already registered for this event.",
        "Tell the person that this email address already has a seat.",
    )


def _must_confirm_address(call: EventsCall, event: Event, attendee: SeatTaker) -> bool:
    if not (event.confirm_address and call.settings.sends_mail):
        return False
    return email_key(attendee.email) not in proven_by(call.db, call.person)


def _require_open(call: EventsCall, event: Event) -> None:
    if event.opens_at and event.state(call.now) == "upcoming":
        raise Refusal(
            "CONFLICT",
            "EVENT_NOT_OPEN",
            "Registration for this event has not opened yet.",
            "Tell the person that registration opens at data.opensAt, and that no seat is held.",
            data={"eventId": event.id, "opensAt": event.opens_at.isoformat()},
        )
    if event.state(call.now) in ("closed", "cancelled"):
        raise Refusal("CONFLICT", "EVENT_NOT_OPEN", "This event is not open for registration.")


def _no_more_mail() -> Refusal:
    return Refusal(
        "TEMPORARY_FAILURE",
        "RATE_LIMITED",
        "This event confirms addresses by mail, and too much mail has been asked for. Nobody was "
        "registered. Try again in an hour.",
    )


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
