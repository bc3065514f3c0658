"""One request to a FastAPI site. FastAPI has no sessions or CSRF tokens, so a cookie stands in."""

import secrets
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from fastapi import Request
from jinja2 import Environment
from sqlalchemy.orm import Session
from starlette.exceptions import HTTPException

from handrail.core.ports import Job, Ledger
from handrail.core.replies import Reply
from handrail.hosts.guest import PREFIX, Account, Visit
from handrail.ledgers.sqlalchemy.session import SessionLedger, transact
from handrail.web.rendering import render_with

SESSION_COOKIE, NOTICE_COOKIE = "handrail_browser", "handrail_notice"
# The key of `Outgoing` in the request's scope.
OUTGOING = "handrail.outgoing"


@dataclass
class Outgoing:
    cookies: dict[str, str] = field(default_factory=dict)  # an empty value removes one
    holds_token: bool = False


class FastApiVisit(Visit):
    """`account` is the error, and `db` None, if the site's dependencies raised one."""

    def __init__(
        self,
        request: Request,
        account: Account | Exception,
        db: Session | None,
        templates: Environment | None,
    ) -> None:
        self._request = request
        self._account = account
        self._db = db
        self._templates = templates
        self._outgoing: Outgoing = request.scope[OUTGOING]
        self.cookies = self._outgoing.cookies
        query = request.scope["query_string"].decode("latin-1")
        self.prefix = quote(request.scope.get("root_path", "")) + PREFIX
        self.location = quote(request.scope["path"]) + (f"?{query}" if query else "")
        self.address = request.client.host if request.client else ""
        self.language = request.headers.get("accept-language", "")
        self.cookie_header = request.headers.get("cookie", "")

    def account(self) -> Account:
        if isinstance(self._account, Exception):
            raise self._account
        return self._account

    def session(self) -> str:
        return self.cookies.get(SESSION_COOKIE) or self._request.cookies.get(SESSION_COOKIE, "")

    def issue_token(self) -> str:
        self._outgoing.holds_token = True
        if not self.session():
            self.cookies[SESSION_COOKIE] = secrets.token_urlsafe(24)
        return ""

    def accepts_token(self, token: str) -> bool:
        # Our own part of the token, tied to the cookie and the person, is the whole of it here.
        return not token

    def ledger(self) -> Ledger:
        assert self._db is not None
        return SessionLedger(self._db)

    def transact(self, job: Job[Reply]) -> Reply:
        assert self._db is not None
        return transact(self._db, job)

    def status_of(self, error: Exception) -> int:
        return error.status_code if isinstance(error, HTTPException) else 500

    def render(self, name: str, context: dict[str, Any]) -> str:
        return render_with(self._templates, name, {"request": self._request, **context})
