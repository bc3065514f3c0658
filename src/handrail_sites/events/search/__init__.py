"""Finding events in Chinese and English: the tool, the list page, and the index behind both.

This module is the index's face. Each database has its own behind it.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from sqlalchemy import Connection

from handrail_sites.events.event import Event
from handrail_sites.events.search import postgresql, spellings, sqlite
from handrail_sites.events.search.entries import Prepared
from handrail_sites.events.search.filters import Criteria, Filters, Matches, Window
from handrail_sites.events.search.tokens import glossary, needs_of
from handrail_sites.text import Nearest, nearest
from handrail_sites.text.conditions import Condition

__all__ = [
    "Filters",
    "Matches",
    "Prepared",
    "find",
    "forget",
    "index",
    "merge",
    "prepared",
    "suggest",
]


def prepared(events: Sequence[Event]) -> Prepared:
    """The slow part of `index`. It needs no database, so it can be done before a lock is taken."""
    return Prepared.of(events)


def index(db: Connection, events: Sequence[Event], prepared: Prepared | None = None) -> None:
    """Add or replace these events' entries, and drop those of drafts.

    Given what `prepared` made of them, this only writes that, and does not read `events`.
    """
    prepared = prepared or Prepared.of(events)
    write = sqlite.write if db.dialect.name == "sqlite" else postgresql.write
    write(db, prepared.entries, prepared.drafts)
    spellings.add(db, prepared.spellings)


def forget(db: Connection, id: str) -> None:
    write = sqlite.write if db.dialect.name == "sqlite" else postgresql.write
    write(db, [], [id])


def merge(db: Connection) -> None:
    """Make the index quick to read again after many small writes."""
    run = sqlite.merge if db.dialect.name == "sqlite" else postgresql.merge
    run(db)


def find(db: Connection, filters: Filters, *, now: datetime, offset: int, limit: int) -> Matches:
    """Public events that have not ended, soonest first and then by ID."""
    if offset < 0 or limit < 0:
        raise ValueError("offset and limit cannot be negative")
    window = Window.of(filters, now)
    if window.first_day > window.last_day:
        return Matches(0, [])
    read = sqlite.read if db.dialect.name == "sqlite" else postgresql.read
    criteria = Criteria(needs_of(filters), window, filters.among, filters.query or "")
    return read(db, criteria, offset, limit)


def suggest(db: Connection, filters: Filters, *, now: datetime) -> Nearest[str]:
    """For a search that found nothing. Only its query is loosened: the other filters hold."""
    window = Window.of(filters, now)
    others = needs_of(replace(filters, query=None))
    first = sqlite.first if db.dialect.name == "sqlite" else postgresql.first

    def lookup(condition: Condition, limit: int, among: frozenset[str] | None) -> list[str]:
        return first(db, Criteria([condition, *others], window, among or filters.among), limit)

    return nearest(filters.query or "", glossary(), lookup, partial(spellings.alike, db))
