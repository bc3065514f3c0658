"""A database that Handrail opens itself, and how a transaction runs on it."""

import os
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from handrail.core.errors import require_extra
from handrail.core.ports import Job
from handrail.ledgers.outages import Outages, as_refusal, is_unavailable
from handrail.ledgers.sqlalchemy import tables
from handrail.ledgers.sqlalchemy.engines import (
    LOCK_TIMEOUT,
    open_engine,
    parse_location,
    shrink_wal,
    turn_on_wal,
)
from handrail.ledgers.sqlalchemy.migrating import LEDGER, Migrations
from handrail.ledgers.sqlalchemy.sqlite_loop import SqliteOnLoop
from handrail.ledgers.sqlalchemy.threads import InThreads

if TYPE_CHECKING:
    from handrail.ledgers.sqlalchemy.postgresql_loop import PostgresqlOnLoop

T = TypeVar("T")

_PATIENCE = f"SET LOCAL lock_timeout = {int(LOCK_TIMEOUT * 1000)}"
_BEGIN = {
    ("sqlite", True): "BEGIN IMMEDIATE",
    ("sqlite", False): "BEGIN",
    ("postgresql", True): f"BEGIN ISOLATION LEVEL READ COMMITTED; {_PATIENCE}",
    ("postgresql", False): f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_PATIENCE}",
}


class Database:
    """`location` is a SQLite file's path or a PostgreSQL URL."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self._closing = threading.Event()
        self.engine = open_engine(parse_location(os.fspath(location)), self._closing.is_set)
        self._is_sqlite = self.engine.dialect.name == "sqlite"
        self._outages = Outages()
        self._threads = InThreads(self.engine, self._outages)
        self._sqlite: SqliteOnLoop | None = None
        self._postgresql: PostgresqlOnLoop | None = None

    def use_loop(self) -> None:
        """On PostgreSQL too, run what is not marked slow on the event loop.

        Such a handler must then wait for nothing but the database, and change nothing else: if it
        meets a lock that stays held, it is rolled back and run again.
        """
        # Windows' event loop cannot watch a socket that is not its own.
        if not (self._is_sqlite or self._postgresql or sys.platform == "win32"):
            require_extra("postgres", "greenlet")
            from handrail.ledgers.sqlalchemy.postgresql_loop import PostgresqlOnLoop

            self._postgresql = PostgresqlOnLoop(self.engine, self._outages)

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
                if self._is_sqlite:
                    shrink_wal(db)

    def close(self) -> None:
        """Jobs under way may finish, unless PostgreSQL keeps them waiting."""
        self._closing.set()
        self._threads.close()
        for on_loop in (self._sqlite, self._postgresql):
            if on_loop is not None:
                on_loop.close()
        self.engine.dispose()
        self._closing.clear()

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
            if job.slow or not (self._is_sqlite or self._postgresql):
                return await self._threads.run(job)
            if self._postgresql:
                return await (self._postgresql.write if job.writes else self._postgresql.read)(job)
            if self._sqlite is None:
                self._sqlite = SqliteOnLoop(self.engine)
            if job.writes:
                return await self._sqlite.write(job)
            return self._sqlite.read(job)
        except Exception as error:
            if is_unavailable(error):
                raise as_refusal(error) from None
            raise
