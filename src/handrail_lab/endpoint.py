"""A remote MCP server, seen as an assistant sees it: through the official client."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

from mcp import Client, types
from mcp.client.oauth import BearerAuth
from mcp.shared.exceptions import MCPError

from handrail_lab.addresses import bearer_token
from handrail_lab.errors import LabError, first_line
from handrail_lab.mcp_shapes import UNTRUSTED
from handrail_lab.observation import parse_body
from handrail_lab.text import as_json
from handrail_lab.tools import Tool, ToolCall

_MOST_PAGES = 100
_LISTING_TIMEOUT = 30

# The SDK logs a traceback for faults that it also raises, and the lab reports those itself.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Endpoint:
    def __init__(self, url: str, client: Client) -> None:
        self.url = url
        self.instructions = client.instructions or ""
        self.catalog: list[Tool] = []
        self.on_catalog_change: Callable[[], None] = lambda: None
        self._client = client

    async def list_tools(self) -> None:
        tools: list[Tool] = []
        cursor = None
        for _ in range(_MOST_PAGES):
            async with asyncio.timeout(_LISTING_TIMEOUT):
                page = await self._client.list_tools(cursor=cursor)
            tools += map(_tool, page.tools)
            cursor = page.next_cursor
            if not cursor:
                self.catalog = sorted(tools, key=lambda tool: tool.name)
                self.on_catalog_change()
                return
        raise LabError(f"its list of tools has not ended after {_MOST_PAGES} pages")

    async def wait_for_tools(self, seconds: float, name: str | None = None) -> bool:
        """Unlike a page, a server has its tools as soon as it answers."""
        return any(name in (None, tool.name) for tool in self.catalog)

    async def call(self, name: str, arguments: Any, timeout: float) -> ToolCall:
        """Run a tool. Whatever the server does, the outcome is a `ToolCall`."""
        if not any(tool.name == name for tool in self.catalog):
            offered = ", ".join(tool.name for tool in self.catalog) or "none"
            error = f"The server offers no tool named '{name}'. Its tools: {offered}."
            return ToolCall(name, arguments, error=error, offered=False)
        if not isinstance(arguments, dict):
            return ToolCall(name, arguments, error="The input is not a JSON object.")
        try:
            async with asyncio.timeout(timeout):
                result = await self._client.call_tool(name, arguments, timeout + 1)
        except TimeoutError:
            return ToolCall(name, arguments, error=f"The tool gave no result within {timeout:g} s.")
        # The last two are the SDK's words for a result that breaks its schema or the protocol.
        except (MCPError, RuntimeError, ValueError) as error:
            return ToolCall(name, arguments, error=f"The call failed: {_cause(error)}")
        # The result stands even if the server will not list its tools again.
        with suppress(MCPError, LabError, TimeoutError, ValueError):
            await self.list_tools()
        return _outcome(name, arguments, result)


@asynccontextmanager
async def connect(url: str) -> AsyncIterator[Endpoint]:
    """A connection of its own, in whichever protocol version the server prefers."""
    token = bearer_token()
    client = Client(
        url,
        auth=BearerAuth(token) if token else None,
        read_timeout_seconds=_LISTING_TIMEOUT,
        cache=None,
        keep_open_on_network_error=True,
    )
    stack = AsyncExitStack()
    try:
        try:
            endpoint = Endpoint(url, await stack.enter_async_context(client))
            await endpoint.list_tools()
        except Exception as error:  # The transport's own kinds, alone or in groups.
            raise LabError(f"Could not list the tools of {url}: {_cause(error)}") from error
        yield endpoint
    finally:
        # Not `async with`: the client would wrap the caller's errors in a group.
        await stack.aclose()


def _tool(listed: types.Tool) -> Tool:
    stated = listed.annotations.model_dump(by_alias=True) if listed.annotations else {}
    if (listed.meta or {}).get(UNTRUSTED) is True:
        stated[UNTRUSTED] = True
    return Tool(
        listed.name,
        listed.description or "",
        listed.input_schema,
        {hint: value for hint, value in stated.items() if isinstance(value, bool)},
        is_remote=True,
        title=listed.title or stated.get("title"),
        output_schema=listed.output_schema,
    )


def _outcome(name: str, arguments: dict[str, Any], result: types.CallToolResult) -> ToolCall:
    value = _value(result)
    says_so_itself = isinstance(value, dict) and value.get("ok") is False
    if result.is_error and not says_so_itself:
        return ToolCall(name, arguments, error=value if isinstance(value, str) else as_json(value))
    return ToolCall(name, arguments, value)


def _value(result: types.CallToolResult) -> Any:
    if result.structured_content is not None:
        return result.structured_content
    texts = [block.text for block in result.content if isinstance(block, types.TextContent)]
    if len(texts) == len(result.content):
        return parse_body("\n".join(texts))
    return result.model_dump(mode="json", by_alias=True, exclude_none=True, include={"content"})


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    # A server that wants a page opened first puts its link in the error's data.
    if isinstance(error, MCPError) and error.error.data:
        return f"{first_line(error)} {as_json(error.error.data)}"
    return first_line(error)
