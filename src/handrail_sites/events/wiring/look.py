"""Wiring."""

from starlette.routing import Route

from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.chore import Chore
from handrail_sites.events import branding, descriptions, pictures
from handrail_sites.events.branding import colours
from handrail_sites.events.browsing.llms_txt import llms_txt
from handrail_sites.events.browsing.past import past_page
from handrail_sites.events.organiser.access import Page
from handrail_sites.events.organiser.site_details import site_page
from handrail_sites.events.settings import EventsSettings

# Under `/organiser`, and for organisers alone.
ORGANISER_PAGES: dict[str, Page] = {"/site": site_page}
TEMPLATE_GLOBALS: dict[str, object] = {
    "branding_of": branding.of,
    "colours_path": colours.path,
    "description_html": descriptions.as_html,
    "description_text": descriptions.as_text,
    "picture_path": pictures.path,
}


def routes(host: Host, database: Database, settings: EventsSettings) -> list[Route]:
    return [
        host.page("/past", past_page, slow=True),
        colours.route(),
        *llms_txt(database, settings),
    ]


def chores(database: Database, settings: EventsSettings) -> list[Chore]:
    return []
