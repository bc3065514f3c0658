"""What keeps a driver looking for due tries: a task under ASGI, and a thread under WSGI."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from contextvars import Context
from typing import Any, TypeVar

from handrail.core.site import Mount
from handrail.hosts.effects.driver import TICK, EffectDriver

T = TypeVar("T")

_GRACE = 5  # seconds for which shutdown waits for tries under way


class LoopDriver(EffectDriver):
    """Async functions run on the application's loop, which its clients and engine belong to."""

    def __init__(self, mount: Mount) -> None:
        super().__init__(mount)
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        """On the loop. Each request calls it too, for an application whose lifespan does not."""
        if not self.is_needed:
            return
        loop = asyncio.get_running_loop()
        if self._task is None or self._task.done() or self._task.get_loop() is not loop:
            self._task = loop.create_task(self._keep_looking(), context=Context())

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self.start()
        try:
            yield
        finally:
            if self._task:
                self._task.cancel()
            deadline = time.monotonic() + _GRACE
            while self.is_busy() and time.monotonic() < deadline:
                await asyncio.sleep(0.02)

    async def off_loop(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.in_thread(work))

    def on_loop(self, pending: Coroutine[Any, Any, T]) -> T:
        """From any thread but the loop's."""
        assert self._task is not None, "the driver was not started"
        return asyncio.run_coroutine_threadsafe(pending, self._task.get_loop()).result()

    async def _keep_looking(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            if self.has_work():
                await self.off_loop(self.start_due)


class ThreadDriver(EffectDriver):
    """It starts with a request, since a server may load the application and then fork."""

    def __init__(self, mount: Mount) -> None:
        super().__init__(mount)
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()
        self._stopping = threading.Event()

    def start(self) -> None:
        if not self.is_needed:
            return
        with self._starting:
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(
                    target=self._keep_looking, name="handrail-effects", daemon=True
                )
                self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join(_GRACE)

    def _keep_looking(self) -> None:
        while not self._stopping.wait(TICK):
            if self.has_work():
                self.in_thread(self.start_due).result()
