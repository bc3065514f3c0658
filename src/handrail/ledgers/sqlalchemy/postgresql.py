"""How a job's transaction runs on PostgreSQL, in a thread or on the event loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from psycopg import IsolationLevel
from sqlalchemy import Connection

from handrail.core.ports import Job
from handrail.ledgers.guard import ALLOW_COMMIT, FORBID_COMMIT
from handrail.ledgers.outages import CommitCutOff
from handrail.ledgers.sqlalchemy import deadlines
from handrail.ledgers.sqlalchemy.holding import HeldLedger
from handrail.ledgers.sqlalchemy.query import Query
from handrail.ledgers.sqlalchemy.statements import Statement
from handrail.ledgers.sqlalchemy.wire import Wire

T = TypeVar("T")

_SLOW_SILENCE = 300.0  # seconds

_BEGIN_WRITING = Statement(b"BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE")
_BEGIN_READING = Statement(b"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
# For this transaction only, since a pooler gives the session to someone else afterwards.
_LIMITS = b"SELECT set_config('lock_timeout', $1, true), set_config('statement_timeout', $2, true)"
_FORBID_COMMIT = Statement(FORBID_COMMIT.encode())
_ALLOW_COMMIT = Statement(ALLOW_COMMIT.encode())
_SAVEPOINT = Statement(b"SAVEPOINT handrail")
_UNDO = Statement(b"ROLLBACK TO handrail")
_RELEASE = Statement(b"RELEASE handrail")


class WireLedger(HeldLedger):
    """Its savepoints and its new records cost no round trip of their own."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.wire = wire = cast(Wire, connection.connection.driver_connection)
        # If a handler's SQL does end the transaction, psycopg begins another that cannot write.
        wire.autocommit = False  # until the pool next hands it out
        wire.read_only = True
        wire.isolation_level = IsolationLevel.REPEATABLE_READ

    def transact(self, job: Job[T], patience: float) -> T:
        """Commit a write, or else roll back. Each lock is waited for `patience` seconds."""
        wire = self.wire
        wire.limit = _SLOW_SILENCE if job.slow else deadlines.SILENCE
        # The server gives up on a long statement just before we would give up on the server.
        limits = Statement(_LIMITS, (_milliseconds(patience), _milliseconds(wire.limit * 0.9)))
        if job.writes:
            wire.begin(_BEGIN_WRITING, limits, _FORBID_COMMIT)
        else:
            wire.begin(_BEGIN_READING, limits)
        try:
            outcome = self.run(job)
            if job.writes:
                with self._committing():
                    wire.commit_after(_ALLOW_COMMIT)
            return outcome
        finally:
            wire.let_go()

    @contextmanager
    def _committing(self) -> Iterator[None]:
        was_open = not self.wire.closed
        try:
            yield
        except Exception as error:
            if was_open and self.wire.closed:
                raise CommitCutOff from error
            raise

    def _add(self, insert: Query, row: dict[str, Any]) -> None:
        self.wire.put_off(insert.bound(self._connection, row))

    def _open_savepoint(self) -> None:
        self.wire.put_off(_SAVEPOINT)

    def _undo_savepoint(self) -> None:
        # At once, since others may be waiting for the locks that this frees.
        self.wire.put_off(_UNDO)
        self.wire.ask(_RELEASE)

    def _release_savepoint(self) -> None:
        self.wire.put_off(_RELEASE)


def _milliseconds(seconds: float) -> str:
    return str(max(1, int(seconds * 1000)))  # 0 would mean no limit
