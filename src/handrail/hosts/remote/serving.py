"""The sequence by which every host serves its remote endpoint."""

import asyncio
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

from pydantic_core import to_json

from handrail.core import assisting, pipeline, refusals
from handrail.core.inputs import too_deep
from handrail.core.ports import Visitor
from handrail.core.results import Refusal, Result, failure, http_status
from handrail.core.site import Mount
from handrail.core.turns import Turn
from handrail.hosts.remote.calling import Calls, Run, WaitingRoom
from handrail.hosts.serving import Visit
from handrail.hosts.throttle import Throttle
from handrail.web import sizes
from handrail.web.messages import Body, HttpRequest
from handrail.web.origins import cors_headers, credentials_in, is_allowed_origin, is_same_origin

REMOTE_PATHS = (sizes.REMOTE, f"{sizes.REMOTE}/metadata")
_PROTOCOL = "handrail.hosts.remote.protocol"
_JSON = {"content-type": "application/json", "cache-control": "no-store"}
# Where a waiting call holds one of the server's few threads. Others hear "pending" at once.
_WAITING_THREADS = threading.BoundedSemaphore(4)


class RemoteEndpoint:
    """`path` is the endpoint's own. `holds_thread` says whether each request keeps a thread."""

    def __init__(
        self, mount: Mount, path: str, throttle: Throttle | None, *, holds_thread: bool = False
    ) -> None:
        self._mount = mount
        self._path = path
        self._throttle = throttle
        self._waiting_room: WaitingRoom = (
            _few_at_once if holds_thread else lambda: nullcontext(True)
        )

    async def serve(self, visit: Visit, request: HttpRequest, run: Run) -> Body:
        """Keeps: cookies count for nothing here. A caller is its token's user, or else nobody."""
        try:
            answer = await self._answer(visit, request, run)
        except Exception as error:
            answer = self.refuse(visit, request, error)
        headers = {"cache-control": "no-store", **cors_headers(request, self._mount.settings)}
        return answer._replace(headers={**answer.headers, **headers})

    def refuse(self, visit: Visit, request: HttpRequest, error: Exception) -> Body:
        """Before any message is read, so the error answers none."""
        result = failure(visit.failed(error))
        status, headers = http_status(result), dict(_JSON)
        if status == 401:
            headers["www-authenticate"] = self._challenge(visit, request, result)
        if result["retryable"]:
            headers["retry-after"] = "5"
        told = {
            "code": -32603 if status >= 500 else -32600,
            "message": result["message"],
            "data": result,
        }
        return Body(status, to_json({"jsonrpc": "2.0", "id": None, "error": told}), headers)

    async def _answer(self, visit: Visit, request: HttpRequest, run: Run) -> Body:
        mount, remote = self._mount, self._mount.remote
        if remote is None:
            raise refusals.no_endpoint()
        if request.method == "OPTIONS":
            return Body(204, b"", {})
        if request.path != sizes.REMOTE:
            return self._metadata(visit, request)
        token = " ".join(credentials_in(request.headers)) if remote.user else ""
        if self._throttle:
            bearer = token and mount.signer.digest("bearer", token)
            self._throttle.admit_assistant(bearer, visit.address)
        self._admit(request)
        visitor = visit.as_assistant(None)
        if token:
            visitor = await self._holder(visit, visitor, token, run)
        origin, key = self._origin(visit, request), request.headers.get("idempotency-key", "")
        calls = Calls(mount, remote, visit, visitor, run, self._waiting_room, origin, key)
        if _PROTOCOL not in sys.modules:
            # It takes a second, and a third of a worker's memory, which a site may never need.
            await asyncio.to_thread(import_module, _PROTOCOL)
        answer: Body = await import_module(_PROTOCOL).exchange(request, calls)
        if calls.lacks_sign_in and remote.authorization_server:
            raise refusals.sign_in_required()
        return answer

    def _admit(self, request: HttpRequest) -> None:
        headers, settings = request.headers, self._mount.settings
        if "origin" in headers and not (
            is_same_origin(headers, settings) or is_allowed_origin(headers, settings)
        ):
            raise refusals.foreign_origin()
        limit = sizes.body_limit(self._mount.site, request.path)
        if len(request.body) > limit:
            raise sizes.past(limit)
        if too_deep(request.body):
            raise refusals.too_large()

    async def _holder(self, visit: Visit, nobody: Visitor, token: str, run: Run) -> Visitor:
        turn = Turn(self._mount, nobody, "remote")
        turn.surroundings = visit

        def look_up() -> Visitor:
            user = assisting.holder_of(turn, token)
            if user is None:
                raise Refusal(
                    "UNAUTHORIZED",
                    "TOKEN_INVALID",
                    "The access token is not valid here.",
                    "Ask the person to connect this site again.",
                )
            return visit.as_assistant(user)

        visitor: Visitor = await run(pipeline.look(turn, look_up, slow=True))
        return visitor

    def _origin(self, visit: Visit, request: HttpRequest) -> str:
        return (
            self._mount.settings.base_url or f"{visit.scheme}://{request.headers.get('host', '')}"
        )

    def _metadata(self, visit: Visit, request: HttpRequest) -> Body:
        """RFC 9728's, which tells a client where to get a token."""
        remote = self._mount.remote
        if not (remote and remote.authorization_server):
            raise refusals.no_endpoint()
        metadata = {
            "resource": self._origin(visit, request) + self._path,
            "resource_name": remote.name,
            "authorization_servers": [remote.authorization_server],
            "bearer_methods_supported": ["header"],
            **({"scopes_supported": remote.scopes} if remote.scopes else {}),
        }
        return Body(200, to_json(metadata), _JSON)

    def _challenge(self, visit: Visit, request: HttpRequest, result: Result) -> str:
        remote, fields = self._mount.remote, {}
        if result["reason"] == "TOKEN_INVALID":
            fields["error"] = "invalid_token"
        if remote and remote.authorization_server:
            fields["resource_metadata"] = f"{self._origin(visit, request)}{self._path}/metadata"
        if remote and remote.scopes:
            fields["scope"] = " ".join(remote.scopes)
        return "Bearer " + ", ".join(f'{name}="{value}"' for name, value in fields.items())


@contextmanager
def _few_at_once() -> Iterator[bool]:
    has_room = _WAITING_THREADS.acquire(blocking=False)
    try:
        yield has_room
    finally:
        if has_room:
            _WAITING_THREADS.release()
