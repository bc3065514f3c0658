"""Cancelling a registration."""

from collections import Counter

from pydantic import Field

from handrail import Input, Output, Refusal, Summary
from handrail_sites.events import display
from handrail_sites.events.accounts import addresses
from handrail_sites.events.browsing.actions import public_event
from handrail_sites.events.mail.allowance import queue_receipt
from handrail_sites.events.registering import own, registrations
from handrail_sites.events.registering.bookings import (
    Booking,
    booking,
    locked_booking,
    no_such_registration,
    seat_is_released,
)
from handrail_sites.events.registering.seats import about_event
from handrail_sites.events.site import EventsCall, site
from handrail_sites.events.waiting.offers import offer_seats

_MOST_CANDIDATES = 20  # more than a result has room for


class RegistrationChoice(Input):
    registration_id: str | None = Field(
        None,
        max_length=200,
        description="The registrationId of the candidate that the person chose. "
        "Left empty, it gives the candidates if several fit.",
    )
    event_id: str | None = Field(
        None, max_length=200, description="The id of the event that the person will not attend."
    )


class Cancelled(Output):
    registration_id: str
    already_cancelled: bool
    remaining_capacity: int | None


@site.consequential(
    label="Cancel registration",
    done="The registration is cancelled.",
    untrusted=True,
    home="/registrations",
)
def prepare_registration_cancellation(
    call: EventsCall, choice: RegistrationChoice
) -> Summary | Cancelled:
    """Open a summary of cancelling one of the person's registrations. Nothing is cancelled until
    the person confirms it. If the input fits just one registration, that one is opened, whatever
    the page shows. If it fits several, none is: you get candidates. Take the one that the person
    named, or else ask which they mean; never choose for them."""
    if call.remote and not choice.registration_id:
        _ask_who_and_which(call, choice.event_id or "")
    id = choice.registration_id or _the_only_one(call, choice.event_id)
    chosen = _locked(call, id)
    registration, event = chosen
    if choice.event_id not in (None, event.id):
        raise no_such_registration()
    if not registration.is_active:
        call.tell(call.say("This registration was cancelled already."))
        return _cancelled(chosen, already=True)
    if not chosen.can_be_cancelled(call):
        raise _ended()
    return Summary(
        call.say("Cancel this registration?"),
        {
            call.say("Event"): event.title,
            call.say("When"): display.when(call, event),
            call.say("Name"): registration.attendee_name,
        },
        seat_is_released(call, event),
        confirm=call.say("Confirm cancellation"),
        decline=call.say("Keep my seat"),
        resolved=RegistrationChoice(registration_id=registration.id),
        data=about_event(event),
    )


@prepare_registration_cancellation.commit
def cancel_registration(call: EventsCall, choice: RegistrationChoice) -> Cancelled:
    """The seat is offered down the line before the lock is let go, so no newcomer can take it."""
    registration = _locked(call, choice.registration_id or "").registration
    registrations.cancel(call.db, registration, call.confirmation)
    queue_receipt(call, "cancellation", registration)
    offer_seats(call.db, registration.event_id, call.now)
    if call.remote:
        call.go("/registrations")
    return _cancelled(booking(call, registration), already=False)


def has_not_ended(call: EventsCall, choice: RegistrationChoice) -> None:
    """Before an assistant gets a link. It looks at the event alone, never at who is coming."""
    if choice.event_id is None:
        raise Refusal(
            "INVALID_INPUT",
            "INVALID_FIELD",
            "event_id is required.",
            "Ask the person which event they mean, and find its id with search_events.",
            data={"field": "event_id"},
        )
    if call.now >= public_event(call, choice.event_id).ends_at:
        raise _ended()


def _ask_who_and_which(call: EventsCall, event_id: str) -> None:
    """An assistant's link names only the event. The rest is asked of whoever opens it."""
    held = registrations.held(call.db, call.person, event_id)
    if not held and not addresses.proven_by(call.db, call.person):
        raise Refusal(
            "UNAUTHORIZED",
            "SIGN_IN_REQUIRED",
            "This browser has no registration for that event. Sign in with the address that you "
            "registered with.",
        )
    if len(held) > 1:
        raise Refusal(
            "INVALID_INPUT",
            "AMBIGUOUS_TARGET",
            "You have several registrations for this event. Which one do you want to cancel?",
            choices=[
                (f"{each.attendee_name} · {each.email}", {"registration_id": each.id})
                for each in held
            ],
        )


def _the_only_one(call: EventsCall, event_id: str | None) -> str:
    shelf = own.CURRENT if event_id is None else own.current_for(event_id)
    # The ID is the caller's text, which may hold what a database refuses.
    fitting = shelf.page(call, 0, _MOST_CANDIDATES) if (event_id or "").isprintable() else []
    if not fitting and not registrations.has_any_to_cancel(call.db, call.person, call.now):
        raise Refusal(
            "NOT_FOUND",
            "REGISTRATION_NOT_FOUND",
            "There is nothing to cancel.",
            "Tell the person that they have no upcoming registration to cancel.",
        )
    if not fitting:
        raise Refusal(
            "NOT_FOUND",
            "REGISTRATION_NOT_FOUND",
            "There is nothing to cancel for that event.",
            "Tell the person that they have no upcoming registration for that event.",
        )
    if len(fitting) > 1:
        omitted = shelf.count(call) - len(fitting)
        raise Refusal(
            "INVALID_INPUT",
            "AMBIGUOUS_TARGET",
            "There are several registrations, so registration_id is required.",
            "Ask the person which one they mean, unless they have named it; then call again with "
            "its registrationId.",
            data={"candidates": _candidates(fitting), **({"omitted": omitted} if omitted else {})},
            form="prepare_registration_cancellation",
        )
    return fitting[0].registration.id


def _candidates(bookings: list[Booking]) -> list[dict[str, str]]:
    seats = Counter(event.id for _, event in bookings)
    candidates = []
    for registration, event in bookings:
        candidate = {
            "registrationId": registration.id,
            "title": event.title,
            "startsAt": event.starts_at.isoformat(),
        }
        # A name is given only where nothing else tells two seats apart.
        if seats[event.id] > 1:
            candidate["attendeeName"] = registration.attendee_name
        candidates.append(candidate)
    return candidates


def _locked(call: EventsCall, id: str) -> Booking:
    """The person's own registration, or the one whose manage link they opened."""
    if call.state.get("managed") != id and not registrations.is_theirs(call.db, call.person, id):
        raise no_such_registration()
    return locked_booking(call, id)


def _ended() -> Refusal:
    return Refusal("CONFLICT", "EVENT_NOT_OPEN", "This event has ended.")


def _cancelled(chosen: Booking, *, already: bool) -> Cancelled:
    return Cancelled(
        registration_id=chosen.registration.id,
        already_cancelled=already,
        remaining_capacity=chosen.event.seats_left,
    )
