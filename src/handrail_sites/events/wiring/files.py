"""Wiring."""

from starlette.routing import Route

from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.chore import Chore
from handrail_sites.events.organiser import attendee_uploads
from handrail_sites.events.organiser.access import Page
from handrail_sites.events.settings import EventsSettings

# Under `/organiser`, and for organisers alone.
ORGANISER_PAGES: dict[str, Page] = {
    "/events/{event_id}/attendees/import": attendee_uploads.upload_page,
    "/events/{event_id}/attendees/import/{upload_id}": attendee_uploads.preview_page,
}
TEMPLATE_GLOBALS: dict[str, object] = {}


def routes(host: Host, database: Database, settings: EventsSettings) -> list[Route]:
    return []


def chores(database: Database, settings: EventsSettings) -> list[Chore]:
    return []
