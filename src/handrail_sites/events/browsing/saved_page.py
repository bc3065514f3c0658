"""The list of events that a person has saved."""

from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import catalogs, event_store
from handrail_sites.events.browsing import saves
from handrail_sites.events.site import EventsCall, html


def saved_page(call: EventsCall, request: Request) -> Response:
    saved = event_store.get_many(call.db, saves.event_ids(call.db, call.person)).values()
    public = [event for event in saved if event.status != "draft"]
    public.sort(key=lambda event: event.starts_at.timestamp())
    return html(call, "saved.html", tools=catalogs.of_saved(call), events=public)
