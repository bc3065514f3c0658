"""Let code that begins and commits as it goes run inside a transaction that is ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlalchemy import Connection, Transaction

from handrail.core.ports import Job
from handrail.ledgers.guard import Driver, held_open, refuse_rollback
from handrail.ledgers.outages import is_unavailable
from handrail.ledgers.sqlalchemy.ledger import SqlLedger

T = TypeVar("T")


class HeldLedger(SqlLedger):
    """The ledger on a connection that handlers use too. Within `holding()` they cannot end it."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._wants_rollback = False

    @contextmanager
    def holding(self) -> Iterator[None]:
        """`begin()` makes a savepoint, `commit()` does nothing, `rollback()` and `close()` raise.

        SQLAlchemy's other ways to end a transaction all reach the pool's connection. A rollback
        there is only noted: it is mostly an ORM's answer to an error that raising would hide.
        """
        db = self._connection

        def begin() -> Transaction:
            return db.begin_nested() if db.in_transaction() else Connection.begin(db)

        def note_rollback() -> None:
            self._wants_rollback = True

        with held_open(db, begin=begin), held_open(db.connection, rollback=note_rollback):
            yield

    def run(self, job: Job[T]) -> T:
        """Do the job's work. A write that asked for a rollback, and got none, fails."""
        self._wants_rollback = False
        outcome = job.work(self)
        if job.writes and self._wants_rollback:
            refuse_rollback()
        return outcome

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        wanted_before = self._wants_rollback
        self._open_savepoint()
        try:
            yield
        except Exception as error:
            try:
                self._undo_savepoint()
            except Exception as lost:
                # The transaction is gone, so not even a refusal may be answered.
                if is_unavailable(error):
                    raise error from None
                raise lost from error
            # Whatever asked for a rollback inside the block has now had it.
            self._wants_rollback = wanted_before
            raise
        self._release_savepoint()

    def _open_savepoint(self) -> None:
        self._connection.connection.cursor().execute("SAVEPOINT handrail")

    def _undo_savepoint(self) -> None:
        self._connection.connection.cursor().execute("ROLLBACK TO handrail")
        self._release_savepoint()

    def _release_savepoint(self) -> None:
        self._connection.connection.cursor().execute("RELEASE handrail")


def driver_of(db: Connection) -> Driver:
    driver: Any = db.connection.driver_connection
    adapter: Any = db.connection.dbapi_connection

    def set_authorizer(authorizer: object) -> None:
        if db.dialect.is_async:
            # aiosqlite's own method is this call, but only since its release 0.22.
            in_its_thread, connection = driver._execute, driver._conn  # noqa: SLF001
            adapter.run_async(lambda _: in_its_thread(connection.set_authorizer, authorizer))
        else:
            driver.set_authorizer(authorizer)

    return Driver(db.dialect.name, adapter.cursor, set_authorizer)
