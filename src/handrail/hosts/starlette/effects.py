"""Effects on the Starlette host's own database."""

from typing import TypeVar

from handrail.core.call import Call
from handrail.core.ports import Job
from handrail.core.site import Mount
from handrail.core.surroundings import Async
from handrail.hosts.effects.keeping import LoopDriver
from handrail.ledgers.sqlalchemy import Database

T = TypeVar("T")


class StarletteDriver(LoopDriver):
    def __init__(self, mount: Mount, database: Database) -> None:
        super().__init__(mount)
        self._database = database

    def run(self, job: Job[T]) -> T:
        return self.on_loop(self._database.run(job))

    def wait(self, work: Async[T], call: Call) -> T:
        return self.on_loop(work())
