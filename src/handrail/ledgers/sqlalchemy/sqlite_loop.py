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
from typing import Any, NamedTuple, TypeVar, cast

from sqlalchemy import Engine

from handrail.core.ports import Job
from handrail.ledgers.sqlalchemy.engines import LOCK_TIMEOUT
from handrail.ledgers.sqlalchemy.ledger import SqlLedger
from handrail.ledgers.writing import held_open

T = TypeVar("T")

_MAX_BATCH = 64


class _Waiting(NamedTuple):
    job: Job[Any]
    answer: "asyncio.Future[Any]"
    deadline: float


class _Held:
    """A connection kept out of the pool, with settings of its own."""

    def __init__(self, engine: Engine, *pragmas: str) -> None:
        self.connection = engine.connect()
        self._held_open = ExitStack()
        self._held_open.enter_context(held_open(self.connection))
        self.ledger = SqlLedger(self.connection)
        self.driver = cast(sqlite3.Connection, self.connection.connection.driver_connection)
        for pragma in pragmas:
            self.driver.execute(f"PRAGMA {pragma}")

    def close(self) -> None:
        self._held_open.close()
        self.connection.invalidate()
        self.connection.close()


class SqliteOnLoop:
    def __init__(self, engine: Engine) -> None:
        self._reader = _Held(engine, "query_only=ON", "busy_timeout=100")
        self._writer = _Held(engine, "busy_timeout=0")
        self._committer = ThreadPoolExecutor(1, "handrail-commit")
        self._queue: deque[_Waiting] = deque()
        self._draining: asyncio.Task[None] | None = None

    def read(self, job: Job[T]) -> T:
        self._reader.driver.execute("BEGIN")
        try:
            return job.work(self._reader.ledger)
        finally:
            self._reader.driver.rollback()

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
            batch = [self._queue.popleft() for _ in range(min(len(self._queue), _MAX_BATCH))]
            for waiting, outcome in zip(batch, await self._run(batch), strict=True):
                _answer(waiting, outcome)

    async def _wait_for_lock(self, error: sqlite3.Error) -> None:
        """Another process is writing. SQLite's own wait would stop the loop, and with it reads."""
        busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
        while self._queue and (not busy or self._queue[0].deadline < time.monotonic()):
            _answer(self._queue.popleft(), error)
        await asyncio.sleep(random.uniform(0.001, 0.004))

    async def _run(self, batch: list[_Waiting]) -> list[object]:
        driver, ledger = self._writer.driver, self._writer.ledger
        outcomes: list[object] = []
        try:
            for waiting in batch:
                try:
                    with ledger.savepoint():
                        outcome = waiting.job.work(ledger)
                except Exception as error:
                    if not driver.in_transaction:
                        raise  # SQLite rolled back the others' work too
                    outcome = error
                outcomes.append(outcome)
            await asyncio.get_running_loop().run_in_executor(self._committer, driver.commit)
        except Exception as error:
            with suppress(sqlite3.Error):
                driver.rollback()
            return [error] * len(batch)
        return outcomes


def _answer(waiting: _Waiting, outcome: object) -> None:
    if waiting.answer.cancelled():
        return
    if isinstance(outcome, Exception):
        waiting.answer.set_exception(outcome)
    else:
        waiting.answer.set_result(outcome)
