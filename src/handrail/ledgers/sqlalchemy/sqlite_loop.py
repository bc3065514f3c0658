"""Run short SQLite transactions on the event loop, where threads would only fight for the GIL.

Reads run at once. Writes that arrive together share one transaction, a savepoint each, and so one
sync to disk. None is answered before that commit, which is the only step given to a thread.
"""

import asyncio
import random
import sqlite3
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Any, Literal, NamedTuple, TypeVar, cast

from sqlalchemy import Connection, Engine

from handrail.core.ports import Job
from handrail.ledgers.guard import forbid_ending
from handrail.ledgers.sqlalchemy.engines import LOCK_TIMEOUT
from handrail.ledgers.sqlalchemy.holding import HeldLedger

T = TypeVar("T")

_MAX_BATCH = 64


class _Waiting(NamedTuple):
    job: Job[Any]
    answer: "asyncio.Future[Any]"
    deadline: float


class _Dedicated:
    """A connection kept out of the pool. It is guarded once and for good, so a job pays nothing."""

    def __init__(self, engine: Engine, *pragmas: str) -> None:
        self._db = engine.connect()
        self._is_ending = False
        self.ledger = HeldLedger(self._db)
        self._holding = ExitStack()
        self._holding.enter_context(self.ledger.holding())
        self.driver = cast(sqlite3.Connection, self._db.connection.driver_connection)
        for pragma in pragmas:
            self.driver.execute(f"PRAGMA {pragma}")
        self.driver.set_authorizer(self._authorize)

    def run(self, job: Job[T]) -> T:
        db = self._db
        if db.get_nested_transaction() or not db.in_transaction():
            # SQLAlchemy's picture of the transaction, as an earlier handler left it. Neither
            # call reaches SQLite.
            Connection.rollback(db)
            Connection.begin(db)
        return self.ledger.run(job)

    def end(self, how: Literal["COMMIT", "ROLLBACK"]) -> None:
        self._is_ending = True
        try:
            # The driver keeps an allowed statement by its text, so ours must not be a handler's.
            self.driver.execute(f"{how} -- by Handrail")
        finally:
            self._is_ending = False

    def roll_back(self) -> None:
        if self.driver.in_transaction:
            self.end("ROLLBACK")

    def close(self) -> None:
        self._holding.close()
        self._db.invalidate()
        self._db.close()

    def _authorize(self, action: int, statement: str | None, *_: object) -> int:
        return sqlite3.SQLITE_OK if self._is_ending else forbid_ending(action, statement)


class SqliteOnLoop:
    def __init__(self, engine: Engine) -> None:
        self._reader = _Dedicated(engine, "query_only=ON", "busy_timeout=100")
        self._writer = _Dedicated(engine, "busy_timeout=0")
        self._committer = ThreadPoolExecutor(1, "handrail-commit")
        self._queue: deque[_Waiting] = deque()
        self._draining: asyncio.Task[None] | None = None

    def read(self, job: Job[T]) -> T:
        self._reader.driver.execute("BEGIN")
        try:
            return self._reader.run(job)
        finally:
            self._reader.roll_back()

    def write(self, job: Job[T]) -> "asyncio.Future[T]":
        loop = asyncio.get_running_loop()
        waiting = _Waiting(job, loop.create_future(), time.monotonic() + LOCK_TIMEOUT)
        self._queue.append(waiting)
        if self._draining is None or self._draining.done():
            self._draining = loop.create_task(self._drain())
        return waiting.answer

    def close(self) -> None:
        self._committer.shutdown()
        self._reader.close()
        self._writer.close()

    async def _drain(self) -> None:
        while self._queue:
            try:
                self._writer.driver.execute("BEGIN IMMEDIATE")
            except sqlite3.Error as error:
                await self._wait_for_lock(error)
                continue
            size = min(len(self._queue), _MAX_BATCH)
            batch = [self._queue.popleft() for _ in range(size)]
            outcomes = await self._run(batch)
            for waiting, outcome in zip(batch, outcomes, strict=True):
                _answer(waiting, outcome)

    async def _wait_for_lock(self, error: sqlite3.Error) -> None:
        """Another process is writing. SQLite's own wait would stop the loop, and with it reads."""
        busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
        while self._queue:
            if busy and time.monotonic() <= self._queue[0].deadline:
                break
            _answer(self._queue.popleft(), error)
        await asyncio.sleep(random.uniform(0.001, 0.004))

    async def _run(self, batch: list[_Waiting]) -> list[object]:
        """Each job's result or error. If the commit fails, that is the answer to them all."""
        loop = asyncio.get_running_loop()
        try:
            outcomes = [self._attempt(waiting.job) for waiting in batch]
            await loop.run_in_executor(self._committer, self._writer.end, "COMMIT")
        except Exception as error:
            with suppress(sqlite3.Error):
                self._writer.roll_back()
            return [error] * len(batch)
        return outcomes

    def _attempt(self, job: Job[Any]) -> object:
        """A job that fails undoes its own work and nobody else's."""
        try:
            with self._writer.ledger.savepoint():
                return self._writer.run(job)
        except Exception as error:
            if not self._writer.driver.in_transaction:
                raise  # SQLite rolled back the others' work too
            return error


def _answer(waiting: _Waiting, outcome: object) -> None:
    if waiting.answer.cancelled():
        return
    if isinstance(outcome, Exception):
        waiting.answer.set_exception(outcome)
    else:
        waiting.answer.set_result(outcome)
