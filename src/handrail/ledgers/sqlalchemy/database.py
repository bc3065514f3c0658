"""A database that Handrail opens itself, and how a transaction runs on it."""

import asyncio
import os
import secrets
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from handrail.core import refusals
from handrail.core.ports import Job
from handrail.ledgers.guard import ALLOW_COMMIT, FORBID_COMMIT, guarded
from handrail.ledgers.outages import as_refusal, is_unavailable
from handrail.ledgers.sqlalchemy import tables
from handrail.ledgers.sqlalchemy.engines import (
    LOCK_TIMEOUT,
    POOL_SIZE,
    open_engine,
    parse_location,
    turn_on_wal,
)
from handrail.ledgers.sqlalchemy.holding import HeldLedger, driver_of
from handrail.ledgers.sqlalchemy.migrating import LEDGER, Migrations
from handrail.ledgers.sqlalchemy.sqlite_loop import SqliteOnLoop

T = TypeVar("T")

_BEGIN = {
    ("sqlite", True): "BEGIN IMMEDIATE",
    ("sqlite", False): "BEGIN",
    ("postgresql", True): "BEGIN ISOLATION LEVEL READ COMMITTED",
    ("postgresql", False): "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}
# The same two levels, as psycopg's IsolationLevel numbers them.
_READ_COMMITTED, _REPEATABLE_READ = 2, 3


class Database:
    """`location` is a SQLite file's path or a PostgreSQL URL."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.engine = open_engine(parse_location(os.fspath(location)))
        self._is_sqlite = self.engine.dialect.name == "sqlite"
        self._threads = ThreadPoolExecutor(POOL_SIZE, "handrail-db")
        self._on_loop: SqliteOnLoop | None = None
        self._failed_at = 0.0

    def migrate(self, *site_migrations: Migrations) -> None:
        """Create or upgrade the ledger's tables and the site's, in one transaction."""
        if self._is_sqlite:
            turn_on_wal(self.engine)
        every = (LEDGER, *site_migrations)
        with self.transaction(writes=False) as db:
            if all(migrations.is_applied(db) for migrations in every):
                return
        with self.transaction() as db:
            for migrations in every:
                migrations.apply(db)

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[Connection]:
        """For commands and background work. It commits unless the block raises."""
        with self.engine.connect() as db:
            db.exec_driver_sql(_BEGIN[db.dialect.name, writes])
            yield db
            if writes:
                db.commit()

    def close(self) -> None:
        self._threads.shutdown()
        if self._on_loop is not None:
            self._on_loop.close()
        self.engine.dispose()

    def signing_secret(self) -> str:
        """The signing secret, made on first use."""
        stored = select(tables.secrets.c.value).filter_by(name="signing")
        with self.transaction(writes=False) as db:
            secret = db.scalar(stored)
        if secret:
            return str(secret)
        with self.transaction() as db:
            new = {"name": "signing", "value": secrets.token_urlsafe(32)}
            db.execute(insert(tables.secrets).on_conflict_do_nothing(), new)
            return str(db.scalar(stored))

    async def run(self, job: Job[T]) -> T:
        """Commit a write before returning. A read cannot write, and an outage is a refusal."""
        try:
            if job.slow or not self._is_sqlite:
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(
                    self._threads, self._run_in_thread, job, time.monotonic()
                )
            if self._on_loop is None:
                self._on_loop = SqliteOnLoop(self.engine)
            if job.writes:
                return await self._on_loop.write(job)
            return self._on_loop.read(job)
        except Exception as error:
            if is_unavailable(error):
                raise as_refusal(error) from None
            raise

    def _run_in_thread(self, job: Job[T], queued_at: float) -> T:
        # In an outage, each job in a long queue would otherwise wait out a time-out of its own.
        if self._failed_at > queued_at + LOCK_TIMEOUT / 2:
            raise refusals.store_unavailable()
        transaction = _on_sqlite if self._is_sqlite else _on_postgresql
        try:
            with self.engine.connect() as db:
                ledger = HeldLedger(db)
                db.begin()
                with transaction(db, writes=job.writes), ledger.holding():
                    return ledger.run(job)
        except Exception as error:
            if is_unavailable(error):
                self._failed_at = time.monotonic()
            raise


@contextmanager
def _on_sqlite(db: Connection, *, writes: bool) -> Iterator[None]:
    """A job's guarded transaction. Closing the connection rolls back what is not committed."""
    driver = driver_of(db)
    driver.ask(_BEGIN["sqlite", writes])
    driver.ask(f"PRAGMA query_only={not writes}")
    try:
        with guarded(driver, writes=writes):
            yield
    finally:
        driver.ask("PRAGMA query_only=False")
    if writes:
        db.connection.commit()


@contextmanager
def _on_postgresql(db: Connection, *, writes: bool) -> Iterator[None]:
    """The same, with the guard's statements sent along with others to save their round trips.

    The driver begins this transaction, and read-only. So if a handler's SQL does end it, what
    follows lands in another that cannot write, and not in autocommit.
    """
    driver: Any = db.connection.driver_connection
    driver.autocommit = False  # until the pool next hands it out
    driver.read_only = True
    driver.isolation_level = _READ_COMMITTED if writes else _REPEATABLE_READ
    if writes:
        driver.execute(f"SET TRANSACTION READ WRITE; {FORBID_COMMIT}")
    yield
    if writes:
        driver.execute(f"{ALLOW_COMMIT}; COMMIT")
