"""One browser tab, whose tools are called through the DevTools protocol's WebMCP domain."""

import asyncio
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, Error, Page, Request

from handrail_lab.devtools import HOLD_NEW_FRAMES, DevTools, DevToolsEvent, SessionTree
from handrail_lab.errors import LabError, first_line
from handrail_lab.frames import FrameTools, RegisteredTool
from handrail_lab.tools import PENDING_SUBMISSION, Tool, ToolCall

# How long a page has to submit, by itself, a form that has no `toolautosubmit`.
_SUBMISSION_WAIT = 1.0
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


@contextmanager
def opening(url: str) -> Iterator[None]:
    """Says in a line why the browser could not go there."""
    try:
        yield
    except Error as error:
        cause = first_line(error).removeprefix("Page.goto: ").partition(" at ")[0]
        raise LabError(f"Could not open {url}: {cause}") from error


class Tab:
    def __init__(self, page: Page, devtools: DevTools) -> None:
        self.page = page
        self.on_catalog_change: Callable[[], None] = lambda: None
        self._responses: dict[str, DevToolsEvent] = {}
        self._requests: set[Request] = set()
        self._document = 0
        self._activity = asyncio.Event()
        self._frames = FrameTools(self._catalog_changed)
        self._sessions = SessionTree(devtools, self._session_opened, self._session_closed)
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
        await devtools.send("Target.setAutoAttach", HOLD_NEW_FRAMES)
        return tab

    @property
    def catalog(self) -> list[Tool]:
        return self._frames.catalog

    async def goto(self, url: str) -> None:
        with opening(url):
            response = await self.page.goto(checked_url(url))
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
                    await self._sessions.catch_up()
                    if not (self._requests or self._frames.is_reading or self._activity.is_set()):
                        return

    async def wait_for_tools(self, seconds: float, name: str | None = None) -> bool:
        """Give a page that registers late the time to offer this tool, or any."""
        return await self._until(
            lambda: any(name in (None, known) for known in self._frames.by_name), seconds
        )

    async def call(
        self, name: str, arguments: Any, timeout: float, awaits_person: bool = False
    ) -> ToolCall:
        """Run a tool. Whatever the page does, the outcome is a `ToolCall`.

        A form without `toolautosubmit` is filled in and left for the person to submit. Its result
        is `PENDING_SUBMISSION`, unless `awaits_person` says that they are there to do it now.
        """
        target = self._frames.by_name.get(name)
        if target is None:
            offered = ", ".join(tool.name for tool in self.catalog) or "none"
            error = f"The page offers no tool named '{name}'. Its tools: {offered}."
            return ToolCall(name, arguments, error=error, offered=False)
        if not isinstance(arguments, dict):
            return ToolCall(name, arguments, error="The input is not a JSON object.")
        documents = self._frames.documents
        may_stay_pending = target.needs_submitting and not awaits_person
        patience = min(_SUBMISSION_WAIT, timeout / 2) if may_stay_pending else None
        try:
            async with asyncio.timeout(timeout):
                invocation = await self._invoke(target, arguments, patience)
        except TimeoutError:
            return ToolCall(name, arguments, error=f"The tool gave no result within {timeout:g} s.")
        except Error as error:
            return ToolCall(name, arguments, error=f"The browser refused: {first_line(error)}")
        await self.settle()
        navigated = self._frames.documents != documents
        response = self._responses.pop(invocation, None)
        if response:
            return ToolCall(
                name, arguments, _output(response), _error(response), navigated=navigated
            )
        if may_stay_pending:
            return ToolCall(name, arguments, PENDING_SUBMISSION, navigated=navigated)
        error_text = "The tool's frame went away before it gave a result."
        return ToolCall(name, arguments, error=error_text, navigated=navigated)

    async def _invoke(
        self, target: RegisteredTool, arguments: dict[str, Any], patience: float | None
    ) -> str:
        """Start the tool, and wait until it has answered or no longer can."""
        session, in_iframe = target.session, self._frames.has_frame(target.frame)
        started = await session.send("WebMCP.invokeTool", {**target.address, "input": arguments})
        invocation: str = started["invocationId"]

        def has_ended() -> bool:
            removed = in_iframe and not self._frames.has_frame(target.frame)
            return invocation in self._responses or removed or session not in self._sessions

        try:
            await self._until(has_ended, patience)
        except asyncio.CancelledError:
            # Abort the tool's signal, so that it does not act after the agent has moved on.
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(session.send("WebMCP.cancelInvocation", started), 1)
            raise
        return invocation

    async def _until(self, condition: Callable[[], bool], seconds: float | None) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._activity.clear()
                    await self._activity.wait()
        return condition()

    def _session_opened(self, session: DevTools) -> None:
        self._frames.listen(session)
        session.on("WebMCP.toolResponded", self._responded)

    def _session_closed(self, session: DevTools) -> None:
        self._frames.forget(session)
        self._activity.set()

    def _catalog_changed(self) -> None:
        if self._document != self._frames.documents:
            # The requests of a document that is left are never heard of again.
            self._document = self._frames.documents
            self._requests.clear()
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
