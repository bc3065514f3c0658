"""One person's places on waiting lists, a page at a time."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, bindparam, func, select

from handrail_sites.events import event_store
from handrail_sites.events.accounts.addresses import PROVEN
from handrail_sites.events.mail import outbox
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import events
from handrail_sites.events.tables import waiting as table
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.places import Place, PlaceWithEvent

_IS_THEIRS = (table.c.person == bindparam("person")) | table.c.email_key.in_(PROVEN)
# An accepted one is among the person's bookings instead.
_THEIRS = select(table.c.id).join(events).where(_IS_THEIRS, table.c.status != "accepted")

_ahead = table.alias()
_POSITION = select(func.count()).where(
    _ahead.c.event_id == table.c.event_id,
    _ahead.c.status == "waiting",
    _ahead.c.number <= table.c.number,
)
_POSITIONS = select(table.c.id, _POSITION.scalar_subquery()).where(table.c.id.in_(bindparam("ids")))


class _PlaceInList(PlaceWithEvent):
    """A place that has what it would otherwise ask the database for."""

    number_in_line: int
    offer_unsent_since: float | None

    def position(self, call: EventsCall) -> int:
        return self.number_in_line

    def paused_at(self, call: EventsCall) -> float | None:
        return self.offer_unsent_since


class OwnPlaces:
    """Those of a person's places that meet a condition, soonest first."""

    def __init__(self, condition: ColumnElement[bool]) -> None:
        chosen = _THEIRS.where(condition)
        in_order = chosen.order_by(events.c.starts_at, table.c.number, table.c.id)
        self._count = chosen.with_only_columns(func.count(table.c.id))
        self._ids = in_order.offset(bindparam("offset")).limit(bindparam("size"))

    def count(self, call: EventsCall) -> int:
        return call.db.scalar(self._count, _parameters(call)) or 0

    def page(self, call: EventsCall, offset: int, size: int) -> list[PlaceWithEvent]:
        ids = call.db.scalars(self._ids, _parameters(call) | {"offset": offset, "size": size}).all()
        return listed(call, places.in_order(call.db, ids)) if ids else []


_NOT_ENDED = events.c.ends_at > bindparam("now")
_NOT_CLOSED = func.coalesce(events.c.deadline, events.c.starts_at) >= bindparam("now")
_WAITS = (table.c.status == "waiting") & (events.c.status != "cancelled") & _NOT_CLOSED

EVERY = OwnPlaces(table.c.id.is_not(None))
# With an offer that has just run out, until the timer passes it on.
IN_LINE = OwnPlaces(_NOT_ENDED & (_WAITS | (table.c.status == "offered")))
WITH_ANSWERS = OwnPlaces(table.c.answers != "")


def listed(call: EventsCall, shown: Sequence[Place]) -> list[PlaceWithEvent]:
    """Ready for a page, which then needs no query for each."""
    if not shown:
        return []
    found = event_store.get_many(call.db, (place.event_id for place in shown))
    positions = dict(call.db.execute(_POSITIONS, {"ids": [place.id for place in shown]}).all())
    offered = [place.id for place in shown if place.status == "offered"]
    unsent = outbox.unsent_offers(call.db, offered if call.settings.smtp_url else [])
    entries: list[PlaceWithEvent] = []
    for place in shown:
        entry = _PlaceInList(place, found[place.event_id])
        entry.number_in_line, entry.offer_unsent_since = positions[place.id], unsent.get(place.id)
        entries.append(entry)
    return entries


def _parameters(call: EventsCall) -> dict[str, object]:
    return {"person": call.person, "now": int(call.now.timestamp())}
