"""One person's bookings, of which there may be thousands. No query here is made for each."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, bindparam, func, select

from handrail_sites.events import event_store
from handrail_sites.events.questions import stored_answers
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.bookings import Booking
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import events
from handrail_sites.events.tables import registrations as table

_THEIR_IDS = registrations.theirs(select(table.c.id))
_THEIRS = select(table.c.id).join(events).where(table.c.id.in_(_THEIR_IDS))
_ORDER = (events.c.starts_at, table.c.created_at, table.c.id)
_ROWS = select(*table.c[Registration._fields]).where(table.c.id.in_(bindparam("ids")))


class Shelf:
    """Those of a person's bookings that meet a condition, to be read a page at a time."""

    def __init__(self, condition: ColumnElement[bool], *, latest_first: bool = False) -> None:
        chosen = _THEIRS.where(condition)
        order = [column.desc() for column in _ORDER] if latest_first else _ORDER
        self._count = chosen.with_only_columns(func.count(table.c.id))
        self._ids: Select[str] = (
            chosen.order_by(*order).offset(bindparam("offset")).limit(bindparam("size"))
        )

    def count(self, call: EventsCall) -> int:
        return call.db.scalar(self._count, _parameters(call)) or 0

    def page(self, call: EventsCall, offset: int, size: int) -> list[Booking]:
        ids = call.db.scalars(self._ids, _parameters(call) | {"offset": offset, "size": size}).all()
        rows = call.db.execute(_ROWS, {"ids": ids}) if ids else ()
        found = {
            row.id: Registration._make(row)._replace(
                unconfirmed=bool(row.unconfirmed), answers=stored_answers(row.answers)
            )
            for row in rows
        }
        # Their holder may just have erased some, in another browser.
        return _with_events(call, [found[id] for id in ids if id in found]) if ids else []


_CAN_BE_CANCELLED = (table.c.status == "active") & (events.c.ends_at > bindparam("now"))

EVERY = Shelf(table.c.id.is_not(None))
CURRENT = Shelf(_CAN_BE_CANCELLED)
EARLIER = Shelf(~_CAN_BE_CANCELLED, latest_first=True)
WITH_ANSWERS = Shelf(table.c.answers != "")


def current_for(event_id: str) -> Shelf:
    return Shelf(_CAN_BE_CANCELLED & (table.c.event_id == event_id))


def own_bookings(call: EventsCall) -> list[Booking]:
    """All of them, soonest first."""
    own = _with_events(call, registrations.of_person(call.db, call.person))
    return sorted(own, key=lambda each: each.event.starts_at.timestamp())


def _with_events(call: EventsCall, own: Sequence[Registration]) -> list[Booking]:
    found = event_store.get_many(call.db, (each.event_id for each in own))
    return [Booking(each, found[each.event_id]) for each in own]


def _parameters(call: EventsCall) -> dict[str, object]:
    return {"person": call.person, "now": int(call.now.timestamp())}
