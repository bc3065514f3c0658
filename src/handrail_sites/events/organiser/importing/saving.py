"""An import that is planned with no lock held, so that only writing is left to do under one."""

import pickle
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import Connection, func, select

from handrail.ledgers import sqlalchemy as ledger
from handrail_sites.events import event_store, search, slugs
from handrail_sites.events.browsing.paging import PAGE
from handrail_sites.events.event import Event
from handrail_sites.events.files.importing import ImportPlan, remember_aliases
from handrail_sites.events.files.versions import VERSIONS, joined_versions
from handrail_sites.events.organiser.changes import Change, follow_changes
from handrail_sites.events.organiser.importing import reviewing
from handrail_sites.events.tables import event_aliases, events
from handrail_sites.events.waiting import places

T = TypeVar("T")

_BATCH = 2000  # events, which bounds what a worker unpacks at once
_LOCKED_AT_ONCE = 2000


class _Packed(Generic[T]):
    """Small in memory, and quick to hand to another process."""

    def __init__(self, value: T) -> None:
        self._bytes = zlib.compress(pickle.dumps(value), 1)

    def unpack(self) -> T:
        value: T = pickle.loads(zlib.decompress(self._bytes))
        return value


class _Batch(NamedTuple):
    rows: list[dict[str, Any]]
    entries: search.Prepared
    with_new_slugs: list[Event]


def stamp_of(db: Connection) -> str:
    """Differs once anything but seats has changed that a plan depends on. Take it before one."""
    # PostgreSQL moves a row whenever a seat is taken. SQLite's keep their order.
    every = VERSIONS.order_by(events.c.id) if db.dialect.name == "postgresql" else VERSIONS
    aliases = db.scalar(select(func.count()).select_from(event_aliases))
    return sha256(f"{aliases} {joined_versions(db, every)}".encode()).hexdigest()


class ReadyImport:
    """A plan's figures, its rows and its search tokens."""

    def __init__(self, plan: ImportPlan, stamp: str, now: datetime) -> None:
        self.new = len(plan.new)
        self.new_drafts = sum(event.status == "draft" for event in plan.new)
        self.first_new = plan.new[:PAGE]
        self.changed = len(plan.changed)
        self.unchanged = plan.unchanged
        self.answered = plan.answered
        self.moves = Counter((old.status, new.status) for old, new in plan.changed)
        self.fingerprint = reviewing.fingerprint(plan)
        self.writes = bool(plan.new or plan.changed or plan.aliases)
        self._stamp = stamp
        self._aliases = _Packed(plan.aliases)
        self._batches = [_Packed(batch) for batch in _batches(plan)]

        changes = reviewing.gravest_first(plan.changed, now)
        self._pages = [_Packed(changes[at : at + PAGE]) for at in range(0, len(changes), PAGE)]
        self._page_of = _Packed({old.id: at // PAGE for at, (old, _) in enumerate(changes)})
        named = {event_id for _, event_id in plan.aliases} - {event.id for event in plan.new}
        self._written_to = _Packed(sorted(named | {before.id for before, _ in changes}))

    def holds(self, db: Connection, *, lock: bool = False) -> bool:
        """Whether planning again would give the same. With `lock`, until the transaction ends."""
        if lock:
            self._lock(db)
        return stamp_of(db) == self._stamp and all(
            after.capacity is None or after.seats_taken <= after.capacity
            for _, after in self.changes_for_people(db)
        )

    def save(self, db: Connection, now: datetime) -> None:
        """Only once it `holds` under its locks."""
        changes = self.changes_for_people(db)
        modified = {"modified_at": int(now.timestamp())}
        for packed in self._batches:
            batch = packed.unpack()
            event_store.put_rows(db, (row | modified for row in batch.rows))
            search.index(db, [], prepared=batch.entries)
            slugs.keep(db, batch.with_new_slugs)
        remember_aliases(db, self._aliases.unpack())
        follow_changes(db, changes, now)

    def changes_from(self, db: Connection, offset: int) -> list[Change]:
        """A page of them, the gravest first, with the seats that are taken now."""
        first, skipped = divmod(offset, PAGE)
        near = [change for page in self._pages[first : first + 2] for change in page.unpack()]
        seats = _seats_taken(db) if near else {}
        return [_with_seats(change, seats) for change in near[skipped:][:PAGE]]

    def changes_for_people(self, db: Connection) -> list[Change]:
        """Those of events that now have attendees or a line. No other has anything to follow it."""
        if not self.changed:
            return []
        seats, page_of = _seats_taken(db), self._page_of.unpack()
        ids = (seats.keys() | places.lengths(db).keys()) & page_of.keys()
        pages = (self._pages[number].unpack() for number in sorted({page_of[id] for id in ids}))
        return [_with_seats(each, seats) for page in pages for each in page if each[0].id in ids]

    def _lock(self, db: Connection) -> None:
        """Only what is written to, so that people can go on registering for the rest."""
        ledger.lock(db, "import")  # two imports must not both find an event to be new
        ids = self._written_to.unpack() if db.dialect.name == "postgresql" else []
        # In the order in which `event_store.get_many` locks them.
        locking = select(events.c.id).order_by(events.c.id.collate("C"))
        for start in range(0, len(ids), _LOCKED_AT_ONCE):
            chunk = locking.where(events.c.id.in_(ids[start : start + _LOCKED_AT_ONCE]))
            db.execute(chunk.with_for_update(key_share=True))


def _batches(plan: ImportPlan) -> Iterator[_Batch]:
    slugs_before = {before.id: before.slug for before, _ in plan.changed}
    stored: Sequence[Event] = [*plan.new, *(after for _, after in plan.changed)]
    # The order of SQLite's search index, which is then only appended to.
    stored = sorted(stored, key=lambda event: event.starts_at.timestamp())
    for start in range(0, len(stored), _BATCH):
        batch = stored[start : start + _BATCH]
        yield _Batch(
            [event_store.as_row(event) for event in batch],
            search.prepared(batch),
            [event for event in batch if event.slug and event.slug != slugs_before.get(event.id)],
        )


def _seats_taken(db: Connection) -> dict[str, int]:
    taken = select(events.c.id, events.c.seats_taken).where(events.c.seats_taken > 0)
    return dict(db.execute(taken).all())


def _with_seats(change: Change, seats: dict[str, int]) -> Change:
    before, after = change
    taken = seats.get(before.id, 0)
    return replace(before, seats_taken=taken), replace(after, seats_taken=taken)
