"""Making the search index again from the events."""

from itertools import islice

from sqlalchemy import Connection, column, delete, select, table

from handrail.ledgers.sqlalchemy import lock
from handrail_sites.events import event_store, search

# Few, because the process that rebuilds goes on to serve, and keeps the memory that it took.
_AT_ONCE = 250
# A migration puts a row here to have the index made again.
_REQUESTS = table("search_stale", column("since"))


def rebuild(db: Connection) -> None:
    every_event = event_store.every(db)
    while some := list(islice(every_event, _AT_ONCE)):
        search.index(db, some)
    search.merge(db)


def is_requested(db: Connection) -> bool:
    return db.scalar(select(_REQUESTS)) is not None


def rebuild_if_requested(db: Connection) -> None:
    """Once, however many processes start together."""
    lock(db, "migrations")
    if is_requested(db):
        rebuild(db)
        db.execute(delete(_REQUESTS))
