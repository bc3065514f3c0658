"""Adding someone at the door."""

from pydantic import Field

from handrail import Input, Refusal
from handrail_sites.events import display
from handrail_sites.events.accounts import addresses, volunteering
from handrail_sites.events.accounts.addresses import Email, email_key
from handrail_sites.events.event import Event
from handrail_sites.events.mail.allowance import queue_receipt
from handrail_sites.events.organiser.access import (
    any_event,
    is_organiser,
    not_permitted,
    works_a_door,
    works_the_door_of,
)
from handrail_sites.events.organiser.changes import is_on
from handrail_sites.events.organiser.people.adding import (
    Line,
    add_people,
    needs_a_seat,
    require_free_address,
)
from handrail_sites.events.organiser.people.attendees import welcome_path
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.actions import Name
from handrail_sites.events.registering.bookings import Booking
from handrail_sites.events.registering.registrations import ADDED_PERSON, Registration
from handrail_sites.events.site import EventsCall, site


class WalkIn(Input):
    event_id: str = Field(max_length=200)
    attendee_name: Name = Field(alias="attendeeName")
    email: Email | None = None
    paid: bool = False
    later: bool = False  # they have not arrived, so they are not checked in


@site.write(tool=False, allow=works_a_door, label="Add attendee")
def add_attendee(call: EventsCall, walk_in: WalkIn) -> dict[str, str]:
    """The deadline, the opening time and the limit for each person do not bind it. The seats do."""
    _require_permission(call, walk_in)
    event = any_event(call, walk_in.event_id, lock=True)
    if event.status != "published":
        raise Refusal("CONFLICT", "EVENT_NOT_PUBLISHED", "This event is not published.")
    email = walk_in.email or ""
    require_free_address(call.db, event.id, email)
    place = Line(call.db, event.id).place_of(email)
    if event.seats_left == 0 and needs_a_seat(place):
        raise _no_seat()
    now = call.now.timestamp()
    registration = Registration(
        id=registrations.new_id(),
        event_id=event.id,
        person=ADDED_PERSON,
        attendee_name=walk_in.attendee_name,
        email=email,
        language=call.language,
        created_at=now,
        made_by=None,
        checked_in_at=None if walk_in.later else now,
        origin="door",
        paid_at=now if walk_in.paid and event.price == "paid" else None,
    )
    (registration,) = add_people(call.db, event, [(registration, place)])
    _announce(call, registration, event)
    return {"registrationId": registration.id}


def _require_permission(call: EventsCall, walk_in: WalkIn) -> None:
    if is_organiser(call):
        return
    if walk_in.paid or not works_the_door_of(call, walk_in.event_id):
        raise not_permitted()
    # That registration would be their own, with its text for attendees only.
    helpers = volunteering.of_event(call.db, walk_in.event_id)
    if email_key(walk_in.email or "") in (*helpers, *addresses.proven_by(call.db, call.person)):
        raise Refusal(
            "FORBIDDEN",
            "PERMISSION_DENIED",
            "Only an organiser can add a volunteer as an attendee.",
            data={"field": "email"},
        )


def _announce(call: EventsCall, registration: Registration, event: Event) -> None:
    name = registration.attendee_name
    if registration.checked_in_at:
        notice = call.say("%(name)s is added and checked in.", name=name)
        call.go(welcome_path(call, Booking(registration, event)))
    else:
        notice = call.say("%(name)s is added.", name=name)
        call.go(f"/organiser/events/{event.id}/attendees")
    wants_ticket = registration.email and is_on(event, call.now)
    if wants_ticket and queue_receipt(call, "confirmation", registration):
        notice = display.sentences(notice, call.say("Their ticket follows by mail."))
    call.tell(notice)


def _no_seat() -> Refusal:
    return Refusal(
        "CONFLICT",
        "EVENT_FULL",
        "Every seat is taken. An organiser can add seats, or cancel for someone who has not come.",
    )
