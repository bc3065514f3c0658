"""The pages for the door, which an event's volunteers share with the organisers."""

from datetime import datetime, timedelta

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from handrail_sites.events import display, event_store
from handrail_sites.events.browsing.paging import PAGE, paging_of
from handrail_sites.events.mail import outbox
from handrail_sites.events.organiser.access import (
    any_event,
    is_organiser,
    locked_page,
    volunteers_for,
    works_the_door_of,
)
from handrail_sites.events.organiser.people import attendees, removing
from handrail_sites.events.organiser.people.roster import Roster, sieve_of
from handrail_sites.events.organiser.people.walk_ins import add_attendee
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking, booking
from handrail_sites.events.site import EventsCall, html
from handrail_sites.events.waiting.places import PlaceWithEvent

_DOOR_OPENS = timedelta(hours=12)  # before the start; earlier, a ticket is probably the wrong one
_WELCOME = timedelta(seconds=30)  # after that, a tab that is reloaded shows a used ticket too


def doors_page(call: EventsCall, request: Request) -> Response:
    """A volunteer's events, with those that have ended last."""
    theirs = event_store.get_many(call.db, volunteers_for(call)).values()
    if not theirs:
        return RedirectResponse("/organiser", 302)
    events = sorted(theirs, key=lambda event: (event.ends_at <= call.now, event.starts_at))
    return html(call, "doors.html", events=events)


def ticket_page(call: EventsCall, request: Request) -> Response:
    """Only the page that follows the button is green. Any scan of a used ticket is a warning."""
    id = call.unsign("ticket", request.path_params["code"])
    registration = registrations.get(call.db, id) if id else None
    if registration is None:
        return html(call, "no_ticket.html", status=404, is_for_another_door=False)
    if not works_the_door_of(call, registration.event_id):
        return html(call, "no_ticket.html", status=403, is_for_another_door=True)
    held = booking(call, registration)
    used_on, is_welcome = None, False
    if registration.checked_in_at is not None:
        used = datetime.fromtimestamp(registration.checked_in_at, held.event.starts_at.tzinfo)
        used_on = display.moment(call, used)
        follows_button = request.query_params.get("admitted") == str(registration.checked_in_at)
        is_welcome = follows_button and call.now - used < _WELCOME
    return html(
        call,
        "check_in.html",
        actions=attendees,
        booking=held,
        is_now=held.event.starts_at - _DOOR_OPENS <= call.now <= held.event.ends_at,
        used_on=used_on,
        is_welcome=is_welcome,
    )


def attendees_page(call: EventsCall, request: Request) -> Response:
    if not works_the_door_of(call, request.path_params["event_id"]):
        return locked_page(call)
    event = any_event(call, request.path_params["event_id"])
    organises = is_organiser(call)
    roster, sieve = Roster(call, event), sieve_of(request)
    if not organises:
        sieve = sieve._replace(like="")
    found = roster.find(sieve)
    paging = paging_of(request, len(found))
    return html(
        call,
        "attendees.html",
        actions=attendees,
        remove_attendee=removing.remove_attendee,
        organises=organises,
        event=event,
        sieve=sieve,
        counts=roster.counts(),
        found=found[paging.offset :][:PAGE],
        booking_of=lambda registration: Booking(registration, event),
        line={place.id: PlaceWithEvent(place, event) for place in roster.line},
        paging=paging,
        unreachable=outbox.refused(call.db) if organises else (),
    )


def walk_in_page(call: EventsCall, request: Request) -> Response:
    if not works_the_door_of(call, request.path_params["event_id"]):
        return locked_page(call)
    event = any_event(call, request.path_params["event_id"])
    words = sieve_of(request).q  # which found nobody
    name, email = ("", words) if "@" in words else (words, "")
    return html(call, "walk_in.html", event=event, add=add_attendee, name=name, email=email)
