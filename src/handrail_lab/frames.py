"""The tools that a tab's frames have registered, as one catalog in which no name is repeated.

The DevTools protocol reports what the browser itself has registered, so a page cannot dress up
its catalog, and it tells form tools from script tools.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from handrail_lab.devtools import Background, DevTools, DevToolsEvent
from handrail_lab.tools import Tool

_HINTS = ("readOnly", "untrustedContent", "consequential")
_LONGEST_READING = 1.0
# From Chrome 160 a tool does not stringify or spread, and its `window` is called `source`.
OWN_TITLES = """(async () => {
  const tools = await document.modelContext.getTools();
  const own = tools.filter((tool) => (tool.source ?? tool.window) === window);
  return own.map((tool) => [tool.name, tool.title]);
})()"""


@dataclass
class RegisteredTool:
    tool: Tool
    session: DevTools
    frame: str
    # Chromium 156 gives none.
    tool_id: str | None
    needs_submitting: bool

    @property
    def address(self) -> DevToolsEvent:
        """The browser takes one of the two. An id never reaches a later tool of the same name."""
        which = {"toolId": self.tool_id} if self.tool_id else {"toolName": self.tool.name}
        return {"frameId": self.frame, **which}


class FrameTools:
    def __init__(self, changed: Callable[[], None]) -> None:
        # How many documents the top frame has shown.
        self.documents = 0
        self._changed = changed
        self._registered: dict[tuple[str, str], RegisteredTool] = {}
        # (2, 1) is the first frame that was made in the page's second. The top frame has none.
        self._places: dict[str, tuple[int, ...]] = {}
        self._frames_made: Counter[str] = Counter()
        self._origins: dict[str, str] = {}
        # By frame whose titles are being read: whether it has registered more in the meantime.
        self._reading: dict[tuple[DevTools, str], bool] = {}
        self._background = Background()

    @property
    def by_name(self) -> dict[str, RegisteredTool]:
        """The outermost frame keeps a shared name. The others add their place: `find_frame2`."""
        own_names = {name for _, name in self._registered}
        named: dict[str, RegisteredTool] = {}
        for each in sorted(self._registered.values(), key=self._rank):
            name = each.tool.name
            if name in named:
                name += "_frame" + "_".join(map(str, self._places.get(each.frame, ())))
                while name in own_names or name in named:
                    name += "_"
            named[name] = each
        return named

    @property
    def catalog(self) -> list[Tool]:
        return [replace(each.tool, name=name) for name, each in sorted(self.by_name.items())]

    @property
    def is_reading(self) -> bool:
        return bool(self._reading)

    def has_frame(self, frame: str) -> bool:
        return frame in self._places

    def listen(self, session: DevTools) -> None:
        session.on("WebMCP.toolsAdded", partial(self._added, session))
        session.on("WebMCP.toolsRemoved", self._removed)
        session.on("Page.frameAttached", self._attached)
        session.on("Page.frameNavigated", partial(self._navigated, session))
        session.on("Page.frameDetached", partial(self._detached, session))

    def forget(self, session: DevTools, frame: str | None = None) -> None:
        """Only what this session has reported: the frame may live on in another process."""
        gone = [
            key
            for key, each in self._registered.items()
            if each.session is session and frame in (None, each.frame)
        ]
        for key in gone:
            del self._registered[key]
        if gone:
            self._changed()

    def _rank(self, registered: RegisteredTool) -> tuple[int, tuple[int, ...]]:
        place = self._places.get(registered.frame, ())
        return len(place), place

    def _added(self, session: DevTools, event: DevToolsEvent) -> None:
        for found in event["tools"]:
            frame, is_form = found["frameId"], "backendNodeId" in found
            stated = found.get("annotations") or {}
            hints = {f"{hint}Hint": stated[hint] for hint in _HINTS if hint in stated}
            tool = Tool(
                found["name"],
                found["description"],
                found.get("inputSchema"),
                {} if is_form else hints,
                is_form,
                title=found.get("title") or None,
                output_schema=found.get("outputSchema"),
                frame_origin=self._origins.get(frame),
            )
            needs_submitting = is_form and not stated.get("autosubmit")
            self._registered[frame, tool.name] = RegisteredTool(
                tool, session, frame, found.get("toolId"), needs_submitting
            )
            if (session, frame) not in self._reading:
                self._background.start(self._read_titles(session, frame))
            self._reading[session, frame] = True
        self._changed()

    async def _read_titles(self, session: DevTools, frame: str) -> None:
        try:
            while self._reading[session, frame]:
                self._reading[session, frame] = False
                titles = await asyncio.wait_for(_titles(session, frame), _LONGEST_READING)
                self._give_titles(frame, titles)
        finally:
            del self._reading[session, frame]

    def _give_titles(self, frame: str, titles: dict[str, str | None]) -> None:
        news = False
        for name, title in titles.items():
            registered = self._registered.get((frame, name))
            if registered and title and title != registered.tool.title:
                registered.tool = replace(registered.tool, title=title)
                news = True
        if news:
            self._changed()

    def _removed(self, event: DevToolsEvent) -> None:
        for gone in event["tools"]:
            key = gone["frameId"], gone["name"]
            known = self._registered.get(key)
            if known and gone.get("toolId") in (None, known.tool_id):
                del self._registered[key]
        self._changed()

    def _attached(self, event: DevToolsEvent) -> None:
        frame, parent = event["frameId"], event["parentFrameId"]
        # A frame that comes back from another process is announced again.
        if frame not in self._places:
            self._frames_made[parent] += 1
            self._places[frame] = (*self._places.get(parent, ()), self._frames_made[parent])

    def _navigated(self, session: DevTools, event: DevToolsEvent) -> None:
        # The browser announces no removal for the tools of a document that is left.
        frame = event["frame"]
        self._frames_made.pop(frame["id"], None)
        if "parentId" in frame:
            self._origins[frame["id"]] = frame["securityOrigin"]
            self.forget(session, frame["id"])
        else:
            self.documents += 1
            self._registered.clear()
            self._places.clear()
            self._origins.clear()
            self._changed()

    def _detached(self, session: DevTools, event: DevToolsEvent) -> None:
        if event.get("reason") != "swap":
            self._places.pop(event["frameId"], None)
        self.forget(session, event["frameId"])
        self._changed()


async def _titles(session: DevTools, frame: str) -> dict[str, str | None]:
    """The protocol leaves titles out. They are read in a world that the page cannot reach."""
    world = await session.send("Page.createIsolatedWorld", {"frameId": frame, "worldName": "lab"})
    reading = {"expression": OWN_TITLES, "awaitPromise": True, "returnByValue": True}
    read = await session.send(
        "Runtime.evaluate", {**reading, "contextId": world["executionContextId"]}
    )
    return {} if "exceptionDetails" in read else dict(read["result"]["value"])
