"""What Events does by the clock. Each chore reads first, and writes only if something is due."""

import time
from collections.abc import Callable
from datetime import UTC, datetime

from handrail.ledgers.sqlalchemy import Database
from handrail.sites.chore import Chore
from handrail.sites.events.mail.delivery import Postman
from handrail.sites.events.mail.reminders import queue_reminders
from handrail.sites.events.organiser.uploading import free_abandoned_preview
from handrail.sites.events.settings import EventsSettings
from handrail.sites.events.store import stale
from handrail.sites.events.waiting_list import pass_on_overdue_offers


def chores(database: Database, settings: EventsSettings) -> list[Chore]:
    def every(seconds: float, work: Callable[[Database, datetime], None]) -> Chore:
        return Chore(seconds, lambda _: work(database, datetime.fromtimestamp(time.time(), UTC)))

    always = [
        every(1, pass_on_overdue_offers),
        every(60, stale.remove),
        Chore(60, lambda _: free_abandoned_preview()),
    ]
    if not settings.sends_mail:
        return always
    return [*always, Chore(0.5, Postman(database, settings).deliver), every(30, queue_reminders)]
