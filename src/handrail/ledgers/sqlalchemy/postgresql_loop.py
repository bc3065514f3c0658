"""Run short PostgreSQL transactions on the event loop, where threads would fight for the GIL.

Reads and writes have connections of their own, so no read waits for a write.

Nor does a write keep its connection while somebody holds a lock that it needs. After a moment it
is rolled back, and joins a line for that lock. Only the first in each line runs again, and waits at
the server. The rest follow one by one: let go together, they would only block each other anew.
"""

import asyncio
import heapq
import math
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from sqlalchemy import Engine

from handrail.core.ports import Job
from handrail.ledgers.outages import Outages
from handrail.ledgers.sqlalchemy import engines
from handrail.ledgers.sqlalchemy.greenlets import Blocked, OnLoop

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
        self,
        job: Job[T],
        came_at: float,
        patience: float,
        deadline: float = math.inf,
        avoided: Collection[str] = (),
    ) -> T:
        """A lock is waited for `patience` seconds, and never past the deadline."""
        queued_at = time.monotonic()
        await self._enter(came_at)
        connection = None
        try:
            self._outages.refuse_if_hopeless(queued_at)
            connection = self._take() or await asyncio.to_thread(OnLoop, self._engine)
            connection.wire.avoided = avoided
            return await connection.run(job, min(patience, deadline - time.monotonic()))
        except Exception as error:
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


@dataclass
class _LockLine:
    key: str
    front: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0
    is_moving: bool = False
    moved_at: float = -math.inf


class PostgresqlOnLoop:
    def __init__(self, engine: Engine, outages: Outages) -> None:
        self._readers = _Lane(engine, READERS, outages)
        self._writers = _Lane(engine, WRITERS, outages)
        self._waiters = _Lane(engine, WAITERS, outages)
        self._lines: dict[str, _LockLine] = {}

    async def read(self, job: Job[T]) -> T:
        """Only a lock on a whole table stops a read. Its time in the queue counts as waiting."""
        came_at = time.monotonic()
        while True:
            try:
                return await self._readers.run(job, came_at, _MOMENT)
            except Blocked as blocked:
                error = blocked.error
            if time.monotonic() > came_at + engines.LOCK_TIMEOUT:
                raise error
            await asyncio.sleep(_TURN)

    async def write(self, job: Job[T]) -> T:
        """It is refused once its line has stood still for the time-out, and not for its length."""
        came_at = time.monotonic()
        try:
            return await self._writers.run(job, came_at, _MOMENT, avoided=self._lines)
        except Blocked as first:
            blocked, deadline = first, time.monotonic() + engines.LOCK_TIMEOUT
        while True:
            async with self._front_of_line(blocked.key) as line:
                deadline = max(deadline, line.moved_at + engines.LOCK_TIMEOUT)
                while blocked.key == line.key:
                    if time.monotonic() >= deadline:
                        raise blocked.error
                    try:
                        return await self._lead(line, job, came_at, deadline)
                    except Blocked as again:
                        blocked = again

    def close(self) -> None:
        for lane in (self._readers, self._writers, self._waiters):
            lane.close()

    async def _lead(self, line: _LockLine, job: Job[T], came_at: float, deadline: float) -> T:
        """One try. A line that moves stays clear of the connections where stuck ones take turns."""
        was_moving, line.is_moving = line.is_moving, False
        if was_moving:
            outcome = await self._writers.run(job, came_at, _MOMENT)
        else:
            outcome = await self._waiters.run(job, time.monotonic(), _TURN, deadline)
        line.is_moving, line.moved_at = True, time.monotonic()
        return outcome

    @asynccontextmanager
    async def _front_of_line(self, key: str) -> AsyncIterator[_LockLine]:
        line = self._lines.setdefault(key, _LockLine(key))
        line.length += 1
        try:
            async with line.front:
                yield line
        finally:
            line.length -= 1
            if not line.length:
                del self._lines[key]
