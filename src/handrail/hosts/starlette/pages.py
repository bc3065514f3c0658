"""Run a site's page inside a session and a read-only transaction."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Match
from starlette.types import Scope

from handrail.core.call import Call
from handrail.core.results import Refusal, failure, http_status
from handrail.hosts.starlette.visit import Visit
from handrail.web.answers import explain
from handrail.web.documents import outcome_context
from handrail.web.messages import Document
from handrail.web.rendering import render_with

if TYPE_CHECKING:
    from handrail.hosts.starlette.host import Host

Page = Callable[[Call, Request], Response]

# In the scope of a page that is shown again because its form was refused.
REFUSED = "handrail.refused"


async def show_page(host: "Host", page: Page, request: Request, *, slow: bool) -> Response:
    visit = Visit(host, request.scope)
    if tag := request.query_params.get("lang"):
        visit.choose_language(tag)
    refused: Document | None = request.scope.get(REFUSED)
    notice = visit.take_notice()
    query = request.scope["query_string"].decode("latin-1")
    location = quote(request.scope["path"], errors="replace") + (f"?{query}" if query else "")

    async def attempt() -> Response:
        call = Call(host._pipeline, visit.visitor(), "page", location)
        call._notice, call._problem = notice, refused.problem if refused else None
        if visit.came_back_late:
            call._notice = call.say("Your last session expired, so this is a new one.")
        job = host._pipeline.look(call, lambda: page(call, request), slow=slow)
        return await host._database.run(job)

    try:
        if visit.session is None:
            visit.start_session()
        try:
            response = await attempt()
        except Refusal as refusal:
            if refusal.reason != "SESSION_EXPIRED":
                raise
            visit.start_session()
            response = await attempt()
    except Exception as error:
        response = await show_document(host, visit, refused or _error_document(host, visit, error))
    if refused:
        response.status_code = refused.status
        response.headers.setdefault("cache-control", refused.cache_control)
    return host._finish(visit, response)


async def show_document(host: "Host", visit: Visit, document: Document) -> Response:
    """In the site's own frame if that can be had, or else in the library's plain one."""
    call = Call(host._pipeline, visit.visitor(), "page", document.back)

    def framed() -> str:
        return host._templates.render(call, "handrail/page.html", **document.context)

    try:
        html = await host._database.run(host._pipeline.look(call, framed))
    except Refusal:
        html = render_with(None, "handrail/page.html", document.context)
    return HTMLResponse(html, document.status, {"cache-control": document.cache_control})


def find_page(routes: Iterable[BaseRoute], scope: Scope) -> BaseRoute | None:
    """The route for this scope, if it is one of a host's pages. Updates the scope to match."""
    for route in routes:
        match, found = route.matches(scope)
        if match is Match.FULL:
            scope.update(found)
            return route if getattr(found.get("endpoint"), "is_handrail_page", False) else None
    return None


def _error_document(host: "Host", visit: Visit, error: Exception) -> Document:
    call, result, home = Call(host._pipeline, visit.visitor()), failure(error), host._base or "/"

    def render(name: str, context: dict[str, Any]) -> str:
        return host._templates.render(call, name, **context)

    missing = result["code"] == "NOT_FOUND"
    title = call.say("Not found") if missing else call.say("That did not work")
    context = outcome_context(call, render, title, explain(call, result), home)
    return Document(http_status(result), context, home)
