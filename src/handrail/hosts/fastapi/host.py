"""The router, and the dependency that gives a page its widgets."""

from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache, partial
from operator import attrgetter
from typing import Annotated, Any, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from fastapi.templating import Jinja2Templates
from sqlalchemy import Engine
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession
from sqlalchemy.orm import scoped_session
from sqlalchemy.util import greenlet_spawn
from starlette.exceptions import HTTPException

from handrail.core.errors import SetupError
from handrail.core.ports import Job
from handrail.core.settings import Settings
from handrail.core.site import Site
from handrail.hosts.asgi import query_of, read_body, replaying
from handrail.hosts.fastapi.dependencies import Dependencies, check_dependencies
from handrail.hosts.fastapi.effects import FastApiDriver
from handrail.hosts.fastapi.middleware import OUTGOING, Middleware
from handrail.hosts.fastapi.visit import FastApiVisit
from handrail.hosts.guest import PREFIX, Account, Guest
from handrail.hosts.remote.serving import REMOTE_PATHS
from handrail.ledgers.sqlalchemy.upkeep import require_ledger
from handrail.web.assets import RUNTIME
from handrail.web.messages import Body, HttpRequest, Redirect
from handrail.web.origins import cors_headers
from handrail.web.sizes import body_limit
from handrail.web.uploads import is_upload
from handrail.web.widgets import Widgets

T = TypeVar("T")

_REMEDY = "Call handrail.ledgers.sqlalchemy.upgrade_ledger(engine) in the app's lifespan."
_THREADS = 40  # as many as FastAPI has


