"""One event's `.ics`, and the feed of all."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from sqlalchemy import Connection, select
from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import branding, event_store
from handrail_sites.events.browsing.actions import id_for, public_event
from handrail_sites.events.event import Event
from handrail_sites.events.files.exporting import Publisher, as_calendar
from handrail_sites.events.site import EventsCall, download
from handrail_sites.events.tables import events

MOST_ENTRIES = 5000
_KEPT = timedelta(days=90)  # a subscriber's calendar drops whatever leaves the feed
_TYPE = "text/calendar"


def event_file(call: EventsCall, request: Request) -> Response:
    event = public_event(call, id_for(call, request.path_params["event_id"]))
    content = as_calendar([event], _publisher(call), call.now)
    return download(content, _TYPE, f"{event.id}.ics")


def feed(call: EventsCall, request: Request) -> Response:
    found = _nearest(call.db, call.now)
    content = _written(
        tuple((event.revision, replace(event, seats_taken=0)) for event in found),
        _publisher(call),
        branding.of(call).name,
    )
    return Response(content, media_type=_TYPE)


def _publisher(call: EventsCall) -> Publisher:
    publisher = Publisher.of(call.settings, call.language)
    return publisher._replace(name=branding.stored(call.db).name or publisher.name)


def _nearest(db: Connection, now: datetime) -> list[Event]:
    """The coming events, and in what room is left those that ended lately."""
    public = select(events.c.id).where(events.c.status != "draft")
    ended = events.c.ends_at <= int(now.timestamp())
    soonest = public.where(~ended).order_by(events.c.starts_at, events.c.id)
    coming = db.scalars(soonest.limit(MOST_ENTRIES)).all()

    lately = events.c.ends_at > int((now - _KEPT).timestamp())
    latest = public.where(ended, lately).order_by(events.c.starts_at.desc(), events.c.id)
    past = db.scalars(latest.limit(MOST_ENTRIES - len(coming))).all()
    return event_store.in_order(db, [*reversed(past), *coming])


# Calendars poll, and writing a long feed takes seconds. One for each language. The revisions
# are in the key because two events can be equal without them.
@lru_cache(maxsize=2)
def _written(listed: tuple[tuple[int, Event], ...], publisher: Publisher, name: str) -> bytes:
    return as_calendar((event for _, event in listed), publisher, datetime.now(UTC), name)
