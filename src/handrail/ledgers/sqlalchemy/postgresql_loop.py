"""Run short PostgreSQL transactions on the event loop, where threads would fight for the GIL.

Reads and writes have connections of their own, so no read waits for a write.

Nor does a write keep its connection while somebody holds a lock that it needs. After a moment it
is rolled back, and joins a line for that lock. Only the first in each line waits at the server;
once it is through, the rest run again in the order in which they came.
"""

import asyncio
import heapq
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from sqlalchemy import Engine

from handrail.core.ports import Job
from handrail.ledgers.outages import Outages, is_locked
from handrail.ledgers.sqlalchemy import engines
from handrail.ledgers.sqlalchemy.greenlets import OnLoop

T = TypeVar("T")

READERS, WRITERS, WAITERS = 4, 6, 2  # connections

# Seconds for which a lock is waited for: by any write, and by the first in a line before it lets
# another line have the connection.
_MOMENT = 0.05
_TURN = 0.5


class _Lane:
    """So many connections, opened as they are needed and given to whoever came first."""

    def __init__(self, engine: Engine, size: int, outages: Outages) -> None:
        self._engine = engine
        self._outages = outages
        self._free = size
        self._idle: list[OnLoop] = []
        self._queue: list[tuple[float, int, asyncio.Future[None]]] = []

    async def run(
        self, job: Job[T], came_at: float, patience: float, avoided: Callable[[], set[str]] = set
    ) -> T:
        queued_at = time.monotonic()
        await self._enter(came_at)
        connection = None
        try:
            self._outages.refuse_if_hopeless(queued_at)
            connection = self._take() or await asyncio.to_thread(OnLoop, self._engine)
            connection.wire.avoided = avoided()
            return await connection.run(job, patience)
        except Exception as error:
            if connection and is_locked(error):
                raise _Blocked(connection.wire.blocked_on or _key_of(error), error) from None
            self._outages.note(error)
            raise
        finally:
            self._leave()
            if connection and connection.wire.closed:
                connection.close()
            elif connection:
                self._idle.insert(0, connection)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _take(self) -> OnLoop | None:
        while self._idle:
            connection = self._idle.pop()
            if connection.wire.is_alive():
                return connection
            connection.close()
        return None

    async def _enter(self, came_at: float) -> None:
        if self._free:
            self._free -= 1
            return
        admitted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._queue, (came_at, id(admitted), admitted))
        try:
            await admitted
        except asyncio.CancelledError:
            if not admitted.cancelled():
                self._leave()
            raise

    def _leave(self) -> None:
        while self._queue:
            *_, admitted = heapq.heappop(self._queue)
            if not admitted.cancelled():
                admitted.set_result(None)
                return
        self._free += 1


class _Blocked(Exception):
    def __init__(self, key: str, error: Exception) -> None:
        self.key = key
        self.error = error


def _key_of(error: Exception) -> str:
    """For a statement that went through SQLAlchemy, and not `Query`."""
    return repr((getattr(error, "statement", ""), getattr(error, "params", ())))


@dataclass
class _Line:
    front: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


class PostgresqlOnLoop:
    def __init__(self, engine: Engine, outages: Outages) -> None:
        self._readers = _Lane(engine, READERS, outages)
        self._writers = _Lane(engine, WRITERS, outages)
        self._waiters = _Lane(engine, WAITERS, outages)
        self._lines: dict[str, _Line] = {}

    async def read(self, job: Job[T]) -> T:
        """Only a lock on a whole table stops a read. Its time in the queue counts as waiting."""
        came_at = time.monotonic()
        while True:
            try:
                return await self._readers.run(job, came_at, _MOMENT)
            except _Blocked as blocked:
                if time.monotonic() > came_at + engines.LOCK_TIMEOUT:
                    raise blocked.error from None
            await asyncio.sleep(_TURN)

    async def write(self, job: Job[T]) -> T:
        came_at, deadline = time.monotonic(), 0.0
        while True:
            try:
                return await self._writers.run(job, came_at, _MOMENT, lambda: set(self._lines))
            except _Blocked as error:
                blocked = error
            deadline = deadline or time.monotonic() + engines.LOCK_TIMEOUT
            done = await self._wait_in_line(job, blocked, deadline)
            if done:
                return done[0]

    def close(self) -> None:
        for lane in (self._readers, self._writers, self._waiters):
            lane.close()

    async def _wait_in_line(
        self, job: Job[T], blocked: _Blocked, deadline: float
    ) -> tuple[T] | None:
        """Gives the job's outcome, or None if the lock has gone and the job has yet to run."""
        key = blocked.key
        line = self._lines.setdefault(key, _Line())
        line.length += 1
        is_through = False
        try:
            async with line.front:
                while self._lines.get(key) is line:
                    now = time.monotonic()
                    if now >= deadline:
                        raise blocked.error
                    try:
                        outcome = await self._waiters.run(job, now, min(_TURN, deadline - now))
                    except _Blocked as again:
                        if again.key == key:
                            continue
                        is_through = True
                        return None
                    is_through = True
                    return (outcome,)
                return None
        finally:
            line.length -= 1
            if (is_through or not line.length) and self._lines.get(key) is line:
                del self._lines[key]
