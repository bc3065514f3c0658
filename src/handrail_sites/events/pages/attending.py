"""Registering, the person's registrations, and the manage link."""

from starlette.requests import Request
from starlette.responses import Response

from handrail import Call, Refusal
from handrail_sites.events.actions.cancelling import prepare_registration_cancellation
from handrail_sites.events.actions.inputs import public_event
from handrail_sites.events.actions.registering import prepare_event_registration
from handrail_sites.events.bookings import (
    Booking,
    booking,
    managed_registration,
    own_bookings,
    own_standings,
)
from handrail_sites.events.pages import catalogs
from handrail_sites.events.pages.html import html
from handrail_sites.events.site import templates
from handrail_sites.events.store import registrations

templates.environment.globals.update(
    prepare_event_registration=prepare_event_registration,
    cancellation=prepare_registration_cancellation,
)


def register_page(call: Call, request: Request) -> Response:
    event = public_event(call, request.path_params["event_id"])
    held = [Booking(each, event) for each in registrations.held(call.db, call.person, event.id)]
    return html(
        call,
        "register.html",
        tools=catalogs.of_registration_form(call, event.id),
        state={"page": "form"},
        event=event,
        held=held,
    )


def registrations_page(call: Call, request: Request) -> Response:
    bookings = own_bookings(call)
    current = [each for each in bookings if each.can_be_cancelled(call)]
    earlier = [each for each in reversed(bookings) if not each.can_be_cancelled(call)]
    tools = catalogs.of_registrations(call, len(current))
    places = [each for each in own_standings(call) if each.is_current(call)]
    return html(
        call, "registrations.html", tools=tools, current=current, earlier=earlier, places=places
    )


def manage_page(call: Call, request: Request) -> Response:
    registration = managed_registration(call, request.path_params["token"])
    if registration is None:
        raise Refusal(
            "NOT_FOUND",
            "REGISTRATION_NOT_FOUND",
            "This link leads to no registration. Check that you copied all of it.",
        )
    return html(call, "manage.html", booking=booking(call, registration))
