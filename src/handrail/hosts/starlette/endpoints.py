"""The routes under `/_handrail`, and a site's own route for a file."""

from collections.abc import Callable
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from handrail.core.actions import Offer
from handrail.core.site import Site
from handrail.hosts import asgi
from handrail.hosts.remote.serving import RemoteEndpoint
from handrail.hosts.serving import serve
from handrail.hosts.starlette import pages
from handrail.hosts.starlette.visit import StarletteVisit
from handrail.hosts.throttle import Throttle
from handrail.web.assets import RUNTIME, Assets
from handrail.web.exchange import Exchange
from handrail.web.manifest import address
from handrail.web.messages import Body, HttpRequest, HttpResponse, Redirect
from handrail.web.sizes import body_limit
from handrail.web.uploads import UploadRoute, is_upload

OpenVisit = Callable[[Scope, Receive], StarletteVisit]


class Endpoints:
    """A bare ASGI application, which spares each call Starlette's wrapping of an endpoint."""

    def __init__(
        self, site: Site, open_visit: OpenVisit, throttle: Throttle | None, assets: Assets
    ) -> None:
        self._site = site
        self._open_visit = open_visit
        self._throttle = throttle
        self._folders = {"static": RUNTIME, "site": assets}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):
            respond = await self._answer(scope, receive)
            await respond(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive) -> ASGIApp:
        path = scope["path_params"]["path"]
        kind, _, name = path.partition("/")
        if kind in self._folders:
            return _response(self._folders[kind].serve(name, Headers(scope=scope)))
        limit = body_limit(self._site, path)
        body = b""
        if not is_upload(path):
            body = await asgi.read_body(receive, limit)
            receive = asgi.replaying(body)
        visit = self._open_visit(scope, receive)
        query = asgi.query_of(scope)
        if kind in ("links", "summaries"):
            visit.choose_language(visit.request.query_params.get("lang", ""))
        request = HttpRequest(scope["method"], path, query, visit.headers, visit.cookies, body)
        exchange = Exchange(visit.mount, request, shows_forms=True)
        return await _sender(visit, await serve(visit, exchange, self._throttle))


class AssistantsEndpoint:
    """Serves `path`, one of `REMOTE_PATHS`, and starts no session."""

    def __init__(
        self, site: Site, open_visit: OpenVisit, endpoint: RemoteEndpoint, path: str
    ) -> None:
        self._limit = body_limit(site, path)
        self._open_visit = open_visit
        self._endpoint = endpoint
        self._path = path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):
            body = await asgi.read_body(receive, self._limit)
            visit = self._open_visit(scope, asgi.replaying(body))
            request = HttpRequest(scope["method"], self._path, "", visit.headers, {}, body)
            answer = await self._endpoint.serve(visit, request, visit.run)
            await _response(answer)(scope, receive, send)


class UploadEndpoint:
    """Serves `route` as if its form had been sent to the action's own address for uploads."""

    def __init__(
        self, open_visit: OpenVisit, throttle: Throttle | None, route: UploadRoute
    ) -> None:
        self._open_visit = open_visit
        self._throttle = throttle
        self._route = route

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visit, route = self._open_visit(scope, receive), self._route
        binding = address(visit.mount, "uploads", Offer(route.action), ()).partition("?")[2]
        path, query = f"uploads/{route.action.name}", f"{binding}&{asgi.query_of(scope)}"
        # The form's page is at the route's own path.
        headers = visit.headers | {"referer": route.path}
        request = HttpRequest("POST", path, query, headers, visit.cookies, b"")
        exchange = Exchange(visit.mount, request, shows_forms=True, upload=route)
        respond = await _sender(visit, await serve(visit, exchange, self._throttle))
        await respond(scope, receive, send)


async def _sender(visit: StarletteVisit, answer: HttpResponse) -> ASGIApp:
    visit.send_cookies(*answer.cookies)
    if isinstance(answer, Body):
        return visit.with_cookies(_response(answer))
    if isinstance(answer, Redirect):
        visit.leave_notice(answer.notice)
        return pages.finish(visit, RedirectResponse(answer.location, 303))
    form_page = pages.form_page(visit, answer)
    return form_page or pages.finish(visit, await pages.show_document(visit, answer))


def _response(body: Body) -> Response:
    return Response(body.content, body.status, body.headers)
