"""What Events does by the clock. Each chore reads first, and writes only if something is due."""

import time
from collections.abc import Callable
from datetime import UTC, datetime

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.chore import Chore
from handrail_sites.events.mail.delivery import Postman
from handrail_sites.events.mail.reminders import queue_reminders
from handrail_sites.events.organiser.uploading import free_abandoned_preview
from handrail_sites.events.settings import EventsSettings
from handrail_sites.events.store import stale
from handrail_sites.events.waiting_list import pass_on_overdue_offers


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
