"""The stored events that one import looks at, each read once."""

import re
from collections.abc import Container, Iterable
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, bindparam, select

from handrail_sites.events import event_store
from handrail_sites.events.event import Event
from handrail_sites.events.files.importing import aliases
from handrail_sites.events.files.importing.identity import Identity
from handrail_sites.events.tables import events

_MADE_HERE = re.compile("evt-[0-9a-f]{12,16}")
_WIDEST_OFFSET = timedelta(hours=14)
_BETWEEN = (
    select(*events.c["id", "timezone", "title", "starts_at", "location", "venue"])
    .where(events.c.starts_at.between(bindparam("first"), bindparam("last")))
    .order_by(events.c.starts_at, events.c.id)
)


def looks_made_here(event_id: str) -> bool:
    return _MADE_HERE.fullmatch(event_id) is not None


class Stock:
    """With no `db`, it is empty."""

    def __init__(self, db: Connection | None) -> None:
        has_events = db is not None and db.scalar(select(events.c.id).limit(1)) is not None
        self._db = db if has_events else None  # which spares a first import every search
        self.events: dict[str, Event] = {}

    @property
    def is_empty(self) -> bool:
        return self._db is None

    def load(self, ids: Iterable[str]) -> None:
        if self._db is not None:
            missing = (id for id in ids if id not in self.events)
            self.events |= event_store.get_many(self._db, missing)

    def load_starting_at(self, seconds: Iterable[int]) -> None:
        if self._db is not None:
            moments = (datetime.fromtimestamp(each, UTC) for each in seconds)
            for event in event_store.starting_at(self._db, moments):
                self.events.setdefault(event.id, event)

    def known_as(self, names: list[str]) -> dict[str, list[str]]:
        """Loads the events that have these as their ID or alias, and gives their IDs by name."""
        if self._db is None:
            return {}
        found = aliases.meanings(self._db, names)
        self.load([*names, *(id for ids in found.values() for id in ids)])
        for name in names:
            if name in self.events and name not in found.setdefault(name, []):
                found[name].append(name)
        return found

    def unknown(self, pairs: list[aliases.Alias]) -> list[aliases.Alias]:
        """Those aliases that are not stored yet."""
        known = aliases.meanings(self._db, (name for name, _ in pairs)) if self._db else {}
        return [(name, id) for name, id in pairs if id not in known.get(name, ())]

    def never_named(self, ids: Iterable[str]) -> set[str]:
        """Those events to which no file has given an ID."""
        made_here = set(filter(looks_made_here, ids))
        return made_here - aliases.having_any(self._db, made_here) if self._db else set()

    def around(self, day: date, except_for: Container[str]) -> list[tuple[str, date, Identity]]:
        """The events that start while it is that day anywhere, each with its own day."""
        if self._db is None:
            return []
        midnight = datetime.combine(day, time.min, UTC)
        first, last = midnight - _WIDEST_OFFSET, midnight + timedelta(days=1) + _WIDEST_OFFSET
        span = {"first": int(first.timestamp()), "last": int(last.timestamp())}
        found = []
        for id, zone, title, start, location, venue in self._db.execute(_BETWEEN, span):
            if id not in except_for:
                own_day = datetime.fromtimestamp(start, ZoneInfo(zone)).date()
                found.append((id, own_day, Identity.made_of(title, start, location, venue)))
        return found
