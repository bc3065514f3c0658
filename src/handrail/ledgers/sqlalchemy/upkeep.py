"""Looking after the ledger's tables in a database that the site opens itself."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from sqlalchemy import Connection, Engine

from handrail.core.errors import SetupError
from handrail.core.results import log
from handrail.ledgers.outages import is_unavailable
from handrail.ledgers.sqlalchemy.cleaning import clean_batch
from handrail.ledgers.sqlalchemy.migrating import LEDGER
from handrail.ledgers.sqlalchemy.session import begin
from handrail.ledgers.writing import require_supported


def upgrade_ledger(database: Engine | Connection) -> None:
    """Create or upgrade the ledger's tables, and commit. Many processes may do it at once."""
    require_supported(database.dialect.name)
    with _connected(database) as db:
        begin(db, writes=True)
        LEDGER.apply(db)
        db.commit()


def clean_ledger(database: Engine | Connection) -> int:
    """Remove old idempotency keys and unspent intents, commit, and say how many rows that was."""
    now, total = datetime.now(UTC), 0
    with _connected(database) as db:
        while True:
            begin(db, writes=True)
            # Only a Starlette host knows how long its sessions last, so their records all stay.
            cleaned = clean_batch(db, now=now, session_ttl=math.inf)
            db.commit()
            if not cleaned:
                return total
            total += cleaned


def require_ledger(database: Engine | Connection, remedy: str) -> None:
    """For start-up. A database that is down is no mistake, so the site still starts."""
    require_supported(database.dialect.name)
    try:
        with _connected(database) as db:
            if not LEDGER.is_applied(db):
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
