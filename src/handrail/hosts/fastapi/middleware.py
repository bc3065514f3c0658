"""Adds WebMCP's headers and our cookies, which a dependency cannot do to a returned response."""

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from handrail.hosts.fastapi.visit import OUTGOING, Outgoing
from handrail.hosts.guest import Guest


class Middleware:
    def __init__(self, app: ASGIApp, guest: Guest, https: bool) -> None:
        self._app = app
        self._guest = guest
        self._https = https

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        outgoing: Outgoing = scope.setdefault(OUTGOING, Outgoing())

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(raw=list(message.get("headers", ())))
                headers.update(self._guest.page_headers(headers))
                if outgoing.holds_token:
                    headers.add_vary_header("Cookie")
                secure = "; Secure" if self._https or scope["scheme"] == "https" else ""
                for name, value in outgoing.cookies.items():
                    age = "" if value else "; Max-Age=0"
                    cookie = f"{name}={value}; Path=/; HttpOnly; SameSite=Lax{age}{secure}"
                    headers.append("set-cookie", cookie)
                message["headers"] = headers.raw
            await send(message)

        await self._app(scope, receive, send_with_headers)
