"""Keep a handler from ending the transaction that it runs in.

A change, its receipt and its audit entry are committed together or not at all, and a prepare half
leaves nothing. Both would fail if the site's code committed halfway, and there are too many ways
of doing that to replace each. So within `guarded` the database itself refuses, whichever library
asks it. `held_open` adds the courtesy: ordinary code that commits as it goes still works.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple, NoReturn

from handrail.core.results import log

# PostgreSQL runs a cursor WITH HOLD as it commits. This one fails, and so then does the commit.
# Closing it fails in turn if the transaction that declared it has been rolled back.
FORBID_COMMIT = (
    "DECLARE handrail_guard CURSOR WITH HOLD FOR "
    "SELECT current_setting('A handler must not commit')"
)
ALLOW_COMMIT = "CLOSE handrail_guard"

# SELECT FOR UPDATE gives a transaction an ID too, but takes no lock as strong as these.
_TABLES_WRITTEN = (
    "SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'relation' "
    "AND mode NOT IN ('AccessShareLock', 'RowShareLock')"
)


class Driver(NamedTuple):
    """What the guard needs of a connection, beneath any ORM."""

    database: str
    cursor: Callable[[], Any]
    set_authorizer: Callable[[Callable[..., int] | None], object]  # called on SQLite only

    def ask(self, statement: str) -> Any:
        """Run it, and return its first value if it has one."""
        with closing(self.cursor()) as cursor:
            cursor.execute(statement)
            return cursor.fetchone()[0] if cursor.description else None


def forbid_ending(action: int, statement: str | None, *_: object) -> int:
    """A SQLite authorizer that allows everything but COMMIT and ROLLBACK. Savepoints are free."""
    if action == sqlite3.SQLITE_TRANSACTION and statement != "BEGIN":
        return sqlite3.SQLITE_DENY
    return sqlite3.SQLITE_OK


@contextmanager
def guarded(driver: Driver, *, writes: bool) -> Iterator[None]:
    """Nothing in the block can commit. Afterwards the caller may, unless the block raised."""
    if driver.database == "postgresql":
        driver.ask(FORBID_COMMIT)
        yield
        if writes:
            driver.ask(ALLOW_COMMIT)
        return
    driver.set_authorizer(forbid_ending)
    try:
        yield
    finally:
        # A connection that was closed needs no more, and the error that follows will say so.
        with suppress(sqlite3.ProgrammingError, ValueError):
            driver.set_authorizer(None)


@contextmanager
def held_open(target: object, **methods: Callable[..., object]) -> Iterator[None]:
    """Replace the methods that end a transaction, on this one object and for this block."""
    methods = {
        "commit": _skip_commit,
        "rollback": refuse_rollback,
        "close": _refuse_close,
    } | methods
    vars(target).update(methods)
    try:
        yield
    finally:
        for name in methods:
            del vars(target)[name]


@contextmanager
def warning_of_changes(driver: Driver, has_unsent: Callable[[], bool] = bool) -> Iterator[None]:
    """For a read on a site's own connection, which may write but is then rolled back."""
    before = _changes(driver)
    yield
    # A read may have caught a database error and answered, and then nothing more can be asked.
    with suppress(Exception):
        if has_unsent() or _changes(driver) > before:
            log.warning(
                "A read changed the database, and the change was rolled back. "
                "Declare the action with @site.write if it is meant to keep it."
            )


def swallowed_error() -> RuntimeError:
    """An ORM then undoes the handler's work in silence, which must not be answered as a success."""
    return RuntimeError(
        "A handler caught a database error and went on. Let it raise, raise handrail.Refusal, "
        "or put the statement in a savepoint of its own."
    )


def _skip_commit() -> None:
    """Handrail commits, once the receipt is written."""


def refuse_rollback() -> NoReturn:
    raise RuntimeError("A handler must not roll back. Raise handrail.Refusal, which does.")


def _refuse_close(*_: object) -> NoReturn:
    raise RuntimeError("A handler must not close call.db. Handrail does, after it commits.")


def _changes(driver: Driver) -> int:
    """A number that grows when the transaction writes."""
    if driver.database == "sqlite":
        return int(driver.ask("SELECT total_changes()"))
    if driver.ask("SELECT txid_current_if_assigned()") is None:
        return 0
    return int(driver.ask(_TABLES_WRITTEN))
