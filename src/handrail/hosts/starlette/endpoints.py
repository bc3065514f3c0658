"""The routes under `/_handrail`: tools, forms, confirmations and the runtime's files."""

from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from starlette.responses import RedirectResponse
from starlette.types import Receive, Scope, Send

from handrail.hosts.starlette import pages
from handrail.hosts.starlette.asgi import read_body, send_body
from handrail.hosts.starlette.visit import Visit
from handrail.web.assets import RUNTIME
from handrail.web.exchange import Exchange
from handrail.web.messages import Body, Document, HttpRequest, HttpResponse, Redirect

if TYPE_CHECKING:
    from handrail.hosts.starlette.host import Host


class Endpoints:
    def __init__(self, host: "Host") -> None:
        self._host = host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path_params"]["path"]
        kind, _, name = path.partition("/")
        if kind in ("static", "site"):
            assets = RUNTIME if kind == "static" else self._host._templates._assets
            return await send_body(send, assets.serve(name))
        body = await read_body(receive)
        if body is None:
            return None
        visit = Visit(self._host, scope)
        query = scope["query_string"].decode("latin-1")
        request = HttpRequest(scope["method"], path, query, visit.headers, body)
        response = await self._answer(visit, request)
        return await self._send(visit, response, scope, receive, send)

    async def _send(
        self, visit: Visit, response: HttpResponse, scope: Scope, receive: Receive, send: Send
    ) -> None:
        if isinstance(response, Body):
            return await send_body(send, response, *visit.cookie_headers())
        if isinstance(response, Redirect):
            visit.leave_notice(response.notice)
            page = self._host._finish(visit, RedirectResponse(response.location, 303))
            for cookie in response.cookies:
                page.headers.append("set-cookie", cookie)
            return await page(scope, receive, send)
        return await self._send_document(visit, response, scope, receive, send)

    async def _answer(self, visit: Visit, request: HttpRequest) -> HttpResponse:
        host, visitor = self._host, visit.visitor()

        def render(name: str, context: dict[str, Any]) -> str:
            return host._templates.render(call, name, **context)

        exchange = Exchange(host._pipeline, request, visitor, render)
        call = exchange.call
        try:
            visit.admit()
            if request.method == "POST":
                visit.check_csrf(exchange.csrf_token, visitor.csrf)
            else:
                visit.refuse_earlier_session(exchange.csrf_token, visitor.csrf)
            reply = await host._database.run(exchange.job())
            if visitor.successor and reply.result["ok"]:
                visit.start_session(visitor.successor)
            return exchange.respond(reply)
        except Exception as error:
            if getattr(error, "reason", "") == "SESSION_EXPIRED":
                visit.session = None
            return exchange.fail(error)

    async def _send_document(
        self, visit: Visit, document: Document, scope: Scope, receive: Receive, send: Send
    ) -> None:
        if document.problem and visit.session:
            # Show the form's own page again, with the reason and with what was typed.
            path, _, query = document.back.partition("?")
            again = {
                **scope,
                "method": "GET",
                "path": unquote(path),
                "query_string": query.encode(),
                "path_params": {},
                pages.REFUSED: document,
            }
            if route := pages.find_page(scope["router"].routes, again):
                return await route.handle(again, receive, send)
        page = await pages.show_document(self._host, visit, document)
        return await self._host._finish(visit, page)(scope, receive, send)
