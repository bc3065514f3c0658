"""An MCP server whose tool list changes while clients are connected."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import anyio
import mcp.types as types
import uvicorn
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel.server import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

from handrail_lab.errors import LabError
from handrail_lab.mcp_shapes import as_mcp_result, as_mcp_tool
from handrail_lab.tools import Tool, ToolCall

ListTools = Callable[[], Awaitable[Sequence[Tool]]]
CallTool = Callable[[str, dict[str, Any]], Awaitable[ToolCall]]


class ToolServer(Server[Any]):
    def __init__(self, instructions: str, list_tools: ListTools, call_tool: CallTool) -> None:
        self._list_tools, self._call_tool = list_tools, call_tool
        # Newer clients subscribe to changes; older ones are told on their session.
        self._subscribers = InMemorySubscriptionBus()
        self._listening = ListenHandler(self._subscribers)
        self._sessions: list[ServerSession] = []
        self._announcing: set[asyncio.Task[None]] = set()
        super().__init__(
            "handrail",
            instructions=instructions,
            on_list_tools=self._on_list,
            on_call_tool=self._on_call,
            on_subscriptions_listen=self._listening,
        )
        self.add_notification_handler(
            "notifications/initialized", types.NotificationParams, self._on_initialized
        )

    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(tools_changed=True))

    def announce_change(self) -> None:
        task = asyncio.create_task(self._announce())
        self._announcing.add(task)
        task.add_done_callback(self._announcing.discard)

    async def serve_stdio(self) -> None:
        async with stdio_server() as (incoming, outgoing):
            await self.run(incoming, outgoing, self.create_initialization_options())

    @asynccontextmanager
    async def serve_http(self, port: int) -> AsyncIterator[str]:
        """Listen on loopback. The SDK refuses requests with a foreign Host or Origin."""
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise LabError(f"Cannot listen on port {port}: {error.strerror}.") from error
        config = uvicorn.Config(
            self.streamable_http_app(), log_level="critical", timeout_graceful_shutdown=1
        )
        server = _Embedded(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            self._listening.close()
            server.should_exit = True
            await serving

    async def _announce(self) -> None:
        await self._subscribers.publish(ToolsListChanged())
        for session in list(self._sessions):
            try:
                await session.send_tool_list_changed()
            except (anyio.BrokenResourceError, anyio.ClosedResourceError):
                self._sessions = [other for other in self._sessions if other is not session]

    async def _on_initialized(self, context: ServerRequestContext[Any], _: Any) -> None:
        self._sessions.append(context.session)

    async def _on_list(self, _: ServerRequestContext[Any], __: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[as_mcp_tool(tool) for tool in await self._list_tools()])

    async def _on_call(
        self, _: ServerRequestContext[Any], request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        # A call may take its own tool off the list, so the tool is looked up first.
        tool = await self._listed(request.name)
        return as_mcp_result(await self._call_tool(request.name, request.arguments or {}), tool)

    async def _listed(self, name: str) -> Tool | None:
        # A list that has to be waited for has no page behind it, and must not hold up the call.
        with suppress(TimeoutError):
            async with asyncio.timeout(0):
                return next((tool for tool in await self._list_tools() if tool.name == name), None)
        return None


class _Embedded(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C belongs to the command, which has a browser to close too."""
        yield
