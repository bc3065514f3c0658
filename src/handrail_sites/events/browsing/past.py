"""The list of events that have taken place. The search index does not look back."""

from sqlalchemy import select
from starlette.requests import Request
from starlette.responses import Response

from handrail_sites.events import catalogs, event_store
from handrail_sites.events.site import EventsCall, html
from handrail_sites.events.tables import events

PAGE = 24

_LATEST = select(events.c.id).order_by(events.c.starts_at.desc(), events.c.id)


def past_page(call: EventsCall, request: Request) -> Response:
    asked = request.query_params.get("offset", "")[:9]
    offset = int(asked) if asked.isdecimal() else 0
    now = int(call.now.timestamp())
    # The start is named so that its index skips all that is still to come.
    ended = _LATEST.where(events.c.starts_at <= now, events.c.ends_at <= now)
    held = ended.filter_by(status="published")
    ids = list(call.db.scalars(held.offset(offset).limit(PAGE + 1)))
    return html(
        call,
        "past.html",
        tools=catalogs.of_saved(call),
        events=event_store.in_order(call.db, ids[:PAGE]),
        later=f"/past?offset={max(offset - PAGE, 0)}" if offset else None,
        earlier=f"/past?offset={offset + PAGE}" if len(ids) > PAGE else None,
    )
