"""Wiring."""

from starlette.routing import Route

from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.chore import Chore
from handrail_sites.events import descriptions
from handrail_sites.events.organiser.access import Page
from handrail_sites.events.questions import MAX_ANSWER
from handrail_sites.events.registering import answers, limits
from handrail_sites.events.settings import EventsSettings

# Under `/organiser`, and for organisers alone.
ORGANISER_PAGES: dict[str, Page] = {}
TEMPLATE_GLOBALS: dict[str, object] = {
    "answer_lines": answers.answer_lines,
    "answerable": answers.answerable,
    "descriptions": descriptions,
    "is_at_limit": limits.is_at_limit,
    "MAX_ANSWER": MAX_ANSWER,
    "questions_version": answers.questions_version,
    "zip": zip,
}


def routes(host: Host, database: Database, settings: EventsSettings) -> list[Route]:
    return []


def chores(database: Database, settings: EventsSettings) -> list[Chore]:
    return []
