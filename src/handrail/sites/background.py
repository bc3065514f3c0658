"""Work that no request asks for. Every worker does it, so each chore must be safe to race."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from typing import NamedTuple

log = logging.getLogger("handrail")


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
        for thread in threads:
            await asyncio.to_thread(thread.join, 15)


def _repeat(chore: Chore, stopping: threading.Event) -> None:
    while not stopping.wait(chore.every):
        try:
            chore.run(stopping)
        except Exception:
            log.exception("A background chore failed, and will be tried again")
