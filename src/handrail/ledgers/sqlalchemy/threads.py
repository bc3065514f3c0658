"""Run jobs in threads. Each kind of job has its own, so none uses up what another needs."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sqlalchemy import Connection, Engine

from handrail.core.ports import Job
from handrail.ledgers.guard import guarded
from handrail.ledgers.outages import Outages, is_locked
from handrail.ledgers.sqlalchemy import engines
from handrail.ledgers.sqlalchemy.holding import HeldLedger, driver_of

T = TypeVar("T")

THREADS, SLOW_THREADS = 8, 6  # for reads, and as many for writes
_MOMENT = 0.05  # seconds


class InThreads:
    def __init__(self, engine: Engine, outages: Outages) -> None:
        self._engine = engine
        self._outages = outages
        self._is_sqlite = engine.dialect.name == "sqlite"
        self._threads = {
            (is_slow, writes): ThreadPoolExecutor(SLOW_THREADS if is_slow else THREADS, "handrail")
            for is_slow in (False, True)
            for writes in (False, True)
        }
        self._locked_out_at = 0.0

    def run(self, job: Job[T]) -> "asyncio.Future[T]":
        threads, loop = self._threads[job.slow, job.writes], asyncio.get_running_loop()
        return loop.run_in_executor(threads, self._run, job, time.monotonic())

    def close(self) -> None:
        for threads in self._threads.values():
            threads.shutdown()

    def _run(self, job: Job[T], queued_at: float) -> T:
        self._outages.refuse_if_hopeless(queued_at)
        patience = engines.LOCK_TIMEOUT
        if self._locked_out_at > queued_at:
            # Each job in a long queue would otherwise wait out a time-out of its own.
            patience = max(_MOMENT, queued_at + patience - time.monotonic())
        transact = _on_sqlite if self._is_sqlite else _on_postgresql
        try:
            with self._engine.connect() as db:
                return transact(db, job, patience)
        except Exception as error:
            if is_locked(error):
                self._locked_out_at = time.monotonic()
            self._outages.note(error)
            raise


def _on_sqlite(db: Connection, job: Job[T], patience: float) -> T:
    """Closing the connection rolls back what is not committed."""
    ledger, driver = HeldLedger(db), driver_of(db)
    db.begin()
    with engines.waiting_at_most(db, patience):
        driver.ask("BEGIN IMMEDIATE" if job.writes else "BEGIN")
    driver.ask(f"PRAGMA query_only={not job.writes}")
    try:
        with guarded(driver, writes=job.writes), ledger.holding():
            outcome = ledger.run(job)
    finally:
        driver.ask("PRAGMA query_only=False")
    if job.writes:
        db.connection.commit()
        engines.shrink_wal(db)
    return outcome


def _on_postgresql(db: Connection, job: Job[T], patience: float) -> T:
    from handrail.ledgers.sqlalchemy.postgresql import WireLedger

    ledger = WireLedger(db)
    db.begin()
    try:
        with ledger.holding():
            return ledger.transact(job, patience)
    finally:
        if ledger.wire.closed:
            db.invalidate()  # or its failure to roll back would hide what happened
