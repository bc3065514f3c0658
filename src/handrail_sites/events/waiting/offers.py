"""How seats pass down a waiting list. Whoever frees or adds a seat calls `offer_seats`."""

import time
from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import Connection, func, select

from handrail.ledgers.sqlalchemy import Database, confirmation_problems, record_command
from handrail_sites.events import event_store
from handrail_sites.events.mail import outbox
from handrail_sites.events.settings import stored_offer_ttl
from handrail_sites.events.tables import events, registrations, waiting
from handrail_sites.events.waiting import holds, places
from handrail_sites.events.waiting.places import Place


def offer_seats(db: Connection, event_id: str, now: datetime) -> None:
    """Keeps the line fair: no seat is free while someone waits, and nobody is overtaken.

    Call it in the transaction that freed the seats, so that nobody else ever sees them free. The
    event is locked before its seats are counted, so that two callers cannot offer the same one.
    Each offer holds its seat at once, and its mail is queued with it.
    """
    event = event_store.get(db, event_id, lock=True)
    if event is None or event.status != "published":
        return
    # Those in line joined while it was open, so an opening that was moved later holds none back.
    if event.state(now) not in ("open", "upcoming"):
        return
    first = places.first_waiting(db, event_id, event.seats_left)
    if not first:
        return
    until = holds.first_end(event, now.timestamp(), stored_offer_ttl(db))
    for place in first:
        places.offer(db, place, until)
        record_command(db, "offer_seat", place.id)
    outbox.add(db, "offer", first, now)


def resume_hold(db: Connection, place_id: str, now: float) -> None:
    """Call it just before the offer's mail is settled, in that transaction.

    The event's lock keeps the timer from seeing the mail gone and the pause not yet added.
    """
    place = places.get(db, place_id, lock=True)
    if place and place.status == "offered":
        event = event_store.existing(db, place.event_id)
        paused_at = outbox.unsent_offers(db, [place.id]).get(place.id)
        places.hold_until(db, place, holds.end(place.held_until, event, paused_at, now))


def pass_on_overdue_offers(
    database: Database, now: datetime, has_mail_server: bool = False
) -> None:
    """Each event has a transaction of its own, in which its offers lapse and are made again."""
    with database.transaction(writes=False) as db:
        event_ids = {place.event_id for place in _run_out(db, now, has_mail_server)}
    for event_id in event_ids:
        with database.transaction() as db:
            # Read again under the lock: the person or another worker may have been quicker.
            event_store.get(db, event_id, lock=True)
            for place in _run_out(db, now, has_mail_server):
                if place.event_id == event_id:
                    places.end(db, place, "lapsed")
                    record_command(db, "end_offer", place.id)
            offer_seats(db, event_id, now)


def _run_out(db: Connection, now: datetime, has_mail_server: bool) -> list[Place]:
    overdue = places.overdue(db, now)
    if not (overdue and has_mail_server):
        return overdue
    at = now.timestamp()
    paused = outbox.unsent_offers(db, [place.id for place in overdue])
    theirs = event_store.get_many(db, {place.event_id for place in overdue})
    return [
        place
        for place in overdue
        if holds.end(place.held_until, theirs[place.event_id], paused.get(place.id), at) <= at
    ]


def problems(db: Connection) -> Iterator[str]:
    """What must hold of the waiting lists, whatever has happened."""
    is_waiting = waiting.c.status == "waiting"
    closes_at = func.coalesce(events.c.deadline, events.c.starts_at)
    # A minute's margin, for a change that is made as registration closes.
    soon = int(time.time()) + 60
    has_room = events.c.capacity.is_(None) | (events.c.seats_taken < events.c.capacity)
    is_open = (closes_at > soon) & (events.c.ends_at > soon)
    lines = select(events.c.id).join(waiting, waiting.c.event_id == events.c.id).distinct()
    for id in db.scalars(lines.where(is_waiting, has_room, is_open)):
        yield f"{id} has a free seat that was not offered to its waiting list."
    in_line = waiting.c.status.in_(("waiting", "offered"))
    for id in db.scalars(lines.where(in_line, events.c.status != "published")):
        yield f"{id} is not published, but people are in line for it."

    later = waiting.alias()
    overtaken = select(later.c.id).where(
        later.c.event_id == waiting.c.event_id,
        later.c.number > waiting.c.number,
        later.c.held_until.is_not(None),
    )
    for id in db.scalars(select(waiting.c.id).where(is_waiting, overtaken.exists())):
        yield f"{id} is still waiting, but someone behind it was offered a seat."

    seat = select(registrations.c.id).where(
        registrations.c.id == waiting.c.registration_id,
        registrations.c.made_by == waiting.c.ended_by,
    )
    for id in db.scalars(select(waiting.c.id).filter_by(status="accepted").where(~seat.exists())):
        yield f"{id} accepted its offer, but has no registration."
    for id in db.scalars(select(waiting.c.id).filter_by(status="left", ended_by=None)):
        yield f"{id} left its waiting list without a confirmation."
    yield from confirmation_problems(db, waiting.c.made_by)
    yield from confirmation_problems(db, waiting.c.ended_by)
