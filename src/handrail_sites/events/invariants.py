"""What must hold of Events' tables, whatever has happened."""

import time
from collections.abc import Iterator

from sqlalchemy import Connection, func, select

from handrail.ledgers.sqlalchemy import confirmation_problems
from handrail_sites.events.store.registrations import SAMPLE_PERSON
from handrail_sites.events.tables import events, registrations, waiting

_ITS_LINE = waiting.c.event_id == events.c.id


def problems(db: Connection) -> Iterator[str]:
    active = (
        select(func.count())
        .where(registrations.c.event_id == events.c.id, registrations.c.status == "active")
        .scalar_subquery()
    )
    offered = select(func.count()).where(_ITS_LINE, waiting.c.status == "offered")
    held = active + offered.scalar_subquery()
    seats = select(events.c.id, events.c.seats_taken, events.c.capacity, held.label("held"))
    for event in db.execute(seats.where(events.c.seats_taken != held)):
        yield f"{event.id} counts {event.seats_taken} seats taken, but {event.held} are held."
    for event in db.execute(seats.where(events.c.seats_taken > events.c.capacity)):
        yield f"{event.id} has {event.seats_taken} seats taken of {event.capacity}."

    unconfirmed = select(registrations.c.id).where(
        (registrations.c.made_by.is_(None) & (registrations.c.person != SAMPLE_PERSON))
        | (registrations.c.cancelled_by.is_(None) & (registrations.c.status == "cancelled"))
    )
    for id in db.scalars(unconfirmed):
        yield f"Registration {id} was made or cancelled without a confirmation."
    yield from confirmation_problems(db, registrations.c.made_by)
    yield from confirmation_problems(db, registrations.c.cancelled_by)
    yield from _waiting_list_problems(db)


def _waiting_list_problems(db: Connection) -> Iterator[str]:
    is_waiting = waiting.c.status == "waiting"
    closes_at = func.coalesce(events.c.deadline, events.c.starts_at)
    # A minute's margin, for a change that is made as registration closes.
    soon = int(time.time()) + 60
    has_room = events.c.capacity.is_(None) | (events.c.seats_taken < events.c.capacity)
    lines = select(events.c.id).join(waiting, _ITS_LINE).distinct()
    for id in db.scalars(
        lines.where(is_waiting, has_room, closes_at > soon, events.c.ends_at > soon)
    ):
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
