"""Joining a waiting list, leaving it, and accepting its offer."""

from pydantic import Field

from handrail import Input, Refusal, Summary
from handrail_sites.events.accounts.addresses import email_key
from handrail_sites.events.browsing.actions import public_event
from handrail_sites.events.mail.allowance import queue_receipt
from handrail_sites.events.registering import answers, consents, registrations
from handrail_sites.events.registering.actions import Attendee, open_event, refuse_own_duplicate
from handrail_sites.events.registering.bookings import seat_is_released
from handrail_sites.events.registering.limits import require_under_limit
from handrail_sites.events.registering.seats import (
    Registered,
    duplicate,
    give_seat,
    seat_lines,
    seat_summary,
)
from handrail_sites.events.site import EventsCall, site
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.offers import offer_seats
from handrail_sites.events.waiting.places import Place, PlaceWithEvent


class PlaceChoice(Input):
    place_id: str = Field(max_length=200)


@site.consequential(
    tool=False,
    label="Join waiting list",
    done="You are on the waiting list.",
    home="/events/{event_id}/register",
)
def join_waiting_list(call: EventsCall, attendee: Attendee) -> Summary:
    event = open_event(call, attendee.event_id)
    if event.state(call.now) != "full":
        raise Refusal(
            "CONFLICT",
            "EVENT_NOT_FULL",
            "A seat is free now, so you can register.",
            form="prepare_event_registration",
        )
    refuse_own_duplicate(call, attendee)
    own = places.held(call.db, call.person, event.id)
    if email_key(attendee.email) in (email_key(place.email) for place in own):
        raise _already_waiting()
    require_under_limit(call, event)
    kept = answers.checked(call, event, attendee.answers)
    return Summary(
        call.say("Join the waiting list?"),
        seat_lines(call, event, attendee, kept),
        call.say("This is not a seat. When your turn comes, one is held for you to accept."),
        confirm=call.say("Join the waiting list"),
        consents=consents.to_ask(event),
    )


@join_waiting_list.commit
def take_place(call: EventsCall, attendee: Attendee) -> dict[str, str]:
    if registrations.address_is_taken(call.db, attendee.event_id, attendee.email):
        raise duplicate()
    if places.address_is_in_line(call.db, attendee.event_id, attendee.email):
        raise _already_waiting()
    event = public_event(call, attendee.event_id)
    place = Place(
        id=places.new_id(),
        event_id=attendee.event_id,
        person=call.person,
        attendee_name=attendee.attendee_name,
        email=attendee.email,
        language=call.language,
        created_at=call.now.timestamp(),
        made_by=call.confirmation,
        answers=consents.with_ticked(call, event, answers.checked(call, event, attendee.answers)),
    )
    places.add(call.db, place)
    queue_receipt(call, "joined", place)
    return {"placeId": place.id}


@site.consequential(tool=False, label="Accept seat", done="You are registered.")
def accept_offer(call: EventsCall, choice: PlaceChoice) -> Summary | Registered:
    chosen = _locked(call, choice)
    place, event = chosen
    if place.registration_id:
        call.tell(call.say("This seat has been accepted already."))
        return Registered(
            registration_id=place.registration_id, remaining_capacity=event.seats_left
        )
    if not chosen.holds_a_seat(call) or call.now >= event.ends_at:
        raise Refusal("CONFLICT", "NO_OFFER", "No seat is being held for you now.")
    # Their own place is counted already. Another's, by its private link, would be one seat more.
    if place not in places.held(call.db, call.person, event.id):
        require_under_limit(call, event)
    # Its answers stand as they were given, so a question that was added since strands no offer.
    return seat_summary(call, event, place, place.answers)


@accept_offer.commit
def take_offered_seat(call: EventsCall, choice: PlaceChoice) -> Registered:
    """The offer ends first: it holds the very seat that the registration then takes."""
    place, event = _locked(call, choice)
    id = registrations.new_id()
    places.end(call.db, place, "accepted", call.confirmation, id)
    return give_seat(call, id, event, place, place.answers)


@site.consequential(tool=False, label="Leave waiting list", done="You have left the waiting list.")
def leave_waiting_list(call: EventsCall, choice: PlaceChoice) -> Summary | dict[str, str]:
    place, event = _locked(call, choice)
    if place.registration_id:
        raise Refusal("CONFLICT", "OFFER_ACCEPTED", "This seat has been accepted already.")
    if not place.is_in_line:
        call.tell(call.say("You were no longer on the waiting list."))
        return {"placeId": place.id}
    if place.status == "waiting":
        note = call.say("If you join again, you start at the end.")
    elif event.state(call.now) == "closed":
        note = seat_is_released(call, event)
    else:
        note = call.say("The seat that is held for you goes to the next in line.")
    return Summary(
        call.say("Leave the waiting list?"),
        {call.say("Event"): event.title, call.say("Name"): place.attendee_name},
        note,
        confirm=call.say("Leave the waiting list"),
    )


@leave_waiting_list.commit
def give_up_place(call: EventsCall, choice: PlaceChoice) -> dict[str, str]:
    place = _locked(call, choice).place
    places.end(call.db, place, "left", call.confirmation)
    offer_seats(call.db, place.event_id, call.now)
    return {"placeId": place.id}


def _locked(call: EventsCall, choice: PlaceChoice) -> PlaceWithEvent:
    """The person's own place, or the one whose private link they opened."""
    id = choice.place_id
    allowed = call.state.get("managed") == id or places.is_theirs(call.db, call.person, id)
    found = places.get(call.db, id, lock=True) if allowed else None
    if found is None:
        raise no_such_place()
    chosen = places.with_event(call, found)
    call.about(id, chosen.event.title)
    return chosen


def no_such_place() -> Refusal:
    return Refusal("NOT_FOUND", "PLACE_NOT_FOUND", "No such place on a waiting list was found.")


def _already_waiting() -> Refusal:
    return Refusal(
        "CONFLICT", "ALREADY_WAITING", "That email address is already on this waiting list."
    )
