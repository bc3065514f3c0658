"""How seats pass down a waiting list. Whoever frees or adds a seat calls `offer_seats`."""

from datetime import datetime

from sqlalchemy import Connection

from handrail.ledgers.sqlalchemy import Database, record_command
from handrail_sites.events.event import Event
from handrail_sites.events.store import deployment, events, outbox, waiting

_SHORTEST_HOLD = 15 * 60  # seconds


def offer_seats(db: Connection, event_id: str, now: datetime) -> None:
    """In the transaction that freed them, so that nobody else ever sees them free."""
    event = events.get(db, event_id, lock=True)
    if event is None or event.status != "published" or event.state(now) != "open":
        return
    if places := waiting.first_waiting(db, event_id, event.seats_left):
        until = _hold_until(event, now, deployment.offer_ttl(db))
        for place in places:
            waiting.offer(db, place, until)
            record_command(db, "offer_seat", place.id)
        outbox.add(db, "offer", places, now)


def pass_on_overdue_offers(database: Database, now: datetime) -> None:
    with database.transaction(writes=False) as db:
        event_ids = {place.event_id for place in waiting.overdue(db, now)}
    for event_id in event_ids:
        with database.transaction() as db:
            # Read again under the lock: the person or another worker may have been quicker.
            events.get(db, event_id, lock=True)
            for place in waiting.overdue(db, now):
                if place.event_id == event_id:
                    waiting.end(db, place, "lapsed")
                    record_command(db, "end_offer", place.id)
            offer_seats(db, event_id, now)


def _hold_until(event: Event, now: datetime, longest: float) -> float:
    """Close to the event, half of the time left, so that the next in line has a turn too."""
    left = max(event.starts_at.timestamp(), event.closes_at.timestamp()) - now.timestamp()
    return now.timestamp() + min(longest, max(left / 2, _SHORTEST_HOLD))
