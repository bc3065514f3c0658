"""One request to a FastAPI site. FastAPI has no sessions or CSRF tokens, so a cookie stands in."""

import secrets
from typing import Any, TypeVar
from urllib.parse import quote

from anyio import from_thread
from fastapi import Request
from jinja2 import Environment, TemplateNotFound
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Session
from sqlalchemy.util import await_only
from starlette.exceptions import HTTPException

from handrail.core.ports import Job, Ledger
from handrail.hosts import asgi, jinja
from handrail.hosts.fastapi.middleware import OUTGOING, Outgoing
from handrail.hosts.guest import PREFIX, Account, Guest, GuestVisit
from handrail.ledgers.sqlalchemy.session import SessionLedger, transact
from handrail.web.messages import Cookie
from handrail.web.uploads import Multipart, file_broken

T = TypeVar("T")

SESSION_COOKIE, NOTICE_COOKIE = "handrail_browser", "handrail_notice"


class FastApiVisit(GuestVisit):
    """`account` is the error, and `db` None, if the site's dependencies raised one."""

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
        self._outgoing: Outgoing = request.scope[OUTGOING]
        self.mount = guest.mount_at(quote(request.scope.get("root_path", "")) + PREFIX)
        self.location = asgi.location_of(request.scope)
        self.address = request.client.host if request.client else ""
        self.language = request.headers.get("accept-language", "")
        self.cookies = request.cookies

    def account(self) -> Account:
        if isinstance(self._account, Exception):
            raise self._account
        return self._account

    def session(self) -> str:
        new = self._outgoing.cookies.get(SESSION_COOKIE)
        return new.value if new else self.cookies.get(SESSION_COOKIE, "")

    def issue_token(self) -> str:
        """Our own part of the token, tied to the cookie and the person, is the whole of it here."""
        self._outgoing.holds_token = True
        if not self.session():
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
        return transact(self._session(), job)

    async def read_multipart(self, max_body: int) -> Multipart:
        # The server reads only as much as the request declares, or else all of it.
        if "content-length" not in self._request.headers:
            raise file_broken()
        # The visit runs in `AsyncSession.run_sync` or in a thread, and the body is the loop's.
        if isinstance(self._db, AsyncSession):
            return await_only(asgi.read_multipart(self._request))
        return from_thread.run(asgi.read_multipart, self._request)

    def status_of(self, error: Exception) -> int:
        return error.status_code if isinstance(error, HTTPException) else 500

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

    def _session(self) -> Session:
        assert self._db is not None
        return self._db.sync_session if isinstance(self._db, AsyncSession) else self._db
