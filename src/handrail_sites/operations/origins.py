"""Notice that people reach the site under another origin than the one that its links name."""

import asyncio
import logging
import re
import time

from starlette.types import ASGIApp, Receive, Scope, Send

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.organiser import other_origins

log = logging.getLogger("handrail")

_ROUND = 3600  # seconds, in which a worker records so many origins, each once
# Anyone can send any header, so nothing else is logged or shown.
_ORIGIN = re.compile(r"https?://(?:[a-z0-9._-]{1,253}|\[[0-9a-f:.]{2,45}\])(?::[0-9]{1,5})?")
# An IP address or a name with no dot, as proxies and health checks use.
_INTERNAL = re.compile(r"(?:[0-9.]+|\[.*\]|[^.:]+)(?::[0-9]+)?")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


class OriginWatch:
    """ASGI middleware. It refuses nothing, and uses the database only for an origin that is new."""

    def __init__(self, app: ASGIApp, database: Database, base_url: str) -> None:
        self._app = app
        self._database = database
        self._base_url = base_url
        self._recorded: set[str] = set()
        self._round_ends = 0.0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] != "/healthz":
            origin = other_origin(scope, self._base_url)
            if origin and self._is_due(origin):
                self._recorded.add(origin)
                await asyncio.to_thread(self._record, origin)
        await self._app(scope, receive, send)

    def _is_due(self, origin: str) -> bool:
        now = time.time()
        if now > self._round_ends:
            self._recorded, self._round_ends = set(), now + _ROUND
        return origin not in self._recorded and len(self._recorded) < other_origins.MOST

    def _record(self, origin: str) -> None:
        try:
            with self._database.transaction() as db:
                is_new = other_origins.record(db, self._base_url, origin, time.time())
        except Exception as error:
            # The visitor is served all the same, and the next round tries again.
            log.warning("A request under %s could not be recorded: %s", origin, error)
            return
        if is_new:
            log.warning(
                "A request arrived under %s, but mail and tickets link to %s. If that is not"
                " the site's public address, set HANDRAIL_BASE_URL.",
                origin,
                self._base_url,
            )


def other_origin(scope: Scope, base_url: str) -> str | None:
    """None if the request came under `base_url`, or may have."""
    headers: dict[bytes, bytes] = dict(scope["headers"])
    # The browser's own word holds whatever a proxy has done to the host.
    page = headers.get(b"referer") if headers.get(b"sec-fetch-site") == b"same-origin" else None
    if page:
        origin = "/".join(page.decode("latin-1").split("/", 3)[:3])
    else:
        origin = _by_host(scope, headers, base_url)
    return origin if origin != base_url and _ORIGIN.fullmatch(origin) else None


def _by_host(scope: Scope, headers: dict[bytes, bytes], base_url: str) -> str:
    named = headers.get(b"x-forwarded-host") or headers.get(b"host", b"")
    host = named.decode("latin-1").partition(",")[0].lower()
    says_tls = headers.get(b"x-forwarded-proto", b"").startswith(b"https")
    scheme = "https" if says_tls else scope["scheme"]
    origin = f"{scheme}://{host.removesuffix(_DEFAULT_PORTS[scheme])}"
    # A proxy need not say that it spoke TLS.
    if base_url in (origin, f"https://{host.removesuffix(':443')}"):
        return base_url
    is_proxied = b"x-forwarded-for" in headers or b"forwarded" in headers
    is_browser = b"cookie" in headers or b"text/html" in headers.get(b"accept", b"")
    opens_page = is_browser and scope["method"] == "GET"
    if _INTERNAL.fullmatch(host) and (is_proxied or not opens_page):
        return base_url
    return origin
