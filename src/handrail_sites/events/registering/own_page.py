"""The page of a person's registrations and waiting-list places."""

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import catalogs
from handrail_sites.events.registering.own import own_bookings
from handrail_sites.events.site import EventsCall, html
from handrail_sites.events.waiting import places


def registrations_page(call: EventsCall, request: Request) -> Response:
    bookings = own_bookings(call)
    current = [each for each in bookings if each.can_be_cancelled(call)]
    earlier = [each for each in reversed(bookings) if not each.can_be_cancelled(call)]
    tools = catalogs.of_registrations(call, len(current))
    waits = [each for each in places.own(call) if each.is_current(call)]
    return html(
        call, "registrations.html", tools=tools, current=current, earlier=earlier, places=waits
    )
