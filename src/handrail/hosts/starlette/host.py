"""A site served by Starlette."""

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from handrail.core.actions import Action
from handrail.core.call import Call
from handrail.core.pipeline import Pipeline
from handrail.core.ports import Visitor
from handrail.core.settings import Settings
from handrail.core.site import Site
from handrail.hosts.starlette.endpoints import Endpoints
from handrail.hosts.starlette.pages import Page, show_page
from handrail.hosts.starlette.sessions import Sessions
from handrail.hosts.starlette.templates import Templates
from handrail.hosts.starlette.uploads import Uploads
from handrail.hosts.starlette.visit import Visit
from handrail.ledgers.sqlalchemy import Database
from handrail.web.policy import webmcp_headers

_PAGE_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "cache-control": "no-store",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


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
        database.migrate()
        self._base = base.rstrip("/")
        secret = settings.secret or database.signing_secret()
        self._pipeline = Pipeline(site, settings, secret, f"{self._base}/_handrail")
        self._database = database
        self._templates = templates or Templates()
        self._cookie = "handrail" + self._base.replace("/", "_")
        self._sessions = Sessions(self._pipeline.signer, self._cookie, settings.session_ttl)
        self._headers = {**_PAGE_HEADERS, **webmcp_headers(settings)}
        self._throttle = None
        if settings.rate_limit:
            from handrail.hosts.throttle import Throttle

            self._throttle = Throttle()
        self.routes = [Route(f"{self._pipeline.prefix}/{{path:path}}", Endpoints(self))]

    def page(self, path: str, page: Page, *, slow: bool = False) -> Route:
        """A route for `page(call, request) -> Response`, which may read but not write.

        A refusal that it raises becomes an error page. A `slow` page runs in a thread.
        """

        async def endpoint(request: Request) -> Response:
            return await show_page(self, page, request, slow=slow)

        endpoint.is_handrail_page = True  # type: ignore[attr-defined]
        return Route(self._base + path, endpoint, name=page.__name__)

    def upload(self, path: str, action: Action, *, max_bytes: int) -> Route:
        """A route that takes an `upload_form` to a write, which calls `uploaded_file(call)`.

        The session, the form's origin and the action's `allow` are checked before the body is
        read. Serve the form's page at the same path: a refusal is shown there.
        """
        path = self._base + path
        return Route(path, Uploads(self, path, action, max_bytes), methods=["POST"])

    def background_call(self, db: Connection, language: str) -> Call:
        """Nobody's call, with which work outside any request can translate, sign and render."""
        call = Call(self._pipeline, Visitor("", "", "", language, signed_in=False), "command")
        call.db = db
        return call

    def _finish(self, visit: Visit, response: Response) -> Response:
        for name, value in self._headers.items():
            response.headers.setdefault(name, value)
        response.raw_headers.extend(visit.cookie_headers())
        return response
