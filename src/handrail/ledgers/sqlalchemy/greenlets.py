"""A PostgreSQL connection whose job hands over to the event loop whenever it waits.

The job runs in a greenlet, and so needs no `await`. The greenlet never touches the loop: while it
runs, the part of the stack where libuv keeps its events may have been moved aside.
"""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import partial
from typing import Any, NamedTuple, TypeVar

from greenlet import GreenletExit, getcurrent, greenlet  # type: ignore[import-untyped]
from sqlalchemy import Connection, Engine

from handrail.core.ports import Job
from handrail.ledgers.outages import is_locked
from handrail.ledgers.sqlalchemy.deadlines import READ, TICK, WRITE, Silent, block
from handrail.ledgers.sqlalchemy.postgresql import WireLedger

T = TypeVar("T")


class Blocked(BaseException):
    """The job met a lock, and is to run again. No `except Exception` may take that for a fault."""

    def __init__(self, key: str, error: Exception) -> None:
        self.key = key  # the same for jobs that wait for the same lock
        self.error = error


class _ImpatientLedger(WireLedger):
    @contextmanager
    def savepoint(self) -> Iterator[None]:
        with super().savepoint():
            try:
                yield
            except Exception as error:
                self.raise_if_blocked(error)
                raise

    def raise_if_blocked(self, error: Exception) -> None:
        if is_locked(error):
            # The wire knows only a `Query`. SQLAlchemy's own error names any other statement.
            other = (getattr(error, "statement", ""), getattr(error, "params", ()))
            raise Blocked(self.wire.blocked_on or repr(other), error) from None


class _Ended(NamedTuple):
    outcome: Any
    error: BaseException | None


class OnLoop:
    """It is kept out of the pool, and held once and for good, so a job pays for neither."""

    def __init__(self, engine: Engine) -> None:
        self._db = engine.connect()
        self._ledger = _ImpatientLedger(self._db)
        self._holding = ExitStack()
        self._holding.enter_context(self._ledger.holding())
        self.wire = self._ledger.wire
        self.wire.pause = _hand_over
        # libpq closes a lost socket unasked, and the loop must never be left watching a closed one.
        self._socket = os.dup(self.wire.pgconn.socket)
        self._worker: greenlet | None = None

    async def run(self, job: Job[T], patience: float) -> T:
        if not self._worker or self._worker.parent is not getcurrent():
            self._worker = greenlet(_work)
        loop, socket, worker = asyncio.get_running_loop(), self._socket, self._worker
        answer: asyncio.Future[_Ended] = loop.create_future()
        is_working, is_writing = True, False
        timer: asyncio.TimerHandle

        def resume(given: object) -> None:
            nonlocal is_working, is_writing
            if is_writing:
                loop.remove_writer(socket)
            state = worker.switch(given)
            is_working = not isinstance(state, _Ended)
            is_writing = is_working and bool(state & WRITE)
            if is_writing:
                loop.add_writer(socket, resume, WRITE)
            elif not is_working:
                timer.cancel()
                loop.remove_reader(socket)
                if not answer.cancelled():
                    answer.set_result(state)

        def tick() -> None:
            nonlocal timer
            timer = loop.call_later(TICK, tick)
            # The answer may have come while something else kept the loop busy.
            resume(block(socket, READ, seconds=0))

        timer = loop.call_later(TICK, tick)
        loop.add_reader(socket, resume, READ)
        # The greenlet's own context would carry one visitor's variables into the next one's job.
        resume(partial(copy_context().run, self._transact, job, patience))
        try:
            outcome, error = await answer
        finally:
            while is_working:
                resume(Silent("the request was given up"))
        if error:
            raise error
        return outcome  # type: ignore[no-any-return]

    def close(self) -> None:
        self._worker = None
        os.close(self._socket)
        self._holding.close()
        self._db.invalidate()
        self._db.close()

    def _transact(self, job: Job[T], patience: float) -> T:
        db = self._db
        if db.get_nested_transaction() or not db.in_transaction():
            # SQLAlchemy's picture of the transaction, as an earlier handler left it. Neither
            # call reaches the server.
            Connection.rollback(db)
            Connection.begin(db)
        try:
            return self._ledger.transact(job, patience)
        except Exception as error:
            self._ledger.raise_if_blocked(error)
            raise


def _work(task: Callable[[], object]) -> None:
    """One greenlet does job after job, since a new one has to map memory for its frames."""
    while True:
        task = getcurrent().parent.switch(_ending_of(task))


def _ending_of(task: Callable[[], object]) -> _Ended:
    try:
        return _Ended(task(), None)
    except GreenletExit:
        raise
    except BaseException as error:
        return _Ended(None, error)


def _hand_over(_: int, wanted: int) -> int:
    ready: int | Silent = getcurrent().parent.switch(wanted)
    if isinstance(ready, Silent):
        raise ready
    return ready
