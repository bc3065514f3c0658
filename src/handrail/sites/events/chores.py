"""What Events does by the clock."""

from handrail.ledgers.sqlalchemy import Database
from handrail.sites.background import Chore
from handrail.sites.events.settings import EventsSettings


def chores(database: Database, settings: EventsSettings) -> list[Chore]:
    return []
