"""Adds WebMCP's headers and our cookies, which a dependency cannot do to a returned response."""

from dataclasses import dataclass, field

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from handrail.hosts.guest import Guest
from handrail.web.cookies import set_cookies
from handrail.web.messages import Cookie
from handrail.web.policy import is_https

# The key of `Outgoing` in the request's scope.
OUTGOING = "handrail.outgoing"


@dataclass
class Outgoing:
    cookies: dict[str, Cookie] = field(default_factory=dict)
    holds_token: bool = False


class Middleware:
    def __init__(self, app: ASGIApp, guest: Guest) -> None:
        self._app = app
        self._guest = guest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        outgoing: Outgoing = scope.setdefault(OUTGOING, Outgoing())

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                response = Response()
                response.raw_headers = list(message.get("headers", ()))
                self._add_headers(response, scope, outgoing)
                message["headers"] = response.raw_headers
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _add_headers(self, response: Response, scope: Scope, outgoing: Outgoing) -> None:
        response.headers.update(self._guest.page_headers(response.headers))
        if outgoing.holds_token:
            response.headers.add_vary_header("Cookie")
        secure = is_https(scope["scheme"], Headers(scope=scope), self._guest.settings)
        set_cookies(response, outgoing.cookies.values(), secure=secure)
