"""The page of a person's registrations and waiting-list places."""

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import catalogs
from handrail_sites.events.browsing.paging import page_of
from handrail_sites.events.registering import own as own_bookings
from handrail_sites.events.site import EventsCall, html
from handrail_sites.events.waiting import own as own_places


def registrations_page(call: EventsCall, request: Request) -> Response:
    current = page_of(call, request, own_bookings.CURRENT.page, "offset")
    return html(
        call,
        "registrations.html",
        tools=catalogs.of_registrations(call, current.paging.offset + len(current.shown)),
        current=current,
        earlier=page_of(call, request, own_bookings.EARLIER.page, "earlier"),
        places=page_of(call, request, own_places.IN_LINE.page, "waiting"),
    )
