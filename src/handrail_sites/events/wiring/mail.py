"""Wiring."""

import time
from datetime import UTC, datetime

from starlette.routing import Route

from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.chore import Chore
from handrail_sites.events.mail.confirm_page import confirm_page
from handrail_sites.events.mail.lapsing import settle_unconfirmed
from handrail_sites.events.organiser import message_pages
from handrail_sites.events.organiser.access import Page
from handrail_sites.events.settings import EventsSettings

# Under `/organiser`, and for organisers alone.
ORGANISER_PAGES: dict[str, Page] = {
    "/events/{event_id}/messages": message_pages.messages_page,
    "/events/{event_id}/messages/{message_id}": message_pages.message_page,
}
TEMPLATE_GLOBALS: dict[str, object] = {}


def routes(host: Host, database: Database, settings: EventsSettings) -> list[Route]:
    return [host.page("/confirm/{token}", confirm_page)]


def chores(database: Database, settings: EventsSettings) -> list[Chore]:
    if not settings.sends_mail:
        return []
    return [
        Chore(30, lambda _: settle_unconfirmed(database, datetime.fromtimestamp(time.time(), UTC)))
    ]
