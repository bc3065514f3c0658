"""Wiring."""

from starlette.routing import Route

from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.chore import Chore
from handrail_sites.events import pictures
from handrail_sites.events.organiser.access import Page
from handrail_sites.events.settings import EventsSettings

# Under `/organiser`, and for organisers alone.
ORGANISER_PAGES: dict[str, Page] = {}
TEMPLATE_GLOBALS: dict[str, object] = {}


def routes(host: Host, database: Database, settings: EventsSettings) -> list[Route]:
    return pictures.routes(database)


def chores(database: Database, settings: EventsSettings) -> list[Chore]:
    return []
