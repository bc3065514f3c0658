"""Joining a waiting list, leaving it, and accepting its offer."""

from pydantic import Field

from handrail import Call, Input, Refusal, Summary
from handrail_sites.events.actions.inputs import open_event
from handrail_sites.events.actions.registering import (
    Attendee,
    Registered,
    duplicate,
    give_seat,
    refuse_own_duplicate,
    seat_lines,
    seat_summary,
)
from handrail_sites.events.bookings import Standing, standing
from handrail_sites.events.mail.allowance import queue_receipt
from handrail_sites.events.site import site
from handrail_sites.events.store import registrations, waiting
from handrail_sites.events.store.addresses import email_key
from handrail_sites.events.store.waiting import Place
from handrail_sites.events.waiting_list import offer_seats


class PlaceChoice(Input):
    place_id: str = Field(max_length=200)


@site.consequential(
    tool=False,
    label="Join waiting list",
    done="You are on the waiting list.",
    home="/events/{event_id}/register",
)
def join_waiting_list(call: Call, attendee: Attendee) -> Summary:
    event = open_event(call, attendee.event_id)
    if event.state(call.now) != "full":
        raise Refusal(
            "CONFLICT",
            "EVENT_NOT_FULL",
            "A seat is free now, so you can register.",
            form="prepare_event_registration",
        )
    refuse_own_duplicate(call, attendee)
    for own in waiting.of_person(call.db, call.person):
        same = own.event_id == event.id and email_key(own.email) == email_key(attendee.email)
        if same and own.is_in_line:
            raise _already_waiting()
    return Summary(
        call.say("Join the waiting list?"),
        seat_lines(call, event, attendee.attendee_name, attendee.email),
        call.say("This is not a seat. When your turn comes, one is held for you to accept."),
        confirm=call.say("Join the waiting list"),
    )


@join_waiting_list.commit
def take_place(call: Call, attendee: Attendee) -> dict[str, str]:
    if registrations.address_is_taken(call.db, attendee.event_id, attendee.email):
        raise duplicate()
    if waiting.address_is_in_line(call.db, attendee.event_id, attendee.email):
        raise _already_waiting()
    place = Place(
        id=waiting.new_id(),
        event_id=attendee.event_id,
        person=call.person,
        attendee_name=attendee.attendee_name,
        email=attendee.email,
        language=call.language,
        created_at=call.now.timestamp(),
        made_by=call.confirmation,
    )
    waiting.add(call.db, place)
    queue_receipt(call, "joined", place)
    return {"placeId": place.id}


@site.consequential(tool=False, label="Accept seat", done="You are registered.")
def accept_offer(call: Call, choice: PlaceChoice) -> Summary | Registered:
    place, event = _locked(call, choice)
    if place.registration_id:
        call.tell(call.say("This seat has been accepted already."))
        return Registered(
            registration_id=place.registration_id, remaining_capacity=event.seats_left
        )
    if not place.holds_a_seat(call.now) or call.now >= event.ends_at:
        raise Refusal("CONFLICT", "NO_OFFER", "No seat is being held for you now.")
    return seat_summary(call, event, place.attendee_name, place.email)


@accept_offer.commit
def take_offered_seat(call: Call, choice: PlaceChoice) -> Registered:
    place = _locked(call, choice).place
    id = registrations.new_id()
    waiting.end(call.db, place, "accepted", call.confirmation, id)
    return give_seat(call, id, place.event_id, place.attendee_name, place.email)


@site.consequential(tool=False, label="Leave waiting list", done="You have left the waiting list.")
def leave_waiting_list(call: Call, choice: PlaceChoice) -> Summary | dict[str, str]:
    place, event = _locked(call, choice)
    if place.registration_id:
        raise Refusal("CONFLICT", "OFFER_ACCEPTED", "This seat has been accepted already.")
    if not place.is_in_line:
        call.tell(call.say("You were no longer on the waiting list."))
        return {"placeId": place.id}
    if place.status == "offered":
        note = call.say("The seat that is held for you goes to the next in line.")
    else:
        note = call.say("If you join again, you start at the end.")
    return Summary(
        call.say("Leave the waiting list?"),
        {call.say("Event"): event.title, call.say("Name"): place.attendee_name},
        note,
        confirm=call.say("Leave the waiting list"),
    )


@leave_waiting_list.commit
def give_up_place(call: Call, choice: PlaceChoice) -> dict[str, str]:
    place = _locked(call, choice).place
    waiting.end(call.db, place, "left", call.confirmation)
    offer_seats(call.db, place.event_id, call.now)
    return {"placeId": place.id}


def _locked(call: Call, choice: PlaceChoice) -> Standing:
    """The person's own place, or the one whose private link they opened."""
    id = choice.place_id
    own = (place.id for place in waiting.of_person(call.db, call.person))
    allowed = call.state.get("managed") == id or id in own
    found = waiting.get(call.db, id, lock=True) if allowed else None
    if found is None:
        raise no_such_place()
    chosen = standing(call, found)
    call.about(id, chosen.event.title)
    return chosen


def no_such_place() -> Refusal:
    return Refusal("NOT_FOUND", "PLACE_NOT_FOUND", "No such place on a waiting list was found.")


def _already_waiting() -> Refusal:
    return Refusal(
        "CONFLICT", "ALREADY_WAITING", "That email address is already on this waiting list."
    )
