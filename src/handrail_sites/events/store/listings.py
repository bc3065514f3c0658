"""Lists of events that the search index cannot give, since it holds no drafts and no past."""

from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import ColumnElement, Connection, func, select

from handrail_sites.events.event import Event
from handrail_sites.events.store import events
from handrail_sites.events.tables import events as table

Shelf = Literal["upcoming", "drafts", "past"]

_PUBLIC = table.c.status != "draft"
_SOONEST = select(table.c.id).order_by(table.c.starts_at, table.c.id)
_LATEST = select(table.c.id).order_by(table.c.starts_at.desc(), table.c.id)


def nearest_public(db: Connection, now: datetime, past: timedelta, most: int) -> list[Event]:
    """The coming ones, and in what room is left those that ended lately."""
    shelves = _shelves(now)
    coming = db.scalars(_SOONEST.where(shelves["upcoming"]).limit(most)).all()
    lately = _LATEST.where(shelves["past"], table.c.ends_at > int((now - past).timestamp()))
    return in_order(db, [*reversed(db.scalars(lately.limit(most - len(coming))).all()), *coming])


def counts(db: Connection, now: datetime, words: str) -> dict[Shelf, int]:
    shelves = _shelves(now)
    statement = select(*(func.count().filter(each) for each in shelves.values()))
    return dict(zip(shelves, db.execute(statement.where(*_titled(words))).one(), strict=True))


def on_shelf(
    db: Connection,
    shelf: Shelf,
    now: datetime,
    words: str = "",
    offset: int = 0,
    limit: int | None = None,
) -> list[str]:
    ordered = _LATEST if shelf == "past" else _SOONEST
    found = ordered.where(_shelves(now)[shelf], *_titled(words))
    return list(db.scalars(found.offset(offset).limit(limit)))


def in_order(db: Connection, ids: list[str]) -> list[Event]:
    found = events.get_many(db, ids)
    return [found[id] for id in ids]


def _shelves(now: datetime) -> dict[Shelf, ColumnElement[bool]]:
    ended = table.c.ends_at <= int(now.timestamp())
    return {"upcoming": _PUBLIC & ~ended, "drafts": ~_PUBLIC, "past": _PUBLIC & ended}


def _titled(words: str) -> list[ColumnElement[bool]]:
    return [table.c.title.icontains(word, autoescape=True) for word in words.split()]
