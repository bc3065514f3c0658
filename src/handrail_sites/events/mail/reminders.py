"""A reminder the day before: once for each start, so a moved event gets another."""

from datetime import datetime

from sqlalchemy import select, update

from handrail.ledgers.sqlalchemy import Database, record_command
from handrail_sites.events import event_store
from handrail_sites.events.mail import outbox
from handrail_sites.events.tables import events, registrations

# In seconds.
AHEAD = 86_400
QUIET = 3600  # after registering, when the confirmation is reminder enough


def queue_reminders(database: Database, now: datetime) -> None:
    """The statement that marks an attendee also names them, so two workers cannot both remind."""
    at, seat = now.timestamp(), registrations.c
    is_due = (
        seat.event_id == events.c.id,
        events.c.status == "published",
        events.c.starts_at.between(int(at) + 1, int(at) + AHEAD),
        seat.status == "active",
        seat.created_at < at - QUIET,
        seat.reminded_for.is_distinct_from(events.c.starts_at),
    )
    mark = update(registrations).where(*is_due).values(reminded_for=events.c.starts_at)
    with database.transaction(writes=False) as db:
        event_ids = db.scalars(select(events.c.id).where(*is_due).distinct()).all()
    for event_id in event_ids:
        with database.transaction() as db:
            event_store.get(db, event_id, lock=True)
            theirs = mark.where(events.c.id == event_id)
            due = db.execute(theirs.returning(seat.id, seat.email, seat.language)).all()
            if due:
                outbox.add(db, "reminder", due, now)
                record_command(db, "remind_attendees", event_id)
