"""The waiting list: its part of an event's page, and one place's private link."""

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events.browsing.paging import OWN_PAGE
from handrail_sites.events.event import Event
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import booking
from handrail_sites.events.site import EventsCall, html
from handrail_sites.events.waiting import own, places
from handrail_sites.events.waiting.actions import no_such_place
from handrail_sites.events.waiting.places import PlaceWithEvent


def own_places(call: EventsCall, event: Event) -> list[PlaceWithEvent]:
    """The latest, if they are many. The person's own page has them all."""
    held = places.held(call.db, call.person, event.id)[-OWN_PAGE:]
    return [each for each in own.listed(call, held) if each.is_current(call)]


def place_page(call: EventsCall, request: Request) -> Response:
    id = call.unsign("waiting", request.path_params["token"])
    place = places.get(call.db, id) if id else None
    if place is None:
        raise no_such_place()
    seat = registrations.get(call.db, place.registration_id) if place.registration_id else None
    accepted = booking(call, seat) if seat else None
    return html(call, "place.html", entry=places.with_event(call, place), booking=accepted)
