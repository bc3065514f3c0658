"""The ledger in a site's own ORM session, and how a transaction runs there."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection, Transaction, bindparam, func, inspect, select
from sqlalchemy.dialects.postgresql import insert

from handrail.core import refusals
from handrail.core.errors import SetupError
from handrail.core.ports import Job, Receipt
from handrail.ledgers.guard import guarded, held_open, swallowed_error, warning_of_changes
from handrail.ledgers.outages import is_out_of_date
from handrail.ledgers.sqlalchemy.engines import WHO_ANSWERS, is_pooled
from handrail.ledgers.sqlalchemy.holding import HeldLedger, driver_of
from handrail.ledgers.sqlalchemy.hooks import CommitHooks
from handrail.ledgers.sqlalchemy.query import Query
from handrail.ledgers.sqlalchemy.tables import receipts
from handrail.ledgers.writing import (
    SEES_EVERY_COMMIT,
    START_WRITING,
    TURN_RECEIPT,
    Overtaken,
    until_current,
)

if TYPE_CHECKING:
    # The ORM is slow to import, and a Starlette site has no need of it.
    from sqlalchemy.orm import Session

T = TypeVar("T")

_SEEN = "handrail_looked_for_pooler"
_LOCK = Query(
    select(
        func.current_setting("transaction_isolation"),
        func.pg_advisory_xact_lock(func.hashtextextended(bindparam("name"), 0)),
    )
)
_TAKE_TURN = Query(
    insert(receipts).on_conflict_do_update(
        index_elements=["person", "id"], set_={"created_at": insert(receipts).excluded.created_at}
    )
)


class SessionLedger(HeldLedger):
    """Handlers get the session as `call.db`."""

    def __init__(self, session: "Session") -> None:
        self.db = session

    @property
    def _connection(self) -> Connection:  # type: ignore[override]
        # Never kept: the session sends a SAVEPOINT only when it is next asked for its connection.
        connection: Connection = self.db.connection()
        return connection

    @cached_property
    def _hooks(self) -> CommitHooks:
        return CommitHooks(self.db)

    def transact(self, job: Job[T]) -> T:
        """Commit a write before returning. Roll back a read, and anything that raises."""
        earlier = self.db.get_transaction()
        with self._hooks.held():
            if earlier is not None and earlier.origin.name != "AUTOBEGIN":
                try:
                    return self._transact(job)
                except Overtaken:
                    # The site's own `with session.begin()` allows no second transaction.
                    raise refusals.store_unavailable() from None
            if earlier is not None:
                # Loading the user began it, and on SQLite a reader cannot wait to be the writer.
                self._announce_earlier_changes()
                self._hooks.commit_quietly(self.db.commit)
            return until_current(lambda: self._transact(job))

    @contextmanager
    def holding(self) -> Iterator[None]:
        """The session is held as its connection is, except that `commit()` flushes."""
        session, commit = self.db, self._hooks.announce
        really_begin = session.begin
        with (
            super().holding(),
            held_open(session, commit=commit, begin=lambda nested=True: really_begin(True)),
            held_open(session.get_transaction(), commit=commit),
        ):
            yield

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Through the session, so that its objects are undone along with their rows."""
        session, hooks = self.db, self._hooks
        try:
            with session.begin_nested() as nested:
                beneath = session.connection().get_nested_transaction()
                try:
                    with held_open(nested, commit=hooks.announce):
                        yield
                finally:
                    # The session would not notice, and would undo nothing.
                    if nested.is_active and not beneath.is_active:
                        raise RuntimeError("A handler must not end Handrail's transaction.")
                if not nested.is_active:
                    raise swallowed_error()
                hooks.commit_quietly(nested.commit)
        except Exception:
            session.expire_all()
            raise

    def lock(self, person: str) -> None:
        db = self._connection
        db.exec_driver_sql(START_WRITING[db.dialect.name])
        if db.dialect.name == "postgresql":
            isolation = _LOCK.value(db, name=f"handrail:person:{person}")
            if isolation not in SEES_EVERY_COMMIT:
                self._take_turn(person)
        self._announce_earlier_changes()
        # What was loaded before the lock, such as the user, may have changed while we waited.
        self.db.expire_all()

    def changed(self) -> None:
        if _has_unsent(self.db) or not self._hooks.has_announced:
            self._hooks.announce()

    def _announce_earlier_changes(self) -> None:
        """The site's own, from before the job, such as a note of when the user was last seen."""
        transaction = self.db.get_transaction()
        has_flushed = transaction._new or transaction._dirty or transaction._deleted  # noqa: SLF001
        if has_flushed or _has_unsent(self.db):
            self._hooks.announce()

    def _take_turn(self, person: str) -> None:
        turn = Receipt(person, TURN_RECEIPT, "key", "", "", "", time.time())
        try:
            _TAKE_TURN.run(self._connection, **turn._asdict())
        except Exception as error:
            if is_out_of_date(error):
                raise Overtaken from error
            raise

    def _transact(self, job: Job[T]) -> T:
        try:
            outcome = self._run_guarded(job)
            if job.writes:
                self._hooks.commit_quietly(self.db.commit)
        finally:
            self.db.rollback()
        return outcome

    def _run_guarded(self, job: Job[T]) -> T:
        db = self._connection
        begin(db, writes=job.writes)
        driver = driver_of(db)
        with ExitStack() as stack:
            stack.callback(_roll_back_if_forgotten, db, db.get_transaction())
            stack.enter_context(guarded(driver, writes=job.writes))
            stack.enter_context(self.holding())
            if not job.writes:
                stack.enter_context(warning_of_changes(driver, lambda: _has_unsent(self.db)))
            return self.run(job)


def transact(session: "Session", job: Job[T]) -> T:
    return SessionLedger(session).transact(job)


def load_expired(session: "Session") -> None:
    """The lock expires the user and all else that was loaded, and async code cannot load lazily."""
    for instance in list(session.identity_map.values()):
        state = inspect(instance)
        if state.expired:
            session.get(type(instance), state.identity)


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
    elif getattr(driver, "prepare_threshold", None) is not None and _SEEN not in db.info:
        # psycopg prepares what it runs often, and a pooler would lose that between transactions.
        db.info[_SEEN] = True
        if is_pooled(driver, db.exec_driver_sql(WHO_ANSWERS).scalar_one()):
            driver.prepare_threshold = None  # type: ignore[union-attr]
