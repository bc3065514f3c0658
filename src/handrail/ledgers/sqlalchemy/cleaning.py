"""Remove what the ledger no longer needs. Spent intents, their receipts and the trail all stay."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, delete, select, tuple_, update

from handrail.ledgers.retention import cutoffs
from handrail.ledgers.sqlalchemy.tables import ended_sessions, intents, receipts

BATCH = 500


def clean_batch(db: Connection, *, now: datetime, session_ttl: float) -> int:
    """Clean at most `BATCH` rows of each kind and say how many that was. Repeat until none."""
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
    return sum(db.execute(statement).rowcount for statement in statements)


def _batch(table: Table, *conditions: ColumnElement[Any]) -> ColumnElement[bool]:
    # Rows in use are skipped, so cleaning never waits for a visitor or for another worker.
    some = select(*table.primary_key).where(*conditions).limit(BATCH).correlate(None)
    return tuple_(*table.primary_key).in_(some.with_for_update(skip_locked=True))
