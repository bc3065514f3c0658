"""One request to a FastAPI site. FastAPI has no sessions or CSRF tokens, so a cookie stands in."""

import secrets
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, TypeVar
from urllib.parse import quote

from anyio import from_thread
from fastapi import Request
from fastapi.exceptions import RequestValidationError
from jinja2 import Environment, TemplateNotFound
from pydantic import BaseModel
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Session, SessionTransaction
from sqlalchemy.util import await_only

from handrail.core.call import Call
from handrail.core.dependencies import dependencies_of
from handrail.core.errors import SetupError
from handrail.core.inputs import as_given, invalid_fields
from handrail.core.ports import Job, Ledger
from handrail.core.results import Refusal
from handrail.core.surroundings import Async
from handrail.hosts import asgi, jinja
from handrail.hosts.fastapi.dependencies import Dependencies
from handrail.hosts.fastapi.effects import FastApiDriver
from handrail.hosts.fastapi.middleware import OUTGOING, Outgoing
from handrail.hosts.guest import PREFIX, Account, Guest, GuestVisit
from handrail.ledgers.sqlalchemy.session import SessionLedger, load_expired, transact
from handrail.web.messages import Cookie
from handrail.web.uploads import Multipart, file_broken

T = TypeVar("T")

SESSION_COOKIE, NOTICE_COOKIE = "handrail_browser", "handrail_notice"


class FastApiVisit(GuestVisit):
    """`account` is the error, and `db` None, if the site's dependencies raised one."""

    effects: FastApiDriver
    user_id: Callable[[Any], object]

    def __init__(
        self,
        guest: Guest,
        request: Request,
        account: Account | Exception,
        db: Session | AsyncSession | None,
        templates: Environment | None,
    ) -> None:
        self._request = request
        self._account = account
        self._db = db
        self._templates = templates
        self.dependencies: Dependencies | None = None
        self.has_succeeded = False
        self._used: SessionTransaction | None = None  # the transaction that the last job found open
        self._outgoing: Outgoing = request.scope[OUTGOING]
        self.mount = guest.mount_at(quote(request.scope.get("root_path", "")) + PREFIX)
        self.location = asgi.location_of(request.scope)
        self.address = request.client.host if request.client else ""
        self.scheme = request.scope["scheme"]
        self.language = request.headers.get("accept-language", "")
        self.cookies = request.cookies

    @property
    def request(self) -> Request:
        return self._request

    def wait(self, work: Async[T], call: Call) -> T:
        """An async function gets the `AsyncSession`, and a plain one the `Session` behind it."""
        if not isinstance(self._db, AsyncSession) or call.db is None:
            return self._on_loop(work())
        load_expired(self._session())
        plain, call.db = call.db, self._db
        try:
            return self._on_loop(work())
        finally:
            call.db = plain

    def supply(
        self, function: Callable[..., Any], given: BaseModel, *, is_kept: bool
    ) -> Mapping[str, Any]:
        if not dependencies_of(function):
            return {}
        if self.dependencies is None:
            raise SetupError(f"{function.__name__} has dependencies, so a page cannot call it.")
        load_expired(self._session())
        values = {name: value for name, value in as_given(given).items() if value is not None}
        return self._on_loop(self.dependencies.solve(function, values, is_kept))

    def refusal_for(self, error: Exception) -> Refusal | None:
        if not isinstance(error, RequestValidationError):
            return asgi.refusal_for(error)
        by_field: dict[str, list[str]] = {}
        for problem in error.errors():
            # The first part says where in the request it was looked for.
            by_field.setdefault(".".join(map(str, problem["loc"][1:])), []).append(problem["msg"])
        return invalid_fields(by_field)

    def account(self) -> Account:
        if isinstance(self._account, Exception):
            raise self._account
        return self._account

    def sign_in_once(self, user: Any) -> None:
        self._account = Account(user, None if user is None else self.user_id(user))

    def cookie_session(self) -> str:
        new = self._outgoing.cookies.get(SESSION_COOKIE)
        return new.value if new else self.cookies.get(SESSION_COOKIE, "")

    def issue_token(self) -> str:
        """Our own part of the token, tied to the cookie and the person, is the whole of it here."""
        self._outgoing.holds_token = True
        if not self.cookie_session():
            self.send_cookies(Cookie(SESSION_COOKIE, secrets.token_urlsafe(24), "/", None))
        return ""

    def send_cookies(self, *cookies: Cookie) -> None:
        self._outgoing.cookies |= {cookie.name: cookie for cookie in cookies}

    def leave_notice(self, notice: str) -> None:
        signed = self.mount.signer.sign("notice", notice)
        self.send_cookies(Cookie(NOTICE_COOKIE, signed, "/", None))

    def take_notice(self) -> str:
        if NOTICE_COOKIE not in self.cookies:
            return ""
        self.send_cookies(Cookie(NOTICE_COOKIE, "", "/", 0))
        return self.mount.signer.unsign("notice", self.cookies[NOTICE_COOKIE]) or ""

    def ledger(self) -> Ledger:
        return SessionLedger(self._session())

    async def run(self, job: Job[T]) -> T:
        """A request that waited for an effect has a second job, and so a second transaction."""
        session = self._session()
        if self._used:
            # A session allows no other while its dependency's `with session.begin()` holds this
            # one, even ended. When that block is left in its turn, it has nothing more to do.
            self._used.__exit__(None, None, None)
            if not session.autobegin:
                session.begin()
        self._used = session.get_transaction()
        return transact(session, job)

    def succeeded(self) -> None:
        self.has_succeeded = True

    async def off_loop(self, work: Callable[[], T]) -> T:
        return self._on_loop(self.effects.off_loop(work))

    async def read_multipart(self, max_body: int) -> Multipart:
        # The server reads only as much as the request declares, or else all of it.
        if "content-length" not in self._request.headers:
            raise file_broken()
        return self._on_loop(asgi.read_multipart(self._request))

    def render_own(self, name: str, context: dict[str, Any]) -> str | None:
        if self._templates is None:
            return None
        try:
            template = self._templates.get_template(name)
        except TemplateNotFound:
            return None
        return template.render({"request": self._request, **context})

    def render_default(self, name: str, context: dict[str, Any]) -> str:
        return jinja.render_default(name, context)

    def _on_loop(self, pending: Coroutine[Any, Any, T]) -> T:
        """The visit runs in `AsyncSession.run_sync`, or else in a thread."""
        if isinstance(self._db, AsyncSession):
            return await_only(pending)
        return from_thread.run(lambda: pending)

    def _session(self) -> Session:
        assert self._db is not None
        return self._db.sync_session if isinstance(self._db, AsyncSession) else self._db
