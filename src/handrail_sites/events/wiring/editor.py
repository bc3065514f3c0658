"""Wiring."""

from starlette.routing import Route

from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.chore import Chore
from handrail_sites.events import pictures
from handrail_sites.events.organiser import covers, form_pages, previewing, question_page
from handrail_sites.events.organiser.access import Page, for_organisers
from handrail_sites.events.settings import EventsSettings

# Under `/organiser`, and for organisers alone.
ORGANISER_PAGES: dict[str, Page] = {
    "/events/{event_id}/cover": covers.cover_page,
    "/events/{event_id}/questions": question_page.questions_page,
}
TEMPLATE_GLOBALS: dict[str, object] = {}


def routes(host: Host, database: Database, settings: EventsSettings) -> list[Route]:
    forms = {"/new": form_pages.new_page, "/events/{event_id}/edit": form_pages.edit_page}
    previews = [
        previewing.route(host.page(f"/organiser{path}", for_organisers(page), slow=True), settings)
        for path, page in forms.items()
    ]
    return [*pictures.routes(database), *previews]


def chores(database: Database, settings: EventsSettings) -> list[Chore]:
    return []
