"""Registering for an event."""

import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from handrail import Refusal, Summary
from handrail_sites.events.accounts.addresses import Email, email_key
from handrail_sites.events.browsing.actions import EventChoice, public_event
from handrail_sites.events.event import Event
from handrail_sites.events.questions import size_in_result
from handrail_sites.events.registering import answers, registrations
from handrail_sites.events.registering.answers import Answers
from handrail_sites.events.registering.bookings import manage_path
from handrail_sites.events.registering.limits import require_under_limit
from handrail_sites.events.registering.seats import (
    Registered,
    about_event,
    duplicate,
    give_seat,
    must_confirm_address,
    seat_summary,
)
from handrail_sites.events.site import EventsCall, site
from handrail_sites.theme.assistants import absolute

# Characters that a pending result has for its `data`, beside the library's own words and its link.
_PENDING_ROOM, _ROOM_BESIDE_A_LINK = 1100, 800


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


def _its_form(call: EventsCall, attendee: Attendee) -> str | None:
    return f"/events/{attendee.event_id}/register" if call.settings.catalog == "journey" else None


@site.consequential(label="Register", done="You are registered.", untrusted=True, home=_its_form)
def prepare_event_registration(call: EventsCall, attendee: Attendee) -> Summary:
    """Fill in an event's registration form and open a summary for the person to confirm. Only
    their confirmation registers anyone or takes a seat. For a full event it fills in the
    waiting-list form instead. Where the schema has no event_id, it is for the event on the page.
    Do any saving first: the page stays as it is while the summary is open. Ask for the name and
    email address if you do not have them; never make them up, nor any answer."""
    # Preparing promises no seat, so only the commit waits its turn at the event.
    event = open_event(call, attendee.event_id, lock=call.confirmation is not None)
    refuse_own_duplicate(call, attendee)
    require_under_limit(call, event)
    if event.state(call.now) == "full":
        raise _full(call, event)
    kept = answers.checked(call, event, attendee.answers, form="prepare_event_registration")
    room = _PENDING_ROOM - size_in_result(about_event(event))
    unasked = answers.as_many_as_fit(answers.left_out(event, attendee.answers), room)
    return seat_summary(call, event, attendee, kept, unasked)


@prepare_event_registration.commit
def register(call: EventsCall, attendee: Attendee) -> Registered:
    event = public_event(call, attendee.event_id)
    kept = answers.checked(call, event, attendee.answers)
    registered = give_seat(call, registrations.new_id(), event, attendee, kept)
    if call.remote:
        # A chat app's own browser may forget its session, and the private link needs none.
        call.go(manage_path(call, registered.registration_id))
        if not must_confirm_address(call, event, attendee):
            call.tell(
                call.say("You are registered. Continue to your ticket, and keep its address.")
            )
    return registered


def can_be_registered(call: EventsCall, attendee: Attendee) -> dict[str, Any]:
    """Before an assistant gets a link. It looks at the event alone, never at who is coming."""
    event = public_event(call, attendee.event_id)
    _require_open(call, event)
    if event.state(call.now) == "full":
        raise _full(call, event)
    answers.checked(call, event, attendee.answers)
    return answers.as_many_as_fit(answers.left_out(event, attendee.answers), _ROOM_BESIDE_A_LINK)


def open_event(call: EventsCall, event_id: str, *, lock: bool = True) -> Event:
    """The event, if it is taking registrations or would but for being full."""
    event = public_event(call, event_id, lock=lock)
    _require_open(call, event)
    return event


def refuse_own_duplicate(call: EventsCall, attendee: Attendee) -> None:
    # Only their own, or preparing would tell anyone which addresses are coming.
    own = registrations.held(call.db, call.person, attendee.event_id)
    if email_key(attendee.email) in (email_key(each.email) for each in own):
        raise duplicate()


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
