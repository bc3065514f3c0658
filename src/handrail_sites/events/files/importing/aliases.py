"""The IDs by which files know events, beside the ID in an event's address, which never changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from sqlalchemy import Column, Connection, select
from sqlalchemy.dialects.postgresql import insert

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.tables import event_aliases as table

Alias = tuple[str, str]  # a file's ID, and the event's

_CHUNK = 2000
_ADD = Query(insert(table).on_conflict_do_nothing())


def meanings(db: Connection, aliases: Iterable[str]) -> dict[str, list[str]]:
    """The events' IDs, for each alias that is known."""
    found = defaultdict(list)
    for alias, event_id in sorted(_where_in(db, table.c.alias, aliases)):
        found[alias].append(event_id)
    return dict(found)


def having_any(db: Connection, event_ids: Iterable[str]) -> set[str]:
    return {event_id for _, event_id in _where_in(db, table.c.event_id, event_ids)}


def remember_aliases(db: Connection, aliases: Iterable[Alias]) -> None:
    rows = ({"alias": alias, "event_id": event_id} for alias, event_id in aliases)
    while chunk := list(islice(rows, _CHUNK)):
        _ADD.run_many(db, chunk)


def _where_in(db: Connection, column: Column[str], values: Iterable[str]) -> Iterator[Alias]:
    remaining = iter(values)
    while chunk := list(islice(remaining, _CHUNK)):
        yield from db.execute(select(table.c.alias, table.c.event_id).where(column.in_(chunk)))
