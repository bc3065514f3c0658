"""A PostgreSQL connection that never waits for good, even for a server that is frozen.

Such a server's kernel still acknowledges every packet, so neither TCP nor the server's own
time-outs would end the wait.
"""

import math
import selectors
import time
from collections.abc import Callable, Generator
from typing import Any, NoReturn, TypeVar

import psycopg
from psycopg.errors import ConnectionTimeout

T = TypeVar("T")

# As psycopg's generators number them, and `selectors` too.
READ, WRITE = 1, 2
Steps = Generator[Any, Any, T]

# In seconds.
SILENCE = 7.0  # longer than a wait for a lock, and shorter than a server's grace at shutdown
TICK = 0.5
_CHECK_EVERY = 4.0
_CHECK_TAKES = 3
_CHECK_TAKES_BEHIND_POOLER = 20  # which may have no connection to spare for a while

_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class Silent(psycopg.OperationalError):
    """The server did not answer in time, and the connection has been closed."""


def block(socket: int, wanted: int, seconds: float = TICK) -> int:
    """Wait for at most so long, and say what the socket is ready for."""
    with _Selector() as selector:
        selector.register(socket, wanted)
        return sum(ready for _, ready in selector.select(seconds))


class Watched(psycopg.Connection[Any]):
    """Each wait ends after `limit` seconds. Under a long limit it ends once the server is mute."""

    limit = SILENCE
    is_pooled = False
    pause: Callable[[int, int], int] = staticmethod(block)
    connect_again: Callable[..., "Watched"]
    is_abandoned: Callable[[], bool] = staticmethod(bool)

    def wait(self, gen: Steps[T], *args: Any, **timing: Any) -> T:
        if args or timing:
            # Only a wait for notifications has these, and silence is no fault there.
            return super().wait(gen, *args, **timing)
        return self.drive(gen)

    def drive(self, steps: Steps[T]) -> T:
        try:
            wanted = next(steps)
            while True:
                wanted = steps.send(self._until_ready(wanted))
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]

    def _until_ready(self, wanted: int) -> int:
        began = checked = time.monotonic()
        try:
            while not (ready := self.pause(self.pgconn.socket, wanted)):
                now = time.monotonic()
                if now - began >= self.limit or self.is_abandoned():
                    _give_up()
                if self.limit > SILENCE and now - checked >= _CHECK_EVERY:
                    if not (self._server_answers() or block(self.pgconn.socket, wanted)):
                        _give_up()
                    checked = time.monotonic()
        except BaseException:
            # Its answer could still come, and be taken for the next statement's.
            self.pgconn.finish()
            raise
        return ready

    def _server_answers(self) -> bool:
        """Tells a long query from a frozen server, by asking on another connection."""
        try:
            other = self.connect_again(connect_timeout=_CHECK_TAKES)
            patience = _CHECK_TAKES_BEHIND_POOLER if self.is_pooled else _CHECK_TAKES
            try:
                other.pgconn.send_query(b"SELECT 1")
                ticks = range(math.ceil(patience / TICK))
                waits = (self.is_abandoned() or block(other.pgconn.socket, READ) for _ in ticks)
                return any(waits)
            finally:
                other.close()
        except psycopg.OperationalError as error:
            # To refuse, for want of connections perhaps, is to answer.
            return not isinstance(error, ConnectionTimeout)


def _give_up() -> NoReturn:
    raise Silent("the server does not answer")
