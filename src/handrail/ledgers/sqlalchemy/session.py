"""The ledger in a site's own ORM session, and how a transaction runs there."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection, Transaction, inspect

from handrail.core.errors import SetupError
from handrail.core.ports import Job
from handrail.ledgers.guard import guarded, held_open, swallowed_error, warning_of_changes
from handrail.ledgers.sqlalchemy.holding import HeldLedger, driver_of
from handrail.ledgers.writing import START_WRITING

if TYPE_CHECKING:
    # The ORM is slow to import, and a Starlette site has no need of it.
    from sqlalchemy.orm import Session

T = TypeVar("T")


class SessionLedger(HeldLedger):
    """Handlers get the session as `call.db`."""

    def __init__(self, session: "Session") -> None:
        self.db = session

    @property
    def _connection(self) -> Connection:  # type: ignore[override]
        # Never kept: the session sends a SAVEPOINT only when it is next asked for its connection.
        connection: Connection = self.db.connection()
        return connection

    @contextmanager
    def holding(self) -> Iterator[None]:
        """The session is held as its connection is, except that `commit()` flushes."""
        session = self.db
        really_begin = session.begin
        with (
            super().holding(),
            held_open(session, commit=session.flush, begin=lambda nested=True: really_begin(True)),
            held_open(session.get_transaction(), commit=session.flush),
        ):
            yield

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Through the session, so that its objects are undone along with their rows."""
        session = self.db
        try:
            with session.begin_nested() as nested, held_open(nested, commit=session.flush):
                beneath = session.connection().get_nested_transaction()
                try:
                    yield
                finally:
                    # The session would not notice, and would undo nothing.
                    if nested.is_active and not beneath.is_active:
                        raise RuntimeError("A handler must not end Handrail's transaction.")
                if not nested.is_active:
                    raise swallowed_error()
        except Exception:
            session.expire_all()
            raise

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
        outcome = _run_guarded(session, job)
        if job.writes:
            session.commit()
    finally:
        session.rollback()
    return outcome


def load_expired(session: "Session") -> None:
    """The lock expires the user and all else that was loaded, and async code cannot load lazily."""
    for instance in list(session.identity_map.values()):
        state = inspect(instance)
        if state.expired:
            session.get(type(instance), state.identity)


def _run_guarded(session: "Session", job: Job[T]) -> T:
    db, ledger = session.connection(), SessionLedger(session)
    begin(db, writes=job.writes)
    driver = driver_of(db)
    with ExitStack() as stack:
        stack.callback(_roll_back_if_forgotten, db, db.get_transaction())
        stack.enter_context(guarded(driver, writes=job.writes))
        stack.enter_context(ledger.holding())
        if not job.writes:
            stack.enter_context(warning_of_changes(driver, lambda: _has_unsent(session)))
        return ledger.run(job)


def _roll_back_if_forgotten(db: Connection, transaction: Transaction | None) -> None:
    """SQLAlchemy believes that it ended a transaction which was held open, so it never will."""
    if db.get_transaction() is not transaction and not db.invalidated:
        db.connection.rollback()


def _has_unsent(session: "Session") -> bool:
    return bool(session.new or session.deleted) or any(map(session.is_modified, session.dirty))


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
