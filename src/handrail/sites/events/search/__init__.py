"""Indexed search of events in Chinese and English."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from handrail.sites.events.event import Event
from handrail.sites.events.search import postgresql, sqlite
from handrail.sites.events.search.filters import Filters, Matches, Window
from handrail.sites.events.search.tokens import needs_of
from handrail.sites.text import matches

__all__ = ["Filters", "Matches", "find", "index", "matches"]


def index(db: Connection, events: Sequence[Event]) -> None:
    """Add or replace these events' entries, and drop those of drafts."""
    latest = {event.id: event for event in events}.values()
    public = [event for event in latest if event.status != "draft"]
    drafts = [event.id for event in latest if event.status == "draft"]
    write = sqlite.write if db.dialect.name == "sqlite" else postgresql.write
    write(db, public, drafts)


def find(db: Connection, filters: Filters, *, now: datetime, offset: int, limit: int) -> Matches:
    """Public events that have not ended, soonest first and then by ID."""
    if offset < 0 or limit < 0:
        raise ValueError("offset and limit cannot be negative")
    window = Window.of(filters, now)
    if window.first_day > window.last_day:
        return Matches(0, [])
    read = sqlite.read if db.dialect.name == "sqlite" else postgresql.read
    return read(db, needs_of(filters), window, filters.among, offset, limit)
