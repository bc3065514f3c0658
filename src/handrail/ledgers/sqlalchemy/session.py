"""The ledger in a site's own ORM session, and how a transaction runs there."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection

from handrail.core.errors import SetupError
from handrail.core.ports import Job
from handrail.ledgers.sqlalchemy.ledger import SqlLedger
from handrail.ledgers.writing import START_WRITING, held_open, swallowed_error

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

T = TypeVar("T")


class SessionLedger(SqlLedger):
    """Handlers get the session as `call.db`."""

    def __init__(self, session: "Session") -> None:
        self.db = session

    @property
    def _connection(self) -> Connection:  # type: ignore[override]
        # Never kept: the session sends a SAVEPOINT only when it is next asked for its connection.
        connection: Connection = self.db.connection()
        return connection

    def savepoint(self) -> AbstractContextManager[object]:
        return _savepoint(self.db)

    def lock(self, person: str) -> None:
        self._connection.exec_driver_sql(START_WRITING[self._connection.dialect.name])
        super().lock(person)
        # What was loaded before the lock, such as the user, may have changed while we waited.
        self.db.flush()
        self.db.expire_all()


def transact(session: "Session", job: Job[T]) -> T:
    """Commit a write before returning. Roll back a read, and anything that raises."""
    earlier = session.get_transaction()
    if earlier is not None and earlier.origin.name == "AUTOBEGIN":
        # Loading the user began it, and on SQLite a reader cannot wait to become the writer.
        session.commit()
    try:
        with held_open(session, commit=session.flush):
            begin(session.connection(), writes=job.writes)
            outcome = job.work(SessionLedger(session))
        if job.writes:
            session.commit()
    finally:
        session.rollback()
    return outcome


def begin(db: Connection, *, writes: bool) -> None:
    """Make sure that a real transaction is open, however the site set its engine up."""
    if not db.in_transaction():
        db.begin()
    driver = db.connection.driver_connection
    if db.dialect.name == "sqlite":
        # The driver waits for the first change, so a savepoint before that would commit by itself.
        if driver is not None and not driver.in_transaction:
            db.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
    elif getattr(db.connection.dbapi_connection, "autocommit", False):
        raise SetupError("Handrail needs transactions. Give it a session without AUTOCOMMIT.")


@contextmanager
def _savepoint(session: "Session") -> Iterator[None]:
    try:
        with session.begin_nested() as nested:
            yield
            if not nested.is_active:
                raise swallowed_error()
    except Exception:
        session.expire_all()
        raise
