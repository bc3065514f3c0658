"""DevTools sessions: a tab's own, and one for each of its frames that runs in another process.

A session that Playwright opens on such a frame comes too late, as the browser then reports none of
the tools that the frames inside it have already registered. So the browser is asked to hold each
new frame until its session listens, and that session's messages travel inside its parent's.
"""

import asyncio
import itertools
import json
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, Protocol

from playwright.async_api import Error

DevToolsEvent = dict[str, Any]

HOLD_NEW_FRAMES = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": False}
_GONE = "The frame has gone."


class DevTools(Protocol):
    def on(self, event: Any, listener: Callable[[DevToolsEvent], None], /) -> None: ...

    async def send(self, method: str, params: DevToolsEvent | None = None) -> DevToolsEvent: ...


class Background:
    """Work that an event starts and nobody awaits. It ends quietly if its frame goes away."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, Any]) -> None:
        async def quietly() -> None:
            with suppress(Error, TimeoutError):
                await work

        task = asyncio.create_task(quietly())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


class FrameSession:
    def __init__(self, parent: DevTools, session_id: str) -> None:
        self._parent = parent
        self._session_id = session_id
        self._closed = False
        self._numbers = itertools.count(1)
        self._replies: dict[int, asyncio.Future[DevToolsEvent]] = {}
        self._listeners: dict[str, Callable[[DevToolsEvent], None]] = {}

    def on(self, event: str, listener: Callable[[DevToolsEvent], None], /) -> None:
        self._listeners[event] = listener

    async def send(self, method: str, params: DevToolsEvent | None = None) -> DevToolsEvent:
        if self._closed:
            raise Error(_GONE)
        number = next(self._numbers)
        message = json.dumps({"id": number, "method": method, "params": params or {}})
        self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            await self._parent.send(
                "Target.sendMessageToTarget", {"sessionId": self._session_id, "message": message}
            )
            reply = await self._replies[number]
        finally:
            del self._replies[number]
        if "error" in reply:
            raise Error(reply["error"]["message"])
        return dict(reply["result"])

    def receive(self, text: str) -> None:
        message = json.loads(text)
        if "id" in message:
            self._answer(message["id"], message)
        elif message["method"] in self._listeners:
            self._listeners[message["method"]](message["params"])

    def close(self) -> None:
        self._closed = True
        for number in self._replies:
            self._answer(number, {"error": {"message": _GONE}})

    def _answer(self, number: int, reply: DevToolsEvent) -> None:
        waiting = self._replies.get(number)
        if waiting and not waiting.done():
            waiting.set_result(reply)


class SessionTree:
    """Opens and closes sessions as frames come and go, at any depth."""

    def __init__(
        self,
        root: DevTools,
        opened: Callable[[DevTools], None],
        closed: Callable[[DevTools], None],
    ) -> None:
        self._opened, self._closed = opened, closed
        self._children: dict[DevTools, dict[str, FrameSession]] = {}
        self._background = Background()
        self._watch(root)

    def __contains__(self, session: DevTools) -> bool:
        return session in self._children

    async def catch_up(self) -> None:
        """A round trip through each process brings in every event that it has sent."""
        await _send_together(
            *(session.send("Runtime.evaluate", {"expression": "0"}) for session in self._children)
        )

    def _close(self, session: FrameSession) -> None:
        session.close()
        for child in self._children.pop(session, {}).values():
            self._close(child)
        self._closed(session)

    def _watch(self, session: DevTools) -> None:
        children = self._children[session] = {}

        def attached(event: DevToolsEvent) -> None:
            child = children[event["sessionId"]] = FrameSession(session, event["sessionId"])
            if event["targetInfo"]["type"] == "iframe":
                self._watch(child)
                self._background.start(_listen_and_release(child))
            else:
                # Workers are held too, and have no tools.
                self._background.start(child.send("Runtime.runIfWaitingForDebugger"))

        def received(event: DevToolsEvent) -> None:
            if event["sessionId"] in children:
                children[event["sessionId"]].receive(event["message"])

        def detached(event: DevToolsEvent) -> None:
            child = children.pop(event["sessionId"], None)
            if child:
                self._close(child)

        session.on("Target.attachedToTarget", attached)
        session.on("Target.receivedMessageFromTarget", received)
        session.on("Target.detachedFromTarget", detached)
        self._opened(session)


async def _listen_and_release(frame: DevTools) -> None:
    # A frame that is held answers nothing, so no command may wait for the one before it.
    await _send_together(
        frame.send("Page.enable"),
        frame.send("WebMCP.enable"),
        frame.send("Target.setAutoAttach", HOLD_NEW_FRAMES),
        frame.send("Runtime.runIfWaitingForDebugger"),
    )


async def _send_together(*commands: Coroutine[Any, Any, DevToolsEvent]) -> None:
    # A frame may go away at any moment.
    await asyncio.gather(*commands, return_exceptions=True)
