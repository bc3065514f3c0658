"""What must hold of Events' tables, whatever has happened."""

from collections.abc import Iterator

from sqlalchemy import Connection, func, select

from handrail.ledgers.sqlalchemy import confirmation_problems
from handrail.sites.events.store.registrations import SAMPLE_PERSON
from handrail.sites.events.tables import events, registrations


def problems(db: Connection) -> Iterator[str]:
    active = (
        select(func.count())
        .where(registrations.c.event_id == events.c.id, registrations.c.status == "active")
        .scalar_subquery()
    )
    seats = select(events.c.id, events.c.seats_taken, events.c.capacity, active.label("active"))
    for event in db.execute(seats.where(events.c.seats_taken != active)):
        yield f"{event.id} counts {event.seats_taken} seats taken, but {event.active} are held."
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
