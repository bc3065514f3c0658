"""One assistant's request, once it is known who is calling: from a tool's name to its result."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from handrail.core import assisting, refusals
from handrail.core.invalid import InvalidField
from handrail.core.ports import Job, Visitor
from handrail.core.remote import CONTINUATION, KEY, Remote, RemoteTool
from handrail.core.results import Result, failure
from handrail.core.site import Mount
from handrail.core.turns import Turn
from handrail.hosts.serving import Visit
from handrail.hosts.throttle import place_of
from handrail.web.exchange import MAX_KEY

# Runs a job without blocking the event loop.
Run = Callable[[Job[Any]], Awaitable[Any]]
# Says, for as long as it is entered, whether this call may wait for the person.
WaitingRoom = Callable[[], AbstractContextManager[bool]]

# Between looks at a link, in seconds.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 1.0


@dataclass
class Calls:
    mount: Mount
    remote: Remote
    visit: Visit
    visitor: Visitor
    run: Run
    waiting_room: WaitingRoom
    origin: str
    key: str  # the request's Idempotency-Key
    lacks_sign_in: bool = False

    def turn(self) -> Turn:
        turn = Turn(self.mount, self.visitor, "remote")
        turn.surroundings = self.visit
        return turn

    async def call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        result = await self._result_of(self._call, name, arguments)
        self.lacks_sign_in = result.get("reason") == "SIGN_IN_REQUIRED" and not self.visitor.person
        if result["code"] == "SUCCESS":
            self.visit.succeeded()
        return result

    async def resume(self, name: str, continuation: str, *, is_opened: bool) -> Result:
        """After the client was asked to open the link. Its model has not seen the link yet."""

        async def resume(tool: RemoteTool) -> Result:
            result = await self._status(tool, continuation, waits=is_opened)
            if result["data"]["status"] == "pending":
                result = await self.run(
                    assisting.link_again(self.turn(), tool, continuation, self.origin)
                )
            return result

        return await self._result_of(resume, name)

    async def _result_of(
        self, work: Callable[..., Awaitable[Result]], name: str, *more: object
    ) -> Result:
        try:
            if name not in self.remote.tools:
                raise refusals.no_such_tool()
            return await work(self.remote.tools[name], *more)
        except Exception as error:
            return failure(self.visit.failed(self.turn().refusal_for(error) or error))

    async def _call(self, tool: RemoteTool, arguments: Mapping[str, Any]) -> Result:
        values, key = dict(arguments), self.key
        if tool.action.risk != "read":
            key = values.pop(KEY, None) or key
        if not isinstance(key, str) or len(key) > MAX_KEY or not key.isprintable():
            raise InvalidField(KEY, "Use at most 255 characters.")
        continuation = assisting.continuation_in(tool, values)
        if continuation:
            return await self._status(tool, continuation, waits=True)
        if tool.action.risk != "read":
            values.pop(CONTINUATION, None)
        place = place_of(self.visit.address)
        reply = await self.run(assisting.call(self.turn(), tool, values, key, self.origin, place))
        result: Result = reply.result
        return result

    async def _status(self, tool: RemoteTool, continuation: str, *, waits: bool) -> Result:
        """Any process may be the one that the person confirms with, so the database is asked."""
        with self.waiting_room() as may_wait:
            patience = self.mount.settings.wait if waits and may_wait else 0
            deadline, pause = time.monotonic() + patience, _FIRST_PAUSE
            while True:
                result: Result = await self.run(assisting.status(self.turn(), tool, continuation))
                left = deadline - time.monotonic()
                if result["data"]["status"] != "pending" or left <= 0:
                    return result
                await asyncio.sleep(min(pause, left))
                pause = min(pause * 1.5, _LONGEST_PAUSE)
