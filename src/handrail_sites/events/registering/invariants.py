"""What must hold of seats and registrations, whatever has happened."""

from collections.abc import Iterator

from sqlalchemy import Connection, func, select

from handrail.ledgers.sqlalchemy import confirmation_problems
from handrail_sites.events.registering.registrations import SAMPLE_PERSON
from handrail_sites.events.tables import events, registrations, waiting

_SEAT = registrations.c


def problems(db: Connection) -> Iterator[str]:
    yield from _of_seats(db)
    yield from _of_causes(db)


def _of_seats(db: Connection) -> Iterator[str]:
    event, place = events.c, waiting.c
    active = select(func.count()).where(_SEAT.event_id == event.id, _SEAT.status == "active")
    offered = select(func.count()).where(place.event_id == event.id, place.status == "offered")
    held = active.scalar_subquery() + offered.scalar_subquery()
    seats = select(event.id, event.seats_taken, event.capacity, held.label("held"))
    for row in db.execute(seats.where(event.seats_taken != held)):
        yield f"{row.id} counts {row.seats_taken} seats taken, but {row.held} are held."
    for row in db.execute(seats.where(event.seats_taken > event.capacity)):
        yield f"{row.id} has {row.seats_taken} seats taken of {row.capacity}."


def _of_causes(db: Connection) -> Iterator[str]:
    """A visitor's change has a confirmation of its own. An organiser's may cover many.

    Only an added registration is made without one, and only a lapsed one is cancelled without.
    """
    by_visitor = (_SEAT.origin == "self") & (_SEAT.person != SAMPLE_PERSON)
    lapsed = _SEAT.ended_as == "lapsed"
    made_unasked = by_visitor & _SEAT.made_by.is_(None)
    cancelled_unasked = (_SEAT.status == "cancelled") & ~lapsed & _SEAT.cancelled_by.is_(None)
    for id in db.scalars(select(_SEAT.id).where(made_unasked | cancelled_unasked)):
        yield f"Registration {id} was made or cancelled without a confirmation."
    for id in db.scalars(select(_SEAT.id).where(lapsed, _SEAT.unconfirmed == 0)):
        yield f"Registration {id} lapsed, although its address needed no confirming."

    for column, alone in (
        (_SEAT.made_by, _SEAT.origin == "self"),
        (_SEAT.cancelled_by, _SEAT.ended_as == ""),
    ):
        yield from confirmation_problems(db, column, once=False)
        used = select(column).where(alone, column.is_not(None)).group_by(column)
        for id in db.scalars(used.having(func.count() > 1)):
            yield f"{column} names confirmation {id} more than once."
