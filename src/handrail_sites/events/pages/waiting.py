"""The waiting list: its part of an event's page, and one place's private link."""

from starlette.requests import Request
from starlette.responses import Response

from handrail import Call
from handrail_sites.events.actions.waiting import (
    accept_offer,
    join_waiting_list,
    leave_waiting_list,
    no_such_place,
)
from handrail_sites.events.bookings import Standing, booking, standing
from handrail_sites.events.event import Event
from handrail_sites.events.pages.html import html
from handrail_sites.events.site import templates
from handrail_sites.events.store import registrations, waiting


def own_places(call: Call, event: Event) -> list[Standing]:
    own = (Standing(place, event) for place in waiting.of_person(call.db, call.person))
    return [each for each in own if each.place.event_id == event.id and each.is_current(call)]


templates.environment.globals.update(
    own_places=own_places,
    join_waiting_list=join_waiting_list,
    accept_offer=accept_offer,
    leave_waiting_list=leave_waiting_list,
)


def place_page(call: Call, request: Request) -> Response:
    id = call.unsign("waiting", request.path_params["token"])
    place = waiting.get(call.db, id) if id else None
    if place is None:
        raise no_such_place()
    seat = registrations.get(call.db, place.registration_id) if place.registration_id else None
    return html(
        call, "place.html", standing=standing(call, place), booking=seat and booking(call, seat)
    )