class Handrail:
    """Serves `site` under `/_handrail` once installed. A page gets `ui` by `Depends(widgets)`.

    `user` is the site's dependency for the signed-in user or None, and `db` the one for its
    `Session` or `AsyncSession` on `engine`. `templates` may hold `handrail/*.html` of its own.
    """

    def __init__(
        self,
        site: Site,
        *,
        engine: Engine | AsyncEngine,
        db: Callable[..., Any],
        user: Callable[..., Any],
        user_id: Callable[[Any], object] = attrgetter("id"),
        secret: str | None = None,
        templates: Jinja2Templates | None = None,
        settings: Settings | None = None,
    ) -> None:
        self._guest = Guest(site, settings or Settings(), secret)
        self._engine = engine
        self._db = db
        self._user_id = user_id
        # Not FastAPI's own, or calls that wait for their dependencies could take every thread.
        self._threads = cache(lambda: CapacityLimiter(_THREADS))
        self._effects = FastApiDriver(self._guest.mount_at(PREFIX), engine, db)
        check_dependencies(site)
        self._templates = templates.env if templates else None

        async def visit(
            request: Request,
            session: Annotated[Any, Depends(db)],
            current: Annotated[Any, Depends(user)],
        ) -> FastApiVisit:
            self._effects.start()
            account = Account(current, None if current is None else user_id(current))
            return self._visit(request, account, session)

        async def widgets(visit: Annotated[FastApiVisit, Depends(visit)]) -> Widgets:
            return visit.widgets(visit.take_notice())

        async def endpoint(
            request: Request,
            visit: Annotated[FastApiVisit, Depends(visit)],
            session: Annotated[Any, Depends(db)],
        ) -> Response:
            answer = partial(self._answer, visit, request.state.handrail)
            return await self._with_dependencies(visit, session, self._blocking(session, answer))

        async def remote(request: Request, session: Annotated[Any, Depends(db)]) -> Response:
            """Not by the `user` dependency, which would refuse an assistant."""
            visit = self._visit(request, Account(None, None), session)
            return await self._with_dependencies(visit, session, self._assist(visit, session))

        self.widgets = widgets
        self._router = APIRouter(
            prefix=PREFIX,
            lifespan=self._start,
            include_in_schema=False,
            # The app's own function may expect tags, or a name that is fit for its API's client.
            generate_unique_id_function=lambda route: f"handrail_{route.name}",
        )
        self._router.add_api_route("/static/{path:path}", _static)
        self._router.add_api_route("/{path:path}", self._preflight, methods=["OPTIONS"])
        # FastAPI makes the routes itself, so the site reaches them through the class.
        route = type("Route", (_Route,), {"site": site})
        add_route = partial(self._router.add_api_route, route_class_override=route)
        for path in REMOTE_PATHS:
            add_route(f"/{path}", remote, methods=["GET", "POST", "DELETE"])
        add_route("/{path:path}", endpoint, methods=["GET", "POST"])

    def install(self, app: FastAPI) -> None:
        """Add the router, and the middleware that sends WebMCP's headers."""
        app.include_router(self._router)
        self._effects.app = app
        app.add_exception_handler(_DependencyFailed, self._answer_failure)
        app.add_middleware(Middleware, guest=self._guest)

    @asynccontextmanager
    async def _start(self, _: FastAPI) -> AsyncIterator[None]:
        needs_newest = self._effects.is_needed or self._guest.site.remote is not None
        require = partial(require_ledger, remedy=_REMEDY, needs_newest=needs_newest)
        if isinstance(self._engine, Engine):
            await run_in_threadpool(require, self._engine)
        else:
            await greenlet_spawn(require, self._engine.sync_engine)
        async with self._effects.running():
            yield

    def _visit(self, request: Request, account: Account | Exception, db: Any) -> FastApiVisit:
        if OUTGOING not in request.scope:
            raise SetupError("Call install(app) on the Handrail whose widgets this page uses.")
        if isinstance(db, scoped_session):
            raise SetupError(
                "The db dependency must yield a Session. Call the scoped_session for one."
            )
        visit = FastApiVisit(self._guest, request, account, db, self._templates)
        visit.effects, visit.user_id = self._effects, self._user_id
        return visit

    async def _with_dependencies(
        self, visit: FastApiVisit, session: Any, answering: Awaitable[Response]
    ) -> Response:
        async with AsyncExitStack() as stack:
            visit.dependencies = Dependencies(visit.request, stack, self._db, session)
            response = await answering
        if visit.has_succeeded:
            response.background = visit.dependencies.tasks
        return response

    async def _blocking(self, session: Any, work: Callable[[], T]) -> T:
        if isinstance(session, AsyncSession):
            return await session.run_sync(lambda _: work())
        return await to_thread.run_sync(work, limiter=self._threads())

    async def _assist(self, visit: FastApiVisit, session: Any) -> Response:
        """On the loop, so that a call that waits for the person holds no thread."""

        async def run(job: Job[T]) -> T:
            return await self._blocking(session, partial(visit.run_blocking, job))

        endpoint = self._guest.remote_endpoint(visit.mount, holds_thread=False)
        return _response(await endpoint.serve(visit, visit.request.state.handrail, run))

    def _answer(self, visit: FastApiVisit, asked: HttpRequest) -> Response:
        answer = self._guest.answer(visit, asked)
        visit.send_cookies(*answer.cookies)
        if isinstance(answer, Redirect):
            visit.leave_notice(answer.notice)
            return RedirectResponse(answer.location, 303)
        return _response(answer)

    async def _preflight(self, request: Request) -> Response:
        """It carries no token, so it is answered without the site's dependencies."""
        asked = HttpRequest(request.method, "", "", request.headers, {}, b"")
        return Response(status_code=204, headers=cors_headers(asked, self._guest.settings))

    def _answer_failure(self, request: Request, failure: Exception) -> Response:
        visit = self._visit(request, _translated(failure.args[0]), None)
        if request.state.handrail.path in REMOTE_PATHS:
            endpoint = self._guest.remote_endpoint(visit.mount, holds_thread=False)
            return _response(endpoint.refuse(visit, request.state.handrail, failure.args[0]))
        return self._answer(visit, request.state.handrail)


class _DependencyFailed(Exception):
    """Unwinds the site's dependencies as any error would, and is then answered with a result."""


class _Route(APIRoute):
    site: Site

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            # Read first, so that a slow client holds no connection to the database.
            asked = request.state.handrail = await _read(self.site, request)
            if not is_upload(asked.path):
                request = Request(request.scope, replaying(asked.body))
            try:
                return await handle(request)
            except Exception as error:
                raise _DependencyFailed(error) from error

        return answer


async def _read(site: Site, request: Request) -> HttpRequest:
    path = request.path_params.get("path") or request.scope["path"].rpartition(f"{PREFIX}/")[2]
    query = query_of(request.scope)
    body = b"" if is_upload(path) else await read_body(request.receive, body_limit(site, path))
    return HttpRequest(request.method, path, query, request.headers, request.cookies, body)


async def _static(path: str, request: Request) -> Response:
    return _response(RUNTIME.serve(path, request.headers))


def _response(body: Body) -> Response:
    return Response(body.content, body.status, body.headers)


def _translated(error: Exception) -> Exception:
    """A dependency that redirects is sending the visitor to sign in."""
    redirects = isinstance(error, HTTPException) and 300 <= error.status_code < 400
    return HTTPException(401) if redirects else error
