"""The two applications that the command serves: Events alone, and the demo."""

import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from datetime import UTC, datetime

from sqlalchemy.exc import SQLAlchemyError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from handrail.ledgers.outages import is_locked, is_unavailable
from handrail.ledgers.sqlalchemy import Database, clean_batch
from handrail_sites.chore import Chore, in_background
from handrail_sites.events import app as events
from handrail_sites.events import tables as events_tables
from handrail_sites.events.demo import add_samples
from handrail_sites.events.files.elsewhere import stop_reading
from handrail_sites.events.search import rebuilding
from handrail_sites.events.settings import EventsSettings
from handrail_sites.operations.origins import OriginWatch
from handrail_sites.operations.tuning import give_back_memory
from handrail_sites.shop import app as shop
from handrail_sites.shop import tables as shop_tables

# Every history of tables that a database may hold, beside the ledger's.
HISTORIES = (events_tables.MIGRATIONS, shop_tables.MIGRATIONS)

# In seconds.
_CLEANING_INTERVAL = 60
_TRIMMING_INTERVAL = 5
_UPGRADE_WAIT = 120


def upgrade(database: Database) -> None:
    """Create or upgrade the tables. Any number of processes may do it at once."""

    def migrate() -> None:
        with database.transaction(writes=False) as db:
            has_shop = shop_tables.MIGRATIONS.current(db) is not None
        database.migrate(*(HISTORIES if has_shop else [events_tables.MIGRATIONS]))
        with database.transaction(writes=False) as db:
            needs_index = rebuilding.is_requested(db)
        if needs_index:
            with database.transaction() as db:
                rebuilding.rebuild_if_requested(db)

    _patiently(migrate)


def set_up(database: Database, *, demo: bool) -> None:
    """Upgrade, and give the demo its samples and its shop."""

    def furnish() -> None:
        with database.transaction() as db:
            add_samples(db, datetime.now(UTC))
        shop.set_up(database)

    upgrade(database)
    if demo:
        _patiently(furnish)


def build(database: Database, settings: EventsSettings) -> Starlette:
    set_up(database, demo=settings.demo)
    database.use_loop()
    shop_host = shop.host_for(database, settings) if settings.demo else None
    # Routes are tried in order: the busiest come first, and the page that takes the rest last.
    *of_events, elsewhere = events.routes(database, settings)
    routes = [
        *of_events,
        Route("/healthz", PlainTextResponse("ok")),
        *(shop.routes(shop_host, settings) if shop_host else ()),
        elsewhere,
    ]

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        trimming = Chore(_TRIMMING_INTERVAL, lambda _: give_back_memory())
        chores = [cleaning(database, settings), trimming, *events.chores(database, settings)]
        async with in_background(chores), shop_host.lifespan() if shop_host else nullcontext():
            yield
        stop_reading(database.engine)
        database.close()

    app = Starlette(routes=routes, lifespan=lifespan, exception_handlers={SQLAlchemyError: _outage})
    if settings.base_url:
        app.add_middleware(OriginWatch, database, settings.base_url)
    return app


def cleaning(database: Database, settings: EventsSettings) -> Chore:
    def run(stopping: threading.Event) -> None:
        while True:
            now = datetime.fromtimestamp(time.time(), UTC)
            with database.transaction() as db:
                cleaned = clean_batch(db, now=now, session_ttl=settings.session_ttl)
                cleaned += shop.clean_up(db, now)
            # The pause lets visitors' writes in between batches.
            if not cleaned or stopping.wait(0.05):
                return

    return Chore(_CLEANING_INTERVAL, run)


async def _outage(_: Request, error: Exception) -> PlainTextResponse:
    """For pictures and the like, which read the database without the host."""
    if not is_unavailable(error):
        raise error
    return PlainTextResponse("Service Unavailable", 503)


def _patiently(step: Callable[[], None]) -> None:
    """Another process may hold the lock for as long as its own upgrade takes."""
    deadline = time.monotonic() + _UPGRADE_WAIT
    while True:
        try:
            return step()
        except Exception as error:
            if not is_locked(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.1)
