"""Registering, and the manage link."""

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import catalogs
from handrail_sites.events.browsing.actions import public_standing
from handrail_sites.events.browsing.paging import OWN_PAGE
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking, booking, broken_link
from handrail_sites.events.site import EventsCall, html


def register_page(call: EventsCall, request: Request) -> Response:
    standing = public_standing(call, request.path_params["event_id"])
    event = standing.event
    held = registrations.held(call.db, call.person, event.id) if standing.registered else []
    return html(
        call,
        "register.html",
        tools=catalogs.of_registration_form(call, event.id, standing),
        state={"page": "form"},
        event=event,
        held=[Booking(each, event) for each in held[-OWN_PAGE:]],
        holds_more=len(held) > OWN_PAGE,
        waits=standing.waits,
    )


def manage_page(call: EventsCall, request: Request) -> Response:
    id = call.unsign("manage", request.path_params["token"])
    registration = registrations.get(call.db, id) if id else None
    if registration is None:
        raise broken_link()
    return html(call, "manage.html", booking=booking(call, registration))
