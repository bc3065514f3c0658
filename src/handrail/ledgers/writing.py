"""The rules by which both ledgers write: on which databases, how to start, and for how long."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from handrail.core import refusals
from handrail.core.errors import SetupError

T = TypeVar("T")

# A write's first statement. On SQLite it changes nothing but waits for the one write lock, which
# a transaction that has read already could not do. On PostgreSQL it bounds every wait for a lock.
START_WRITING = {
    "sqlite": "DELETE FROM handrail_intents WHERE 0",
    "postgresql": "SET LOCAL lock_timeout = 5000",
}

# Under REPEATABLE READ or SERIALIZABLE, a transaction that waited for the person's lock still sees
# the database as it was before the wait. So each write there also rewrites this receipt, which
# PostgreSQL refuses to one that has missed another's commit.
TURN_RECEIPT = "turn"
SEES_EVERY_COMMIT = ("read committed", "read uncommitted")
_PATIENCE = 5  # seconds

_DAY = 86_400
# Added to every age, for requests under way and for machines whose clocks differ.
_MARGIN = 300


class Overtaken(Exception):
    """Another of the person's writes was committed after this transaction's snapshot."""


def until_current(transact: Callable[[], T]) -> T:
    """Begin again if overtaken. None of the site's code has run by then."""
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        with suppress(Overtaken):
            return transact()
    raise refusals.store_unavailable()


def require_supported(database: str) -> None:
    """For start-up, so that a site does not start and then fail at its first confirmation."""
    if database not in START_WRITING:
        raise SetupError(f"Use SQLite or PostgreSQL; {database} is not supported.")
    if database == "sqlite" and sqlite3.sqlite_version_info < (3, 35):
        raise SetupError(
            f"Handrail needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
            "Use a Python that is built with a newer SQLite, or use PostgreSQL."
        )


def cutoffs(now: float) -> tuple[float, float]:
    """The times before which something has surely expired, and before which it is old."""
    return now - _MARGIN, now - _MARGIN - _DAY
