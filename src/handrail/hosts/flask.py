"""The Flask extension, for a site with Flask-SQLAlchemy and, if people sign in, Flask-Login."""

from typing import Any
from urllib.parse import urlencode

import click
import flask
from flask import Blueprint, Flask, Response, current_app, request
from flask.cli import AppGroup, ScriptInfo
from flask_login import current_user
from flask_sqlalchemy import SQLAlchemy
from flask_wtf.csrf import generate_csrf, validate_csrf
from jinja2 import TemplateNotFound
from werkzeug.exceptions import HTTPException
from werkzeug.local import LocalProxy
from werkzeug.urls import iri_to_uri
from wtforms import ValidationError

from handrail.core.inputs import MAX_BODY
from handrail.core.ports import Job, Ledger
from handrail.core.replies import Reply
from handrail.core.site import Site
from handrail.hosts.guest import PREFIX, Account, Guest, Visit, settings_from
from handrail.ledgers.sqlalchemy.session import SessionLedger, transact
from handrail.ledgers.sqlalchemy.upkeep import clean_ledger, require_ledger, upgrade_ledger
from handrail.web.messages import HttpRequest, Redirect
from handrail.web.rendering import render_with

__all__ = ["Handrail"]


class Handrail:
    """Serves `site` under `/_handrail`, and gives every template its widgets as `ui`.

    Call `init_app` after the actions are declared, and after `db.init_app`.
    """

    def __init__(self, site: Site, db: SQLAlchemy, app: Flask | None = None) -> None:
        self._site = site
        self._db = db
        if app is not None:
            self.init_app(app)

    def init_app(self, app: Flask) -> None:
        guest = Guest(self._site, settings_from(app.config.get), app.secret_key)
        if _is_about_to_serve(app):
            with app.app_context():
                require_ledger(self._db.engine, "Run: flask handrail upgrade")
        app.extensions["handrail"] = self
        app.register_blueprint(self._endpoints(guest))
        app.cli.add_command(self._commands())
        app.jinja_env.globals["ui"] = LocalProxy(lambda: guest.widgets(_Visit(self._db)))

        @app.after_request
        def allow_webmcp(response: Response) -> Response:
            response.headers.update(guest.page_headers(response.headers))
            return response

    def _endpoints(self, guest: Guest) -> Blueprint:
        blueprint = Blueprint("handrail", __name__, url_prefix=PREFIX)

        @blueprint.url_value_preprocessor
        def check_csrf_ourselves(*_: object) -> None:
            # CSRFProtect would refuse with a page, not a result. It may be set up after us.
            if protection := current_app.extensions.get("csrf"):
                protection.exempt(blueprint)

        @blueprint.route("/<path:path>", methods=["GET", "POST"])
        def endpoint(path: str) -> Any:
            query, headers = request.query_string.decode("latin-1"), request.headers
            asked = HttpRequest(request.method, path, query, headers, _body())  # type: ignore[arg-type]
            answer = guest.answer(_Visit(self._db), asked)
            if isinstance(answer, Redirect):
                if answer.notice:
                    flask.flash(answer.notice)
                redirect = flask.redirect(answer.location, 303)
                redirect.headers.extend(("set-cookie", cookie) for cookie in answer.cookies)
                return redirect
            return Response(answer.content, answer.status, dict(answer.headers))

        return blueprint

    def _commands(self) -> AppGroup:
        commands = AppGroup("handrail", help="Look after Handrail's tables.")

        @commands.command("upgrade")
        def upgrade() -> None:
            """Create or upgrade Handrail's tables."""
            upgrade_ledger(self._db.engine)
            click.echo("Handrail's tables are up to date.")

        @commands.command("clean")
        def clean() -> None:
            """Remove old idempotency keys and unspent intents."""
            click.echo(f"Rows cleaned: {clean_ledger(self._db.engine)}.")

        return commands


class _Visit(Visit):
    def __init__(self, db: SQLAlchemy) -> None:
        self._db = db
        self.prefix = iri_to_uri(request.script_root) + PREFIX
        self.location = iri_to_uri(request.script_root + request.full_path.removesuffix("?"))
        self.address = request.remote_addr or ""
        self.language = request.headers.get("accept-language", "")
        self.cookie_header = request.headers.get("cookie", "")

    def account(self) -> Account:
        if not hasattr(current_app, "login_manager"):
            return Account(None, None)
        user = current_user._get_current_object()
        return Account(user, user.get_id() if user.is_authenticated else None)

    def session(self) -> str:
        field = current_app.config.get("WTF_CSRF_FIELD_NAME", "csrf_token")
        return str(flask.session.get(field, ""))

    def issue_token(self) -> str:
        return str(generate_csrf())

    def accepts_token(self, token: str) -> bool:
        try:
            validate_csrf(token)
        except ValidationError:
            return False
        return True

    def ledger(self) -> Ledger:
        return SessionLedger(self._db.session())

    def transact(self, job: Job[Reply]) -> Reply:
        return transact(self._db.session(), job)

    def status_of(self, error: Exception) -> int:
        return (isinstance(error, HTTPException) and error.code) or 500

    def render(self, name: str, context: dict[str, Any]) -> str:
        try:
            template = current_app.jinja_env.get_template(name)
        except TemplateNotFound:
            return render_with(None, name, context)
        return flask.render_template(template, **context)


def _body() -> bytes:
    if request.content_length is None or request.content_length > MAX_BODY:
        body = b""
        while len(body) <= MAX_BODY and (more := request.stream.read(MAX_BODY + 1 - len(body))):
            body += more
        return body
    # If one of the site's own hooks has read the form, only its fields are left.
    return request.get_data() or urlencode(list(request.form.items(multi=True))).encode()


def _is_about_to_serve(app: Flask) -> bool:
    """Tests and the other `flask` commands load the app in order to make its tables."""
    context = click.get_current_context(silent=True)
    if context is not None and isinstance(context.obj, ScriptInfo):
        return context.command.name == "run"
    return not app.testing
