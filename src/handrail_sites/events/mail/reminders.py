"""A reminder the day before: once for each start, so a moved event gets another."""

from datetime import datetime

from handrail.ledgers.sqlalchemy import Database, record_command
from handrail_sites.events import event_store
from handrail_sites.events.mail import outbox
from handrail_sites.events.registering import registrations

# In seconds.
AHEAD = 86_400
QUIET = 3600  # after registering, when the confirmation is reminder enough


def queue_reminders(database: Database, now: datetime) -> None:
    at = now.timestamp()
    window = (int(at), int(at) + AHEAD, at - QUIET)
    with database.transaction(writes=False) as db:
        event_ids = {each.event_id for each in registrations.unreminded(db, *window)}
    for event_id in event_ids:
        with database.transaction() as db:
            # Read again under the lock: another worker may have been quicker.
            event = event_store.get(db, event_id, lock=True)
            due = registrations.unreminded(db, *window, event_id)
            if event and due:
                registrations.mark_reminded(db, due, event.starts_at)
                outbox.add(db, "reminder", due, now)
                record_command(db, "remind_attendees", event_id)
