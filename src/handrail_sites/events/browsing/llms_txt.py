"""`/llms.txt`, under the name that the organisers gave the site."""

from starlette.routing import Route

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events import branding, catalogs
from handrail_sites.events.settings import EventsSettings
from handrail_sites.theme import assistants


def llms_txt(database: Database, settings: EventsSettings) -> list[Route]:
    def name() -> str:
        with database.transaction(writes=False) as db:
            return branding.stored(db).name or settings.site_name or "Events"

    links = [("Events", "/events"), ("Calendar feed", "/events.ics")]
    if settings.demo:
        links.append(("The demo shop, which has an endpoint of its own", "/shop/llms.txt"))
    return assistants.llms_txt(settings, name, catalogs.ABOUT, links)
