"""Looking after the ledger's tables by making, checking and cleaning them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Table,
    delete,
    inspect,
    select,
    tuple_,
    update,
)

from handrail.core.errors import SetupError
from handrail.core.results import log
from handrail.ledgers.outages import is_unavailable
from handrail.ledgers.sqlalchemy.links import SqlLinks
from handrail.ledgers.sqlalchemy.migrating import LEDGER
from handrail.ledgers.sqlalchemy.session import begin
from handrail.ledgers.sqlalchemy.tables import ended_sessions, intents, links, receipts
from handrail.ledgers.sqlalchemy.thinning import thin_trail
from handrail.ledgers.thinning import ANONYMOUS
from handrail.ledgers.writing import cutoffs, require_supported

BATCH = 500
# Earlier revisions lack only the tables of effects and links, which many sites never read.
_ENOUGH_FOR_THE_REST = ("0001", "0002")


def upgrade_ledger(database: Engine | Connection) -> None:
    """Create or upgrade the ledger's tables, and commit. Many processes may do it at once."""
    require_supported(database.dialect.name)
    with _connected(database) as db:
        begin(db, writes=True)
        LEDGER.apply(db)
        db.commit()


def clean_ledger(database: Engine | Connection) -> int:
    """Remove what proves no change and is old, commit, and say how many rows that was."""
    now, total = datetime.now(UTC), 0
    with _connected(database) as db:
        while True:
            begin(db, writes=True)
            # Only a Starlette host knows how long its sessions last, so their records all stay.
            cleaned = _clean_batch(db, now, session_ttl=math.inf, anonymous=ANONYMOUS)
            db.commit()
            if not cleaned:
                return total
            total += cleaned


def clean_batch(db: Connection, *, now: datetime, session_ttl: float) -> int:
    """Clean at most `BATCH` rows of each kind and say how many that was. Repeat until none.

    Spent intents, their receipts and effects, and the audit entry of every change all stay.
    """
    # A Starlette host has no accounts, so everyone there is anonymous.
    return _clean_batch(db, now, session_ttl, anonymous="")


def _clean_batch(db: Connection, now: datetime, session_ttl: float, anonymous: str) -> int:
    cutoff, day_ago = cutoffs(now.timestamp())
    unspent = intents.c.status.in_(("open", "closed"))
    # Any cookie of such a session has expired by its own date.
    sessions = _batch(ended_sessions, ended_sessions.c.ended_at < cutoff - session_ttl)
    keys = _batch(receipts, receipts.c.kind == "key", receipts.c.created_at < day_ago)
    # What was typed goes at once. The row stays a day, to tell a late click that it has expired.
    old = _batch(intents, unspent, intents.c.expires_at < day_ago)
    typed = _batch(
        intents, intents.c.status == "open", intents.c.expires_at < cutoff, intents.c.payload != ""
    )
    statements = (
        delete(ended_sessions).where(sessions),
        delete(receipts).where(keys),
        delete(intents).where(old),
        update(intents).where(typed).values(payload=""),
    )
    swept = SqlLinks(db).sweep(now.timestamp()) if inspect(db).has_table(links.name) else 0
    thinned = thin_trail(db, now.timestamp(), anonymous, BATCH)
    return swept + thinned + sum(db.execute(statement).rowcount for statement in statements)


def _batch(table: Table, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    # Rows in use are skipped, so cleaning never waits for a visitor or for another worker.
    some = select(*table.primary_key).where(*conditions).limit(BATCH).correlate(None)
    return tuple_(*table.primary_key).in_(some.with_for_update(skip_locked=True))


def require_ledger(database: Engine | Connection, remedy: str, needs_newest: bool = False) -> None:
    """For start-up. A database that is down is no mistake, so the site still starts."""
    require_supported(database.dialect.name)
    try:
        with _connected(database) as db:
            has_enough = not needs_newest and LEDGER.current(db) in _ENOUGH_FOR_THE_REST
            if not (has_enough or LEDGER.is_applied(db)):
                raise SetupError(f"Handrail's tables are missing or out of date. {remedy}")
    except Exception as error:
        if not is_unavailable(error):
            raise
        log.warning("The database is unavailable, so Handrail's tables were not checked.")


@contextmanager
def _connected(database: Engine | Connection) -> Iterator[Connection]:
    if isinstance(database, Connection):
        yield database
    else:
        with database.connect() as db:
            yield db
