"""MCP itself, by the official SDK: one HTTP request in, and one JSON response out."""

import asyncio
from functools import cache
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic_core import to_json
from starlette.types import Message

from handrail.core.remote import Remote
from handrail.core.results import Result
from handrail.hosts.remote.calling import Calls
from handrail.hosts.remote.catalog import definitions
from handrail.web.messages import Body, HttpRequest

_CALLS = "handrail.calls"  # in the request's scope
_LINK = "link"  # the name of the one elicitation
# The call did what was asked of it, whatever the person then chose.
_NO_ERROR = ("SUCCESS", "CONFIRMATION_REQUIRED", "ABORTED")


async def exchange(request: HttpRequest, calls: Calls) -> Body:
    headers = [
        (name.lower().encode("latin-1"), value.encode("latin-1", "replace"))
        for name, value in request.headers.items()
    ]
    scope = {
        "type": "http",
        "method": request.method,
        "path": "/",
        "query_string": b"",
        "headers": headers,
        _CALLS: calls,
    }
    unread: list[Message] = [{"type": "http.request", "body": request.body}]
    sent: list[Message] = []

    async def receive() -> Message:
        """The SDK may go on listening for a disconnection, which it is never told of."""
        return unread.pop() if unread else await asyncio.Future[Message]()

    async def send(message: Message) -> None:
        sent.append(message)

    # A manager lives on one event loop, and under WSGI each request has its own.
    manager = StreamableHTTPSessionManager(
        _server(calls.remote), json_response=True, stateless=True
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
    start, *parts = sent
    returned = {name.decode(): value.decode() for name, value in start["headers"]}
    return Body(start["status"], b"".join(part.get("body", b"") for part in parts), returned)


@cache
def _server(remote: Remote) -> Server[Any]:
    listed = types.ListToolsResult(tools=list(map(types.Tool.model_validate, definitions(remote))))

    async def list_tools(*_: object) -> types.ListToolsResult:
        return listed

    return Server(
        remote.name,
        version="1",
        instructions=remote.instructions or None,
        on_list_tools=list_tools,
        on_call_tool=_call_tool,
        # No field asks to be mirrored in a header, so the SDK need not list the tools to check.
        get_tool_input_schema=lambda name: None,
    )


async def _call_tool(
    context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    assert context.request is not None
    calls: Calls = context.request.scope[_CALLS]
    if params.request_state:
        answer = (params.input_responses or {}).get(_LINK)
        is_opened = getattr(answer, "action", "") == "accept"
        return _as_content(
            await calls.resume(params.name, params.request_state, is_opened=is_opened)
        )
    result = await calls.call(params.name, params.arguments or {})
    is_link = result["code"] == "CONFIRMATION_REQUIRED" and "continueUrl" in result["data"]
    return (
        _elicitation(result["data"]) if is_link and _opens_links(context) else _as_content(result)
    )


def _opens_links(context: ServerRequestContext[Any]) -> bool:
    """Under the earlier protocol a client says so only once, and nothing here remembers it."""
    capabilities = context.session.client_capabilities
    return bool(
        capabilities and capabilities.elicitation and capabilities.elicitation.url is not None
    )


def _elicitation(link: dict[str, str]) -> types.InputRequiredResult:
    message = (
        "Open this page to review what was prepared. Nothing happens unless you confirm there."
    )
    asking = types.ElicitRequest(
        params=types.ElicitRequestURLParams(message=message, url=link["continueUrl"])
    )
    return types.InputRequiredResult(
        input_requests={_LINK: asking}, request_state=link["continuation"]
    )


def _as_content(result: Result) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(text=to_json(result).decode())],
        structured_content=result,
        is_error=result["code"] not in _NO_ERROR,
    )
