"""One request to a Flask site."""

import math
from typing import Any, TypeVar

import flask
from flask import current_app, request
from flask_login import current_user
from flask_sqlalchemy import SQLAlchemy
from flask_wtf.csrf import generate_csrf, validate_csrf
from jinja2 import TemplateNotFound
from werkzeug.exceptions import BadRequest, HTTPException, RequestEntityTooLarge
from werkzeug.urls import iri_to_uri
from wtforms import ValidationError

from handrail.core.call import Call
from handrail.core.ports import Job
from handrail.core.results import Refusal
from handrail.core.surroundings import Async
from handrail.hosts import jinja
from handrail.hosts.flask.identity import FlaskLedger, lasting_name
from handrail.hosts.guest import PREFIX, Account, Guest, GuestVisit
from handrail.hosts.statuses import refusal_of_status
from handrail.web.uploads import FIELD, Multipart, file_broken, file_too_large

T = TypeVar("T")


class FlaskVisit(GuestVisit):
    def __init__(self, guest: Guest, db: SQLAlchemy) -> None:
        self._db = db
        self.effects = current_app.extensions["handrail.effects"]
        self.mount = guest.mount_at(iri_to_uri(request.script_root) + PREFIX)
        self.location = iri_to_uri(request.script_root + request.full_path.removesuffix("?"))
        self.address = request.remote_addr or ""
        self.scheme = request.scheme
        self.language = request.headers.get("accept-language", "")
        self.cookies = request.cookies

    @property
    def request(self) -> flask.Request:
        return request._get_current_object()  # type: ignore[attr-defined,no-any-return]

    def wait(self, work: Async[T], call: Call) -> T:
        return current_app.ensure_sync(work)()  # type: ignore[no-any-return]

    def refusal_for(self, error: Exception) -> Refusal | None:
        if not isinstance(error, HTTPException):
            return None
        return refusal_of_status(error.code or 500, error.description)

    def account(self) -> Account:
        if not hasattr(current_app, "login_manager"):
            return Account(None, None)
        user = current_user._get_current_object()
        if not user.is_authenticated:
            return Account(user, None)
        return Account(user, user.get_id(), lasting_name(user))

    def sign_in_once(self, user: Any) -> None:
        if hasattr(current_app, "login_manager"):
            # Flask-Login's own `login_user` would write to the session's cookie.
            flask.g._login_user = user or current_app.login_manager.anonymous_user()  # noqa: SLF001

    def cookie_session(self) -> str:
        field = current_app.config.get("WTF_CSRF_FIELD_NAME", "csrf_token")
        return str(flask.session.get(field, ""))

    def issue_token(self) -> str:
        return str(generate_csrf())

    def accepts_token(self, token: str) -> bool:
        try:
            # A page's tools last as long as its session, which the token is tied to.
            validate_csrf(token, time_limit=math.inf)
        except ValidationError:
            return False
        return True

    def ledger(self) -> FlaskLedger:
        user, id, _ = self.account()
        return FlaskLedger(self._db.session(), None if id is None else user)

    async def run(self, job: Job[T]) -> T:
        return self.ledger().transact(job)

    async def read_multipart(self, max_body: int) -> Multipart:
        # Werkzeug reads as much as the request declares, which has been checked, or else all of it.
        if request.content_length is None:
            raise file_broken()
        try:
            fields = list(request.form.items(multi=True))
        except RequestEntityTooLarge:
            raise file_too_large() from None
        except BadRequest:
            raise file_broken() from None
        file = request.files.get(FIELD)
        return Multipart(fields, file.filename or "", file.read()) if file else Multipart(fields)

    def render_own(self, name: str, context: dict[str, Any]) -> str | None:
        try:
            template = current_app.jinja_env.get_template(name)
        except TemplateNotFound:
            return None
        return flask.render_template(template, **context)

    def render_default(self, name: str, context: dict[str, Any]) -> str:
        return jinja.render_default(name, context)
