"""The library as a remote MCP server, on the official SDK alone. It can be told to have a flaw."""

import asyncio
import json
import socket
from contextlib import contextmanager
from threading import Thread

import uvicorn
from mcp import types
from mcp.server.lowlevel.server import Server
from mcp.shared.exceptions import MCPError
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from support.lab_library import case, expect

TICKET = "ticket-6c1f0e7ab2d94385"
INSTRUCTIONS = "Loans are finished at the desk."
SIGN_IN_AND_BORROW = [{"fill": {"#card": "7"}}, {"click": "#enter"}, {"click": "#borrow"}]
OPEN_AND_BORROW = {"openLinks": "/desk/", "then": SIGN_IN_AND_BORROW}
SIGN_IN_PAGE = '<form method="post"><input id="card" name="card"><button id="enter">Enter</button>'
DESK_PAGE = '<form method="post" action="/borrow"><button id="borrow">Borrow</button></form>'


def _tool(name, description, parameter, **hints):
    properties = {parameter: {"type": "string", "description": "Which one."}}
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return types.Tool(
        name=name,
        title=name.replace("_", " "),
        description=description,
        input_schema=schema,
        annotations=types.ToolAnnotations(**hints),
    )


def _text(text, **more):
    return types.CallToolResult(content=[types.TextContent(text=text)], **more)


class RemoteLibrary:
    def __init__(self, origin):
        self.url = f"{origin}/mcp"
        self.link = f"{origin}/desk/{TICKET}"
        self.reset()

    def reset(self):
        self.flaw = self.token = None
        self.loans = 0
        self.tools = [
            _tool("search_books", "Find books by title.", "query", read_only_hint=True),
            _tool("prepare_loan", "Get a link to borrow a book.", "id", destructive_hint=False),
            _tool("get_loans", "Count what is on loan.", "shelf", read_only_hint=True),
        ]

    async def list_tools(self, _, request):
        """One to a page."""
        at = int(request.cursor) if request and request.cursor else 0
        more = at + 1 < len(self.tools)
        return types.ListToolsResult(
            tools=self.tools[at : at + 1], next_cursor=str(at + 1) if more else None
        )

    async def call_tool(self, _, request):
        if request.name == "get_loans":
            return _text("Counted.", structured_content={"loans": self.loans})
        if request.name == "search_books":
            return _text(json.dumps({"books": [{"id": "b1", "title": "Moby-Dick"}]}))
        if request.arguments["id"] != "b1":
            return _text("No such book.", is_error=True)
        if self.flaw == "hangs":
            await asyncio.sleep(2)
        if self.flaw == "elicits":
            raise MCPError(-32042, "Go to the desk.", {"elicitations": [{"url": self.link}]})
        if self.flaw == "lends-at-once":
            self.loans += 1
            return _text("Lent.")
        return _text(f"Finish at the desk ({self.link}).")

    async def desk(self, request):
        if self.flaw == "borrows-unasked":
            unasked = "<script>fetch('/borrow', {method: 'POST'})</script>"
            return HTMLResponse(unasked + DESK_PAGE)
        if "card" not in request.cookies:
            return RedirectResponse(f"/enter?back=%2Fdesk%2F{TICKET}")
        return HTMLResponse(DESK_PAGE)

    async def enter(self, request):
        if request.method == "GET":
            return HTMLResponse(SIGN_IN_PAGE)
        return RedirectResponse(request.query_params["back"], 303, {"Set-Cookie": "card=7"})

    async def borrow(self, _):
        self.loans += 1
        return HTMLResponse("<h1>Borrowed</h1>")

    async def state(self, _):
        return JSONResponse({"loans": self.loans})

    def app(self):
        server = Server(
            "library",
            instructions=INSTRUCTIONS,
            on_list_tools=self.list_tools,
            on_call_tool=self.call_tool,
        )
        site = server.streamable_http_app()
        site.routes.extend(
            [
                Route("/desk/{ticket}", self.desk),
                Route("/enter", self.enter, methods=["GET", "POST"]),
                Route("/borrow", self.borrow, methods=["POST"]),
                Route("/state", self.state),
            ]
        )

        async def guarded(scope, receive, send):
            locked = self.token and scope.get("path") == "/mcp"
            key = (b"authorization", f"Bearer {self.token}".encode())
            refusal = Response(None, 401, {"WWW-Authenticate": "Bearer"})
            answer = refusal if locked and key not in scope["headers"] else site
            await answer(scope, receive, send)

        return guarded


@contextmanager
def running_remote_library():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        library = RemoteLibrary(f"http://localhost:{listener.getsockname()[1]}")
        config = uvicorn.Config(
            library.app(), log_config=None, loop="asyncio", timeout_graceful_shutdown=1
        )
        server = uvicorn.Server(config)
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield library
        finally:
            server.should_exit = True
            thread.join()


def loans(count):
    return [{"get": "/state", "equals": {"loans": count}}]


def borrowing(**fields):
    """Search and prepare; then the person signs in and borrows."""
    return {
        **case(
            expect("search_books", {"query": {"$contains": "whale"}}),
            expect("prepare_loan", {"id": {"$result": "search_books/books/0/id"}}),
        ),
        "startPath": "",
        "commitPath": "^/borrow$",
        "expect": {"server": loans(0)},
        "person": {
            "afterwards": [OPEN_AND_BORROW],
            "expect": {"ui": [{"selector": "h1", "text": "Borrowed"}], "server": loans(1)},
        },
        **fields,
    }
