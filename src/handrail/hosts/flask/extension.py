"""The extension: its endpoints, its commands and the templates' `ui`."""

from contextlib import suppress
from functools import cache
from urllib.parse import urlencode

import click
import flask
from flask import Blueprint, Flask, Response, current_app, request
from flask.cli import AppGroup, ScriptInfo
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.local import LocalProxy

from handrail.core.site import Site
from handrail.hosts.flask.effects import FlaskDriver
from handrail.hosts.flask.identity import rename_everybody
from handrail.hosts.flask.visit import FlaskVisit
from handrail.hosts.guest import PREFIX, Guest, settings_from
from handrail.ledgers.sqlalchemy.upkeep import clean_ledger, require_ledger, upgrade_ledger
from handrail.web.cookies import set_cookies
from handrail.web.messages import Body, HttpRequest, Redirect
from handrail.web.policy import is_https
from handrail.web.sizes import body_limit
from handrail.web.uploads import is_upload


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
        self._site.refuse_dependencies()
        guest = Guest(self._site, settings_from(app.config.get), app.secret_key)
        effects = FlaskDriver(guest.mount_at(PREFIX), app, self._db)
        if _is_about_to_serve(app):
            with app.app_context():
                needs_newest = effects.is_needed or self._site.remote is not None
                require_ledger(self._db.engine, "Run: flask handrail upgrade", needs_newest)
        app.extensions["handrail"] = self
        app.extensions["handrail.effects"] = effects
        app.register_blueprint(self._endpoints(guest))
        app.cli.add_command(self._commands(effects))
        app.jinja_env.globals["ui"] = LocalProxy(lambda: FlaskVisit(guest, self._db).widgets())

        rename_once = cache(lambda: rename_everybody(self._db.engine))

        @app.before_request
        def keep_rows_with_their_people() -> None:
            """Before any view can change a password. If the database is away, the next try does."""
            with suppress(SQLAlchemyError):
                rename_once()

        @app.before_request
        def take_up_effects() -> None:
            # A test's database may be one connection, which a second thread must not share.
            if not app.testing:
                effects.start()

        @app.after_request
        def allow_webmcp(response: Response) -> Response:
            response.headers.update(guest.page_headers(response.headers))
            return response

    def _endpoints(self, guest: Guest) -> Blueprint:
        blueprint = Blueprint("handrail", __name__, url_prefix=PREFIX)

        @blueprint.url_value_preprocessor
        def check_csrf_ourselves(*_: object) -> None:
            # CSRFProtect would refuse with a page, not a result. It may be set up after us.
            protection = current_app.extensions.get("csrf")
            if protection:
                protection.exempt(blueprint)

        @blueprint.route("/<path:path>", methods=["GET", "POST", "OPTIONS"])
        def endpoint(path: str) -> Response:
            asked = _asked(guest.site, path)
            answer = guest.answer(FlaskVisit(guest, self._db), asked)
            response = _response(answer)
            secure = is_https(request.scheme, asked.headers, guest.settings)
            set_cookies(response, answer.cookies, secure=secure)
            return response

        return blueprint

    def _commands(self, effects: FlaskDriver) -> AppGroup:
        commands = AppGroup("handrail", help="Look after Handrail's tables.")

        @commands.command("upgrade")
        def upgrade() -> None:
            """Create or upgrade Handrail's tables."""
            upgrade_ledger(self._db.engine)
            rename_everybody(self._db.engine)
            click.echo("Handrail's tables are up to date.")

        @commands.command("clean")
        def clean() -> None:
            """Remove old idempotency keys and unspent intents."""
            click.echo(f"Rows cleaned: {clean_ledger(self._db.engine)}.")

        @commands.command("effects")
        def try_effects() -> None:
            """Try the effects that are due, and close those whose time is up."""
            click.echo(f"Effects tried: {effects.finish_due()}.")

        return commands


def _asked(site: Site, path: str) -> HttpRequest:
    query = request.query_string.decode("latin-1")
    headers = {name.lower(): value for name, value in request.headers}
    body = b"" if is_upload(path) else _body(body_limit(site, path))
    return HttpRequest(request.method, path, query, headers, request.cookies, body)


def _response(answer: Body | Redirect) -> Response:
    if isinstance(answer, Body):
        return Response(answer.content, answer.status, dict(answer.headers))
    if answer.notice:
        flask.flash(answer.notice, "error" if answer.refused else "message")
    return Response(status=303, headers={"location": answer.location})


def _body(limit: int) -> bytes:
    if request.content_length is not None and request.content_length <= limit:
        # If one of the site's own hooks has read the form, only its fields are left.
        return request.get_data() or urlencode(list(request.form.items(multi=True))).encode()
    body = b""
    while len(body) <= limit:
        more = request.stream.read(limit + 1 - len(body))
        if not more:
            break
        body += more
    return body


def _is_about_to_serve(app: Flask) -> bool:
    """Tests and the other `flask` commands load the app in order to make its tables."""
    context = click.get_current_context(silent=True)
    if context is not None and isinstance(context.obj, ScriptInfo):
        return context.command.name == "run"
    return not app.testing
