"""Effects on a FastAPI site, in sessions that belong to no request."""

import inspect
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from functools import partial
from typing import Any, TypeVar

from fastapi import FastAPI
from fastapi.concurrency import contextmanager_in_threadpool
from sqlalchemy import Engine
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession, async_session
from sqlalchemy.orm import Session
from sqlalchemy.util import await_only

from handrail.core.call import Call
from handrail.core.ports import Job
from handrail.core.site import Mount
from handrail.core.surroundings import Async
from handrail.hosts.effects.keeping import LoopDriver
from handrail.ledgers.sqlalchemy.session import transact

T = TypeVar("T")


class FastApiDriver(LoopDriver):
    def __init__(self, mount: Mount, engine: Engine | AsyncEngine, db: Callable[..., Any]) -> None:
        super().__init__(mount)
        self.app: FastAPI | None = None
        self._engine = engine
        self._db = db

    def run(self, job: Job[T]) -> T:
        return self.on_loop(self._run(job))

    def reload(self, call: Call) -> None:
        call.db.expire_all()

    def wait(self, work: Async[T], call: Call) -> T:
        """An async function gets the `AsyncSession`, if there is one."""
        plain = call.db
        session = None if plain is None else async_session(plain)
        if session is None:
            return self.on_loop(work())
        call.db = session
        try:
            return await_only(work())
        finally:
            call.db = plain

    async def _run(self, job: Job[T]) -> T:
        async with self._open_session() as session:
            if isinstance(session, AsyncSession):
                return await session.run_sync(transact, job)
            return await self.off_loop(partial(transact, session, job))

    def _open_session(self) -> AbstractAsyncContextManager[Any]:
        """The site's own, with its class and hooks, unless its dependency needs a request."""
        db = self.app.dependency_overrides.get(self._db, self._db) if self.app else self._db
        stands_alone = not inspect.signature(db).parameters
        if stands_alone and inspect.isasyncgenfunction(db):
            return asynccontextmanager(db)()
        if stands_alone and inspect.isgeneratorfunction(db):
            return contextmanager_in_threadpool(contextmanager(db)())
        if isinstance(self._engine, AsyncEngine):
            return AsyncSession(self._engine)
        return contextmanager_in_threadpool(Session(self._engine))
