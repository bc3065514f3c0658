"""One request to a Starlette site: its session, and its cookies coming in and going out."""

import asyncio
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from starlette.requests import Request, cookie_parser
from starlette.responses import Response
from starlette.types import Message, Receive, Scope

from handrail.core.call import Call
from handrail.core.errors import SetupError
from handrail.core.ports import Job, Visitor
from handrail.core.replies import Reply
from handrail.core.results import Refusal
from handrail.core.site import Mount
from handrail.core.surroundings import Async
from handrail.hosts import asgi
from handrail.hosts.serving import Visit
from handrail.hosts.starlette.effects import StarletteDriver
from handrail.hosts.starlette.sessions import LASTING, CookieVisitor, Sessions
from handrail.hosts.starlette.templates import Templates
from handrail.ledgers.sqlalchemy import Database
from handrail.web.cookies import set_cookies
from handrail.web.messages import Cookie
from handrail.web.policy import is_https, negotiate_language
from handrail.web.uploads import Multipart, file_too_large

T = TypeVar("T")

_LANGUAGE = "handrail_language"
_NOTICE_SECONDS = 60


class StarletteVisit(Visit):
    def __init__(
        self,
        mount: Mount,
        sessions: Sessions,
        database: Database,
        templates: Templates,
        effects: StarletteDriver,
        scope: Scope,
        receive: Receive,
    ) -> None:
        self.mount = mount
        self.effects: StarletteDriver = effects
        effects.start()
        self.scope = scope
        self.scheme = scope["scheme"]
        self._receive = receive
        self.home = sessions.path
        self._sessions = sessions
        self._database = database
        self._templates = templates
        # A plain dict, since Starlette's own headers are searched anew for each name.
        self.headers = {k.decode("latin-1"): v.decode("latin-1") for k, v in scope["headers"]}
        self.cookies = cookie_parser(self.headers.get("cookie", ""))
        self.address = (scope.get("client") or ("",))[0]
        self._loop, self._loops_thread = asyncio.get_running_loop(), threading.get_ident()
        self._outgoing: list[Cookie] = []
        self._visitor: CookieVisitor | None = None
        self._session = sessions.resume(self.cookies)
        self.came_back_late = self._session is None and sessions.recognises(self.cookies)
        wish = self.cookies.get(_LANGUAGE) or self.headers.get("accept-language", "")
        self._language = negotiate_language(mount.site.translations, wish)

    @cached_property
    def request(self) -> Request:
        return Request(self.scope, self._receive)

    def wait(self, work: Async[T], call: Call) -> T:
        """From the job's thread, on the loop that the site's own async clients belong to."""
        if threading.get_ident() == self._loops_thread:
            raise SetupError("Give slow=True to the action or page that runs an async function.")

        return asyncio.run_coroutine_threadsafe(work(), self._loop).result()

    def refusal_for(self, error: Exception) -> Refusal | None:
        return asgi.refusal_for(error)

    def session(self) -> str:
        return self._session.id if self._session else ""

    def visitor(self) -> Visitor:
        if self._session is None:
            return self.nobody()
        self._visitor = CookieVisitor.of(self._session, self._language, self.address)
        return self._visitor

    def as_assistant(self, user: Any) -> Visitor:
        """Here a user is a person's ID. As on a page, someone who is nobody needs no sign-in."""
        return Visitor("", "" if user is None else str(user), "")

    def nobody(self) -> Visitor:
        return Visitor("", "", "", self._language)

    async def run(self, job: Job[T]) -> T:
        outcome = await self._database.run(job)
        # The next session starts only once the write that ended this one is committed.
        successor = self._visitor and self._visitor.successor
        if successor and isinstance(outcome, Reply) and (outcome.result["ok"] or outcome.committed):
            self.start_session(successor)
        return outcome

    async def off_loop(self, work: Callable[[], T]) -> T:
        return await self.effects.off_loop(work)

    async def read_multipart(self, max_body: int) -> Multipart:
        received = 0

        async def receive_at_most() -> Message:
            nonlocal received
            message = await self._receive()
            received += len(message.get("body", b""))
            if received > max_body:
                raise file_too_large()
            return message

        return await asgi.read_multipart(Request(self.scope, receive_at_most))

    def failed(self, error: Exception) -> Exception:
        if isinstance(error, Refusal) and error.reason == "SESSION_EXPIRED":
            self._session = None
        return error

    def render(self, call: Call, name: str, context: dict[str, Any]) -> str:
        return self._templates.render(call, name, **context)

    def start_session(self, person: str | None = None) -> None:
        self._session = self._sessions.start(self.cookies, person)

    def choose_language(self, tag: str) -> None:
        language = self.mount.site.translations.match(tag)
        if language:
            self._language = language
            self.send_cookies(Cookie(_LANGUAGE, language, "/", LASTING))

    def leave_notice(self, notice: str) -> None:
        signed = self.mount.signer.sign("notice", notice)
        self.send_cookies(Cookie(self._notice_cookie, signed, self.home, _NOTICE_SECONDS))

    def take_notice(self) -> str:
        if self._notice_cookie not in self.cookies:
            return ""
        self.send_cookies(Cookie(self._notice_cookie, "", self.home, 0))
        return self.mount.signer.unsign("notice", self.cookies[self._notice_cookie]) or ""

    def send_cookies(self, *cookies: Cookie) -> None:
        self._outgoing += cookies

    def with_cookies(self, response: Response) -> Response:
        session = self._session
        is_verified = self._visitor is not None and self._visitor.verified
        # Renewed unchecked, an ended session's cookie would outlast the row that ends it.
        if session and (session.is_new or is_verified):
            self.send_cookies(*self._sessions.renewal(session))
        if self._outgoing:
            secure = is_https(self.scope["scheme"], self.headers, self.mount.settings)
            set_cookies(response, self._outgoing, secure=secure)
        return response

    @property
    def _notice_cookie(self) -> str:
        return f"{self._sessions.cookie_name}_notice"
