"""Tell a database that is locked, full or gone from a mistake in the code that uses it."""

import sqlite3
import time
import traceback

from handrail.core import refusals
from handrail.core.results import Refusal, log

_SQLITE_OUTAGES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PROTOCOL,
}
# By name, since neither library need be installed. For psycopg, OperationalError is a lost
# connection, a deadlock, a lock time-out or a lack of resources.
_OTHER_OUTAGES = {
    ("psycopg", "OperationalError"),
    ("psycopg", "InterfaceError"),
    ("psycopg2", "OperationalError"),
    ("psycopg2", "InterfaceError"),
    ("sqlalchemy.exc", "TimeoutError"),
}
# For asyncpg, the same by SQLSTATE.
_OUTAGE_STATES = ("08", "40", "53", "55", "57", "58")
# An OperationalError too, but it means that a handler's SQL ended the transaction.
_NO_SUCH_SAVEPOINT = "3B001"

# The database answered, but about this transaction alone: a deadlock, or a statement that was long.
_OWN_FAULTS = ("40", "57014")
_TIME_OUTS = ("Silent", "ConnectionTimeout")
_LONG_QUEUED = 2.5  # seconds
_JUST_NOW = 0.1


class CommitCutOff(Exception):
    """The connection was lost once the commit had been sent, so it may have been made."""


class Outages:
    """In an outage, each job in a long queue would otherwise wait out a time-out of its own."""

    def __init__(self) -> None:
        self._failed_at = self._timed_out_at = float("-inf")

    def note(self, error: BaseException) -> None:
        if is_unavailable(error) and not (is_locked(error) or _code(error).startswith(_OWN_FAULTS)):
            self._failed_at = time.monotonic()
            if type(error.__cause__ or error).__name__ in _TIME_OUTS:
                self._timed_out_at = self._failed_at

    def refuse_if_hopeless(self, queued_at: float) -> None:
        waited_through_it = self._failed_at > queued_at + _LONG_QUEUED
        # Such as the job that would render the page about the failure.
        follows_time_out = time.monotonic() < self._timed_out_at + _JUST_NOW
        if waited_through_it or follows_time_out:
            raise refusals.store_unavailable()


def is_unavailable(error: BaseException | None) -> bool:
    while error is not None:
        if isinstance(error, sqlite3.Error):
            return getattr(error, "sqlite_errorcode", 0) & 0xFF in _SQLITE_OUTAGES
        if _code(error) == _NO_SUCH_SAVEPOINT:
            return False
        if _is_asyncpgs_outage(error):
            return True
        for kind in type(error).__mro__:
            if (kind.__module__, kind.__name__) in _OTHER_OUTAGES:
                return True
        error = error.__cause__
    return False


def is_locked(error: BaseException) -> bool:
    """Whether it gave up waiting for another transaction."""
    code = _code(error)
    if code.startswith("SQLITE_BUSY") or code == "55P03":
        return True
    return error.__cause__ is not None and is_locked(error.__cause__)


def is_out_of_date(error: BaseException) -> bool:
    """Whether PostgreSQL refused to change a row that the transaction's snapshot is too old for."""
    return "40001" in (_code(error), _code(error.__cause__ or error))


def describe(error: BaseException) -> str:
    """Its type and code, for the log. Its message may quote a row."""
    kind, code = type(error), _code(error)
    name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
    return f"{name} ({code})" if code else name


def as_refusal(error: Exception) -> Exception:
    """`STORE_UNAVAILABLE` for an outage, and any other error as it is."""
    if not is_unavailable(error):
        return error
    trouble = "A lock was not freed in time" if is_locked(error) else "The database is unavailable"
    log.warning("%s: %s", trouble, describe(error))
    if isinstance(error, CommitCutOff):
        return Refusal(
            "TEMPORARY_FAILURE",
            "STORE_UNAVAILABLE",
            "The site's database stopped answering, so this may have gone through. "
            "Check in a moment.",
            "Make the same call again to learn the outcome, at most twice, then tell the person.",
        )
    return refusals.store_unavailable()


def _is_asyncpgs_outage(error: BaseException) -> bool:
    if isinstance(error, OSError):
        # It lets a refused connection or a time-out through as Python's own error.
        frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
        return any(frame.f_globals.get("__name__", "").startswith("asyncpg.") for frame in frames)
    if not type(error).__module__.startswith("asyncpg."):
        return False
    return _code(error).startswith(_OUTAGE_STATES) or "connection is closed" in str(error)


def _code(error: BaseException) -> str:
    from_driver = getattr(error, "orig", None) or error  # SQLAlchemy wraps it
    for name in ("sqlite_errorname", "sqlstate", "pgcode", "errno"):
        code = getattr(from_driver, name, None)
        if code:
            return str(code)
    return ""
