"""One event's `.ics`, and the feed of all."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache

from starlette.requests import Request
from starlette.responses import Response

from handrail import Call
from handrail_sites.events.actions.inputs import public_event
from handrail_sites.events.event import Event
from handrail_sites.events.files.exporting import as_calendar
from handrail_sites.events.pages.html import download
from handrail_sites.events.store import listings

MOST_ENTRIES = 5000
_KEPT = timedelta(days=90)  # a subscriber's calendar drops whatever leaves the feed
_TYPE = "text/calendar"


def event_file(call: Call, request: Request) -> Response:
    event = public_event(call, request.path_params["event_id"])
    content = as_calendar([event], base_url=call.settings.base_url or "", now=call.now)
    return download(content, _TYPE, f"{event.id}.ics")


def feed(call: Call, request: Request) -> Response:
    found = listings.nearest_public(call.db, call.now, _KEPT, MOST_ENTRIES)
    content = _written(
        tuple(replace(event, seats_taken=0) for event in found),
        call.settings.base_url or "",
        call.settings.site_name or call.say("Events"),
    )
    return Response(content, media_type=_TYPE)


# Calendars poll, and writing a long feed takes seconds. One for each language.
@lru_cache(maxsize=2)
def _written(events: tuple[Event, ...], base_url: str, name: str) -> bytes:
    return as_calendar(events, base_url=base_url, now=datetime.now().astimezone(), name=name)
