"""A database that Handrail opens itself, and how a transaction runs on it."""

import asyncio
import os
import secrets
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from handrail.core import refusals
from handrail.core.ports import Job
from handrail.ledgers.outages import as_refusal, is_unavailable
from handrail.ledgers.sqlalchemy import tables
from handrail.ledgers.sqlalchemy.engines import (
    LOCK_TIMEOUT,
    POOL_SIZE,
    open_engine,
    parse_location,
    turn_on_wal,
)
from handrail.ledgers.sqlalchemy.ledger import SqlLedger
from handrail.ledgers.sqlalchemy.migrating import LEDGER, Migrations
from handrail.ledgers.sqlalchemy.sqlite_loop import SqliteOnLoop
from handrail.ledgers.writing import held_open

T = TypeVar("T")

_BEGIN = {
    ("sqlite", True): "BEGIN IMMEDIATE",
    ("sqlite", False): "BEGIN",
    ("postgresql", True): "BEGIN ISOLATION LEVEL READ COMMITTED",
    ("postgresql", False): "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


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
            if secret := db.scalar(stored):
                return str(secret)
        with self.transaction() as db:
            new = {"name": "signing", "value": secrets.token_urlsafe(32)}
            db.execute(insert(tables.secrets).on_conflict_do_nothing(), new)
            return str(db.scalar(stored))

    async def run(self, job: Job[T]) -> T:
        try:
            if job.slow or not self._is_sqlite:
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(
                    self._threads, self._run_in_thread, job, time.monotonic()
                )
            if self._on_loop is None:
                self._on_loop = SqliteOnLoop(self.engine)
            return await self._on_loop.write(job) if job.writes else self._on_loop.read(job)
        except Exception as error:
            if (refusal := as_refusal(error)) is error:
                raise
            raise refusal from None

    def _run_in_thread(self, job: Job[T], queued_at: float) -> T:
        # In an outage, each job in a long queue would otherwise wait out a time-out of its own.
        if self._failed_at > queued_at + LOCK_TIMEOUT / 2:
            raise refusals.store_unavailable()
        try:
            with self.transaction(writes=job.writes) as db, held_open(db):
                return job.work(SqlLedger(db))
        except Exception as error:
            if is_unavailable(error):
                self._failed_at = time.monotonic()
            raise
