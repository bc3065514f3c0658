"""Making the search index again from the events."""

from itertools import islice

from sqlalchemy import Connection, column, delete, select, table

from handrail.ledgers.sqlalchemy import lock
from handrail_sites.events import search
from handrail_sites.events.store import events

# Few, because the process that rebuilds goes on to serve, and keeps the memory that it took.
_AT_ONCE = 250
# A migration puts a row here to have the index made again.
_STALE = table("search_stale", column("since"))


def rebuild(db: Connection) -> None:
    every_event = events.every(db)
    while some := list(islice(every_event, _AT_ONCE)):
        search.index(db, some)
    search.merge(db)


def is_stale(db: Connection) -> bool:
    return db.scalar(select(_STALE)) is not None


def rebuild_if_stale(db: Connection) -> None:
    """Once, however many processes start together."""
    lock(db, "migrations")
    if is_stale(db):
        rebuild(db)
        db.execute(delete(_STALE))
