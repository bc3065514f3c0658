"""Work that no request asks for. Every worker does it, so each chore must be safe to race."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import NamedTuple

from handrail.ledgers.outages import describe, is_unavailable

log = logging.getLogger("handrail")

_GRACE = 15  # seconds for which shutdown waits for chores under way


class Chore(NamedTuple):
    every: float  # seconds
    run: Callable[[threading.Event], object]  # a long one returns early once the event is set


@asynccontextmanager
async def in_background(chores: Iterable[Chore]) -> AsyncIterator[None]:
    """Each chore has its own thread, so that a silent mail server delays nothing else."""
    stopping = threading.Event()
    threads = [threading.Thread(target=_repeat, args=(c, stopping), daemon=True) for c in chores]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        deadline = time.monotonic() + _GRACE
        for thread in threads:
            await asyncio.to_thread(thread.join, max(0, deadline - time.monotonic()))


def _repeat(chore: Chore, stopping: threading.Event) -> None:
    while not stopping.wait(chore.every):
        try:
            chore.run(stopping)
        except Exception as error:
            log_failure(error)


def log_failure(error: Exception) -> None:
    if is_unavailable(error):
        log.warning("A background chore is waiting for the database: %s", describe(error))
    else:
        log.error("A background chore failed, and will be tried again", exc_info=error)
