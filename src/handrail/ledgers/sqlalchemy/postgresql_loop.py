"""Run short PostgreSQL transactions on the event loop, where threads would fight for the GIL.

Reads and writes have connections of their own, so no read waits for a write.

Nor does a write keep its connection while somebody holds a lock that it needs. After a moment it
is rolled back, and joins a line for that lock. Only the first in each line waits at the server;
once it is through, the rest run again in the order in which they came.
"""

import asyncio
import heapq
import math
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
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
        avoided: Iterable[str] = (),
    ) -> T:
        """A lock is waited for `patience` seconds, and never past the deadline."""
        queued_at = time.monotonic()
        await self._enter(came_at)
        connection = None
        try:
            self._outages.refuse_if_hopeless(queued_at)
            connection = self._take() or await asyncio.to_thread(OnLoop, self._engine)
            connection.wire.avoided = set(avoided)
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
class _Line:
    front: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0
    has_moved: bool = False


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
            except Blocked as blocked:
                error = blocked.error
            if time.monotonic() > came_at + engines.LOCK_TIMEOUT:
                raise error
            await asyncio.sleep(_TURN)

    async def write(self, job: Job[T]) -> T:
        """It is refused once a lock has stood still for the time-out, however long a rush lasts."""
        came_at, deadline = time.monotonic(), None
        while True:
            try:
                return await self._writers.run(job, came_at, _MOMENT, avoided=self._lines)
            except Blocked as error:
                blocked = error
            deadline = deadline or time.monotonic() + engines.LOCK_TIMEOUT
            async with self._front_of_line(blocked.key) as line:
                if self._lines.get(blocked.key) is line:
                    with suppress(Blocked):
                        return await self._lead(line, job, blocked, deadline)
            if line.has_moved:
                deadline = None

    def close(self) -> None:
        for lane in (self._readers, self._writers, self._waiters):
            lane.close()

    async def _lead(self, line: _Line, job: Job[T], blocked: Blocked, deadline: float) -> T:
        """Wait at the server. The line breaks up when the job ends, or meets some other lock."""
        while (now := time.monotonic()) < deadline:
            try:
                outcome = await self._waiters.run(job, now, _TURN, deadline)
            except Blocked as again:
                if again.key == blocked.key:
                    continue
                del self._lines[blocked.key]
                raise
            line.has_moved = True
            del self._lines[blocked.key]
            return outcome
        raise blocked.error

    @asynccontextmanager
    async def _front_of_line(self, key: str) -> AsyncIterator[_Line]:
        line = self._lines.setdefault(key, _Line())
        line.length += 1
        try:
            async with line.front:
                yield line
        finally:
            line.length -= 1
            if not line.length and self._lines.get(key) is line:
                del self._lines[key]
