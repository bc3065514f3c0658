"""A site served by Starlette."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from inspect import iscoroutinefunction

from markupsafe import Markup
from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from handrail.core.actions import Action
from handrail.core.call import Call
from handrail.core.ports import Visitor
from handrail.core.settings import Settings
from handrail.core.site import Mount, Site
from handrail.core.turns import Turn
from handrail.hosts.remote.serving import REMOTE_PATHS, RemoteEndpoint
from handrail.hosts.starlette.effects import StarletteDriver
from handrail.hosts.starlette.endpoints import AssistantsEndpoint, Endpoints, UploadEndpoint
from handrail.hosts.starlette.pages import Page, PageRoute, show_page
from handrail.hosts.starlette.sessions import Sessions
from handrail.hosts.starlette.templates import Templates
from handrail.hosts.starlette.visit import StarletteVisit
from handrail.hosts.throttle import Throttle
from handrail.ledgers.sqlalchemy import Database
from handrail.web.uploads import UploadRoute, upload_token
from handrail.web.widgets import key_field


class Host:
    """Put `routes` and each `page(...)` in the application's list of routes.

    `base` is the path that the site lives under, such as "/shop". Each base has its own sessions.
    """

    def __init__(
        self,
        site: Site,
        database: Database,
        *,
        templates: Templates | None = None,
        settings: Settings | None = None,
        base: str = "",
    ) -> None:
        settings = settings or Settings()
        templates = templates or Templates()
        site.refuse_dependencies()
        for action in site.actions.values():
            # The transaction waits in a thread, while the coroutine runs on the event loop.
            action.slow |= any(map(iscoroutinefunction, action.functions))
        database.migrate()
        self._base = base.rstrip("/")
        secret = settings.secret or database.signing_secret()
        self._mount = Mount(site, settings, secret, f"{self._base}/_handrail")
        sessions = Sessions(self._mount.signer, self._base, settings.session_ttl)
        self._effects = StarletteDriver(self._mount, database)
        self._open_visit = partial(
            StarletteVisit, self._mount, sessions, database, templates, self._effects
        )
        self._throttle = Throttle() if settings.rate_limit else None
        endpoints = Endpoints(site, self._open_visit, self._throttle, templates.assets)
        self.routes = [Route(f"{self._mount.prefix}/{{path:path}}", endpoints)]
        if self._mount.remote:
            remote = RemoteEndpoint(self._mount, f"{self._base}/mcp", self._throttle)
            self.routes += [
                Route(
                    f"{self._base}/{path}", AssistantsEndpoint(site, self._open_visit, remote, path)
                )
                for path in REMOTE_PATHS
            ]

    def lifespan(self, app: object = None) -> AbstractAsyncContextManager[None]:
        """For `Starlette(lifespan=…)`: take up effects at start-up, not at the first request."""
        return self._effects.running()

    def page(self, path: str, page: Page, *, slow: bool = False) -> Route:
        """A route for `page(call, request) -> Response`, which may read but not write.

        A refusal that it raises becomes an error page. A `slow` page runs in a thread.
        """

        async def endpoint(request: Request) -> Response:
            visit = self._open_visit(request.scope, request.receive)
            return await show_page(visit, page, request, slow)

        return PageRoute(self._base + path, endpoint, name=page.__name__)

    def upload(self, path: str, action: Action, *, max_bytes: int) -> Route:
        """A route that takes an `upload_form` to a write, which calls `uploaded_file(call)`.

        The session, the form's origin and the action's `allow` are checked before the body is
        read. Serve the form's page at the same path: a refusal is shown there.
        """
        route = UploadRoute(self._base + path, action, max_bytes)
        endpoint = UploadEndpoint(self._open_visit, self._throttle, route)
        return Route(route.path, endpoint, methods=["POST"])

    def background_call(self, db: Connection, language: str) -> Call:
        """Nobody's call, with which work outside any request can translate, sign and render."""
        turn = Turn(self._mount, Visitor("", "", "", language, signed_in=False), "command")
        turn.call.db = db
        return turn.call


def upload_form(call: Call, path: str, *, caller: Callable[[], str]) -> Markup:
    """The form for the upload route at `path`: `{% call upload_form(call, path) %}`."""
    url = f"{path}?t={upload_token(Turn.of(call), path)}"
    start = Markup('<form method="post" action="{}" enctype="multipart/form-data">').format(url)
    return Markup(f"{start}{key_field()}{caller()}</form>")
