"""Effects on a Flask site: they have its application context, and no request."""

import asyncio
from contextlib import AbstractContextManager
from typing import TypeVar

from flask import Flask
from flask_sqlalchemy import SQLAlchemy

from handrail.core.call import Call
from handrail.core.ports import Job
from handrail.core.site import Mount
from handrail.core.surroundings import Async
from handrail.hosts.effects.keeping import ThreadDriver
from handrail.ledgers.sqlalchemy.session import transact

T = TypeVar("T")


class FlaskDriver(ThreadDriver):
    def __init__(self, mount: Mount, app: Flask, db: SQLAlchemy) -> None:
        super().__init__(mount)
        self._app = app
        self._db = db

    def run(self, job: Job[T]) -> T:
        # Each context has a session of its own.
        with self._app.app_context():
            return transact(self._db.session(), job)

    def thread_context(self) -> AbstractContextManager[object]:
        return self._app.app_context()

    def reload(self, call: Call) -> None:
        call.db.expire_all()

    def wait(self, work: Async[T], call: Call) -> T:
        return asyncio.run(work())
