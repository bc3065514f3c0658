"""Events as the database holds them, and the count of their seats."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from datetime import datetime
from functools import lru_cache
from itertools import zip_longest
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Column, Connection, bindparam, literal_column, select, tuple_, update
from sqlalchemy.dialects.postgresql import insert

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events import questions, search
from handrail_sites.events.event import Event
from handrail_sites.events.tables import events

FIELDS = tuple(field.name for field in fields(Event))
_TIMES = ("starts_at", "ends_at", "deadline", "opens_at", "modified_at")
_KEPT = ("id", "seats_taken")
_CHUNK = 2000
_PAGE = 12

_ALL = select(*(events.c[name] for name in FIELDS))
_BY_ID = _ALL.where(events.c.id == bindparam("id"))
_GET = Query(_BY_ID)
_PAGE_IDS = [f"id_{number}" for number in range(_PAGE)]
_GET_PAGE = Query(_ALL.where(events.c.id.in_([bindparam(name) for name in _PAGE_IDS])))
# `key_share` makes it FOR NO KEY UPDATE, which lets people go on saving the event meanwhile.
_LOCK = Query(_BY_ID.with_for_update(key_share=True))
_REPLACED = {name: insert(events).excluded[name] for name in FIELDS if name not in _KEPT}
_REVISED = _REPLACED | {"revision": events.c.revision + literal_column("1")}
_PUT = Query(insert(events).on_conflict_do_update(index_elements=["id"], set_=_REVISED))
_TAKE_SEATS = Query(
    update(events)
    .where(events.c.id == bindparam("id"))
    .values(seats_taken=events.c.seats_taken + bindparam("count"))
)


def get(db: Connection, id: str, *, lock: bool = False) -> Event | None:
    """Lock an event before anything that depends on its seats or registrations."""
    row = (_LOCK if lock else _GET).one(db, id=id)
    return None if row is None else from_row(row)


def existing(db: Connection, id: str) -> Event:
    """The event that a registration or a place is for."""
    event = get(db, id)
    assert event is not None, "a foreign key holds it"
    return event


def get_many(db: Connection, ids: Iterable[str], lock: bool = False) -> dict[str, Event]:
    # Locks are taken in the order of IDs, so that two transactions cannot deadlock.
    return {event.id: event for event in _where_in(db, events.c.id, sorted(set(ids)), lock)}


def in_order(db: Connection, ids: list[str]) -> list[Event]:
    found = get_many(db, ids)
    return [found[id] for id in ids]


def page_of(db: Connection, ids: list[str]) -> list[Event]:
    """The same for the few of a busy page. One that has just been deleted is left out."""
    found: dict[str, Event] = {}
    for start in range(0, len(ids), _PAGE):
        wanted = dict(zip_longest(_PAGE_IDS, ids[start : start + _PAGE]))
        found |= {row.id: from_row(row) for row in _GET_PAGE.all(db, **wanted)}
    return [found[id] for id in ids if id in found]


def starting_at(db: Connection, moments: Iterable[datetime]) -> list[Event]:
    seconds = sorted({int(moment.timestamp()) for moment in moments})
    return list(_where_in(db, events.c.starts_at, seconds, lock=False))


def every(db: Connection) -> Iterator[Event]:
    """Drafts and past events too, earliest first."""
    order = (events.c.starts_at, events.c.id)
    page = first_page = _ALL.order_by(*order).limit(_CHUNK)
    while rows := db.execute(page).all():
        yield from map(_event, rows)
        page = first_page.where(tuple_(*order) > (rows[-1].starts_at, rows[-1].id))


def put(db: Connection, changed: Sequence[Event]) -> None:
    """Add or replace events, and index them. A stored event keeps its own count of seats."""
    for start in range(0, len(changed), _CHUNK):
        put_rows(db, map(as_row, changed[start : start + _CHUNK]))
    search.index(db, changed)


def put_rows(db: Connection, rows: Iterable[dict[str, Any]]) -> None:
    """For a caller that has made the rows before taking a lock, and indexes them itself."""
    _PUT.run_many(db, rows)


def take_seats(db: Connection, id: str, count: int) -> None:
    """Keeps `seats_taken` equal to the active registrations and the open offers.

    Call it in the transaction that changes one of those, with a negative count to free a seat.
    The database does the sum, and its constraint refuses to pass the capacity, so even a caller
    that forgot the event's lock cannot oversell.
    """
    _TAKE_SEATS.run(db, id=id, count=count)


def _where_in(
    db: Connection, column: Column[Any], values: list[Any], lock: bool
) -> Iterator[Event]:
    for start in range(0, len(values), _CHUNK):
        statement = _ALL.where(column.in_(values[start : start + _CHUNK]))
        if lock:
            order = column.collate("C") if db.dialect.name == "postgresql" else column
            statement = statement.order_by(order).with_for_update(key_share=True)
        yield from map(_event, db.execute(statement))


def _event(row: Sequence[Any]) -> Event:
    values = dict(zip(FIELDS, row, strict=True))
    zone = ZoneInfo(values["timezone"])
    for name in _TIMES:
        if values[name] is not None:
            values[name] = datetime.fromtimestamp(values[name], zone)
    values["all_day"] = bool(values["all_day"])
    values["confirm_address"] = bool(values["confirm_address"])
    values["questions"] = questions.stored_questions(values["questions"])
    values["topics"] = tuple(values["topics"].splitlines())
    return Event(**values)


# For a row of `FIELDS`. Keyed by all of it, seats included, so it is never stale.
from_row = lru_cache(maxsize=256)(_event)


def as_row(event: Event) -> dict[str, Any]:
    row = {name: getattr(event, name) for name in FIELDS}
    for name in _TIMES:
        if row[name] is not None:
            row[name] = int(row[name].timestamp())
    return row | {
        "all_day": int(event.all_day),
        "confirm_address": int(event.confirm_address),
        "questions": questions.as_stored(event.questions),
        "topics": "\n".join(event.topics),
        "revision": 0,
        "modified_at": int(time.time()),
    }
