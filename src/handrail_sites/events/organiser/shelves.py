"""The back office's lists of events. The search index holds no drafts and no past."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, func, select

from handrail_sites.events.tables import events as table

Shelf = Literal["upcoming", "drafts", "past"]

_PUBLIC = table.c.status != "draft"
_SOONEST = select(table.c.id).order_by(table.c.starts_at, table.c.id)
_LATEST = select(table.c.id).order_by(table.c.starts_at.desc(), table.c.id)


def counts(db: Connection, now: datetime, words: str) -> dict[Shelf, int]:
    shelves = _shelves(now)
    columns = [func.count().filter(is_on_it) for is_on_it in shelves.values()]
    row = db.execute(select(*columns).where(*_titled(words))).one()
    return dict(zip(shelves, row, strict=True))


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


def _shelves(now: datetime) -> dict[Shelf, ColumnElement[bool]]:
    ended = table.c.ends_at <= int(now.timestamp())
    return {"upcoming": _PUBLIC & ~ended, "drafts": ~_PUBLIC, "past": _PUBLIC & ended}


def _titled(words: str) -> list[ColumnElement[bool]]:
    return [table.c.title.icontains(word, autoescape=True) for word in words.split()]
