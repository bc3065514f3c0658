"""The two applications that the command serves: Events alone, and the demo."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from handrail.ledgers.sqlalchemy import Database
from handrail.sites.background import in_background
from handrail.sites.events import chores as events_chores
from handrail.sites.events import routes as events
from handrail.sites.events import tables as events_tables
from handrail.sites.events.samples import add_samples
from handrail.sites.events.settings import EventsSettings
from handrail.sites.shop import app as shop


def set_up(database: Database, *, demo: bool) -> None:
    """Create or upgrade the tables. Any number of processes may do it at once."""
    database.migrate(events_tables.MIGRATIONS)
    if demo:
        with database.transaction() as db:
            add_samples(db, datetime.now(UTC))
        shop.set_up(database)


def build(database: Database, settings: EventsSettings) -> Starlette:
    set_up(database, demo=settings.demo)
    routes = [
        Route("/healthz", PlainTextResponse("ok")),
        *(shop.routes(database, settings) if settings.demo else ()),
        *events.routes(database, settings),
    ]

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with in_background(events_chores.chores(database, settings)):
            yield
        database.close()

    return Starlette(routes=routes, lifespan=lifespan)


# Each worker calls one of these, and gets its settings from the environment.


def serve() -> Starlette:
    return build(Database(os.environ["HANDRAIL_DB"]), EventsSettings(demo=False))


def demo() -> Starlette:
    return build(Database(os.environ["HANDRAIL_DB"]), EventsSettings(demo=True))
