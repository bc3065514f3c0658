"""Run a site's page inside a session and a read-only transaction."""

from collections.abc import Callable
from functools import lru_cache, partial
from urllib.parse import unquote

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from handrail.core import pipeline
from handrail.core.call import Call
from handrail.core.results import Refusal, failure, http_status
from handrail.core.site import Mount
from handrail.core.turns import Turn
from handrail.hosts import asgi, jinja
from handrail.hosts.starlette.visit import StarletteVisit
from handrail.web.answers import explain
from handrail.web.cookies import kept_typed
from handrail.web.documents import outcome_document
from handrail.web.messages import Document
from handrail.web.policy import webmcp_headers

Page = Callable[[Call, Request], Response]

# In the scope of a page that is shown again because its form was refused.
_REFUSED = "handrail.refused"
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class PageRoute(Route):
    """The route of a page, which only reads, and so may be shown as the answer to a post."""


async def show_page(visit: StarletteVisit, page: Page, request: Request, slow: bool) -> Response:
    visit.choose_language(request.query_params.get("lang", ""))
    refused: Document | None = request.scope.get(_REFUSED)
    notice = visit.take_notice()

    async def attempt() -> Response:
        turn = Turn(visit.mount, visit.visitor(), "page", asgi.location_of(request.scope))
        turn.surroundings = visit
        turn.refill = refused.refill if refused else kept_typed(turn, visit.cookies)
        turn.remarks.notice = notice
        if visit.came_back_late:
            turn.remarks.notice = turn.call.say("Your last session expired, so this is a new one.")
        return await visit.run(pipeline.look(turn, partial(page, turn.call, request), slow=slow))

    try:
        if not visit.session():
            visit.start_session()
        try:
            response = await attempt()
        except Refusal as refusal:
            # Only the transaction can tell that the cookie's session was ended early.
            if refusal.reason != "SESSION_EXPIRED":
                raise
            visit.start_session()
            response = await attempt()
    except Exception as error:
        document = refused or _error_document(visit, error)
        # The site's frame needs the database too, and the visitor would wait for it twice.
        is_outage = isinstance(error, Refusal) and error.reason == "STORE_UNAVAILABLE"
        response = _plain(document) if is_outage else await show_document(visit, document)
    if refused:
        response.status_code = refused.status
        response.headers.setdefault("cache-control", refused.cache_control)
    return finish(visit, response)


async def show_document(visit: StarletteVisit, document: Document) -> Response:
    """In the site's own frame if that can be had, or else in the library's plain one."""
    turn = Turn(visit.mount, visit.visitor(), "page", document.back)
    turn.surroundings = visit
    framed = partial(visit.render, turn.call, "handrail/page.html", document.context)
    try:
        html = await visit.run(pipeline.look(turn, framed))
    except Refusal:
        return _plain(document)
    return _as_response(document, html)


def _plain(document: Document) -> Response:
    return _as_response(document, jinja.render_default("handrail/page.html", document.context))


def _as_response(document: Document, html: str) -> Response:
    return HTMLResponse(html, document.status, {"cache-control": document.cache_control})


def form_page(visit: StarletteVisit, document: Document) -> ASGIApp | None:
    """The page of a form that was refused, to be shown with the reason and what was typed."""
    if not (document.refill and visit.session()):
        return None
    path, _, query = document.back.partition("?")
    again = {
        **visit.scope,
        "method": "GET",
        "path": unquote(path),
        "query_string": query.encode(),
        "path_params": {},
        _REFUSED: document,
    }
    for route in visit.scope["router"].routes:
        match, found = route.matches(again)
        if match is Match.FULL:
            return partial(_show, route, again | found) if isinstance(route, PageRoute) else None
    return None


def finish(visit: StarletteVisit, response: Response) -> Response:
    own = {name for name, _ in response.raw_headers}
    response.raw_headers += [header for header in _headers_of(visit.mount) if header[0] not in own]
    return visit.with_cookies(response)


@lru_cache(maxsize=16)
def _headers_of(mount: Mount) -> list[tuple[bytes, bytes]]:
    return Headers(_HEADERS | webmcp_headers(mount.settings)).raw


async def _show(route: Route, scope: Scope, _post: Scope, receive: Receive, send: Send) -> None:
    await route.handle(scope, receive, send)


def _error_document(visit: StarletteVisit, error: Exception) -> Document:
    turn = Turn(visit.mount, visit.visitor())
    turn.surroundings = visit
    result = failure(turn.refusal_for(error) or error)
    missing = result["code"] == "NOT_FOUND"
    title = turn.call.say("Not found") if missing else turn.call.say("That did not work")
    render = partial(visit.render, turn.call)
    message = explain(turn, result)
    return outcome_document(turn, render, http_status(result), title, message, visit.home)
