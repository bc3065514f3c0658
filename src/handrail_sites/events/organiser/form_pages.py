"""The pages on which an event is written."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events.organiser import (
    editing,
)
from handrail_sites.events.organiser.access import any_event
from handrail_sites.events.organiser.form import filled_in, zone_names
from handrail_sites.events.organiser.merging import fingerprint
from handrail_sites.events.site import EventsCall, html


def new_page(call: EventsCall, request: Request) -> Response:
    original = request.query_params.get("copy")
    values = filled_in(call, any_event(call, original) if original else None)
    return _form_page(call, event=None, copied=bool(original), values=values)


def edit_page(call: EventsCall, request: Request) -> Response:
    event = any_event(call, request.path_params["event_id"])
    values = filled_in(call, event)
    return _form_page(call, event=event, copied=False, values=values, seen=fingerprint(event))


def _form_page(call: EventsCall, **context: Any) -> Response:
    return html(call, "event_form.html", actions=editing, zones=zone_names(), **context)
