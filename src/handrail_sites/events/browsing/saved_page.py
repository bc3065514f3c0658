"""The list of events that a person has saved."""

from sqlalchemy import bindparam, select
from starlette.requests import Request
from starlette.responses import Response

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events import catalogs, event_store
from handrail_sites.events.browsing.paging import page_of
from handrail_sites.events.event import Event
from handrail_sites.events.site import EventsCall, html
from handrail_sites.events.tables import events, saves

_SAVED = (
    select(events.c.id)
    .join(saves)
    .where(saves.c.person == bindparam("person"), events.c.status != "draft")
)
_SOONEST = _SAVED.order_by(events.c.starts_at, events.c.id)
_PAGE = Query(_SOONEST.offset(bindparam("offset")).limit(bindparam("size")))


def saved_page(call: EventsCall, request: Request) -> Response:
    shown, paging = page_of(call, request, _saved, "offset")
    return html(call, "saved.html", tools=catalogs.of_saved(call), events=shown, paging=paging)


def _saved(call: EventsCall, offset: int, size: int) -> list[Event]:
    rows = _PAGE.all(call.db, person=call.person, offset=offset, size=size)
    return event_store.in_order(call.db, [row.id for row in rows])
