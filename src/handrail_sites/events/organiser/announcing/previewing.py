"""A form that is posted to its own page, which shows it again as typed, with a preview.

Nothing is changed or checked, so it is no action: half a form can be previewed too.
"""

from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from handrail_sites.events.settings import EventsSettings

MAX_BODY = 512 * 1024  # every field at its limit, in any script

_TYPED = "events.typed"


def route(page: Route, settings: EventsSettings) -> Route:
    async def preview(request: Request) -> Response:
        # Or another site could show an organiser their own form, filled in with its words.
        if not _is_from_this_site(request, settings):
            return PlainTextResponse("Only this site's own form can be previewed.", 403)
        body = b""
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY:
                return PlainTextResponse("This is too long. Go back and shorten it.", 413)
        fields = parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
        request.scope[_TYPED] = dict(fields)
        response: Response = await page.endpoint(request)
        return response

    return Route(page.path, preview, methods=["POST"])


def typed(request: Request) -> dict[str, str]:
    """By each control's name. Empty unless a preview was asked for."""
    return dict(request.scope.get(_TYPED, {}))


def _is_from_this_site(request: Request, settings: EventsSettings) -> bool:
    """A browser names the origin of every post, and says "null" where a policy hides it."""
    origin = request.headers.get("origin")
    if (
        origin in (None, settings.base_url)
        or request.headers.get("sec-fetch-site") == "same-origin"
    ):
        return True
    return str(origin).partition("://")[2] == request.url.netloc
