"""One browser tab, seen through the DevTools protocol's WebMCP domain.

The protocol reports what the browser itself has registered, so a page cannot dress up its catalog,
and it tells form tools from script tools and a thrown error from a result.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, CDPSession, Error, Page, Request

from handrail_lab.errors import LabError, first_line
from handrail_lab.tools import Tool, ToolCall

DevToolsEvent = dict[str, Any]

_HINTS = ("readOnly", "untrustedContent", "consequential")
_QUIET = 0.06
_LONGEST_SETTLE = 3.0


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise LabError(f"'{url}' is not a URL: {error}.") from error
    if parts.scheme not in ("http", "https", "file"):
        raise LabError(f"'{url}' is not a URL. Write it in full, as in http://localhost:8000/.")
    return url


class Tab:
    def __init__(self, page: Page, devtools: CDPSession) -> None:
        self.page = page
        self.on_catalog_change: Callable[[], None] = lambda: None
        self._devtools = devtools
        self._tools: dict[tuple[str, str], Tool] = {}
        self._responses: dict[str, DevToolsEvent] = {}
        self._requests: set[Request] = set()
        self._documents = 0
        self._activity = asyncio.Event()
        devtools.on("WebMCP.toolsAdded", self._added)
        devtools.on("WebMCP.toolsRemoved", self._removed)
        devtools.on("WebMCP.toolResponded", self._responded)
        devtools.on("Page.frameNavigated", self._navigated)
        devtools.on("Page.frameDetached", lambda event: self._forget_frame(event["frameId"]))
        page.on("request", lambda request: self._requests.add(request))
        page.on("requestfinished", self._request_ended)
        page.on("requestfailed", self._request_ended)

    @classmethod
    async def open(cls, profile: BrowserContext) -> Self:
        page = await profile.new_page()
        devtools = await profile.new_cdp_session(page)
        tab = cls(page, devtools)
        await devtools.send("Page.enable")
        try:
            await devtools.send("WebMCP.enable")
        except Error as error:
            raise LabError(
                "This browser has no WebMCP. Set HANDRAIL_BROWSER to a current Chromium or Chrome."
            ) from error
        return tab

    @property
    def catalog(self) -> list[Tool]:
        return sorted(self._tools.values(), key=lambda tool: tool.name)

    async def goto(self, url: str) -> None:
        try:
            response = await self.page.goto(checked_url(url))
        except Error as error:
            cause = first_line(error).removeprefix("Page.goto: ").partition(" at ")[0]
            raise LabError(f"Could not open {url}: {cause}") from error
        if response and response.status >= 400:
            raise LabError(f"Could not open {url}: the server answered {response.status}.")
        await self.settle()

    async def settle(self, quiet: float = _QUIET) -> None:
        """Wait until requests and the catalog rest. A page that never rests is not waited for."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_SETTLE):
                while True:
                    self._activity.clear()
                    await asyncio.sleep(quiet)
                    # A round trip through the page brings in every event that it has sent.
                    with suppress(Error):
                        await self._devtools.send("Runtime.evaluate", {"expression": "0"})
                    if not self._requests and not self._activity.is_set():
                        return

    async def wait_for_tools(self, seconds: float, name: str | None = None) -> bool:
        """Give a page that registers late the time to offer this tool, or any."""
        return await self._until(
            lambda: any(name in (None, tool.name) for tool in self._tools.values()), seconds
        )

    async def call(self, name: str, arguments: Any, timeout: float) -> ToolCall:
        """Run a tool. Whatever the page does, the outcome is a `ToolCall`."""
        frame = next((frame for frame, known in self._tools if known == name), None)
        if frame is None:
            offered = ", ".join(tool.name for tool in self.catalog) or "none"
            error = f"The page offers no tool named '{name}'. Its tools: {offered}."
            return ToolCall(name, arguments, error=error, offered=False)
        if not isinstance(arguments, dict):
            return ToolCall(name, arguments, error="The input is not a JSON object.")
        documents = self._documents
        try:
            async with asyncio.timeout(timeout):
                response = await self._invoke(frame, name, arguments)
        except TimeoutError:
            return ToolCall(name, arguments, error=f"The tool gave no result within {timeout:g} s.")
        except Error as error:
            return ToolCall(name, arguments, error=f"The browser refused: {first_line(error)}")
        await self.settle()
        navigated = self._documents != documents
        return ToolCall(name, arguments, _output(response), _error(response), navigated=navigated)

    async def _invoke(self, frame: str, name: str, arguments: dict[str, Any]) -> DevToolsEvent:
        started = await self._devtools.send(
            "WebMCP.invokeTool", {"frameId": frame, "toolName": name, "input": arguments}
        )
        invocation = started["invocationId"]
        try:
            await self._until(lambda: invocation in self._responses, None)
        except asyncio.CancelledError:
            # Abort the tool's signal, so that it does not act after the agent has moved on.
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(self._devtools.send("WebMCP.cancelInvocation", started), 1)
            raise
        return self._responses.pop(invocation)

    async def _until(self, condition: Callable[[], bool], seconds: float | None) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._activity.clear()
                    await self._activity.wait()
        return condition()

    def _added(self, event: DevToolsEvent) -> None:
        for found in event["tools"]:
            is_form = "backendNodeId" in found
            hints = {} if is_form else found.get("annotations", {})
            self._tools[found["frameId"], found["name"]] = Tool(
                found["name"],
                found["description"],
                found.get("inputSchema"),
                {f"{hint}Hint": hints[hint] for hint in _HINTS if hint in hints},
                is_form,
            )
        self._catalog_changed()

    def _removed(self, event: DevToolsEvent) -> None:
        for gone in event["tools"]:
            self._tools.pop((gone["frameId"], gone["name"]), None)
        self._catalog_changed()

    def _navigated(self, event: DevToolsEvent) -> None:
        # The browser announces no removal for the tools of a document that is left.
        if "parentId" not in event["frame"]:
            self._documents += 1
            self._tools.clear()
            self._requests.clear()
        self._forget_frame(event["frame"]["id"])

    def _forget_frame(self, frame: str) -> None:
        self._tools = {key: tool for key, tool in self._tools.items() if key[0] != frame}
        self._catalog_changed()

    def _catalog_changed(self) -> None:
        self._activity.set()
        self.on_catalog_change()

    def _responded(self, event: DevToolsEvent) -> None:
        # A tool that answers and then navigates is reported twice; its own answer is the first.
        self._responses.setdefault(event["invocationId"], event)
        self._activity.set()

    def _request_ended(self, request: Request) -> None:
        self._requests.discard(request)
        self._activity.set()


def _output(response: DevToolsEvent) -> Any:
    """Chromium parses a JSON result, unless its widest letter is one of Latin-1, as in "Café"."""
    output = response.get("output")
    if isinstance(output, str) and "\x80" <= max(output, default="") <= "\xff":
        with suppress(ValueError):
            return json.loads(output)
    return output


def _error(response: DevToolsEvent) -> str | None:
    if response["status"] == "Completed":
        return None
    thrown = response.get("exception")
    if thrown:
        description = str(thrown.get("description", thrown.get("value")))
        return "The tool threw: " + description.partition("\n")[0]
    return str(response.get("errorText") or "The page cancelled the call.")
