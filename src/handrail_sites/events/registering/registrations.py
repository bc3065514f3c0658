"""Registrations. Adding and cancelling one also moves its event's count of seats."""

import secrets
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    Connection,
    Select,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal_column,
    select,
    union_all,
    update,
)

from handrail.ledgers.sqlalchemy import Query, confirmation_problems
from handrail_sites.events import event_store, tables
from handrail_sites.events.accounts.addresses import PROVEN, email_key
from handrail_sites.events.tables import registrations as table

# The person of the demo's ready-made registrations, which no visitor confirmed.
SAMPLE_PERSON = "sample"


class Registration(NamedTuple):
    id: str
    event_id: str
    person: str
    attendee_name: str
    email: str
    language: str
    created_at: float
    made_by: str | None
    status: str = "active"
    checked_in_at: float | None = None

    @property
    def is_active(self) -> bool:
        return self.status == "active"


_ALL = select(*(table.c[name] for name in Registration._fields))
_FOR_EVENT = table.c.event_id == bindparam("event_id")
# Written out, since a partial index serves only a query whose condition it can see.
_ACTIVE = table.c.status == literal_column("'active'")


def _theirs(among: Select[Any]) -> Query:
    """Made by the person, made with an address of theirs, or from a place that they waited in."""
    waiting = tables.waiting
    made = among.where(table.c.person == bindparam("person"))
    addressed = among.where(table.c.email_key.in_(PROVEN))
    waited = among.join(waiting, waiting.c.registration_id == table.c.id)
    # A union, so that each part has its own index and none reads through the event's attendees.
    return Query(union_all(made, addressed, waited.where(waiting.c.person == bindparam("person"))))


_GET = Query(_ALL.where(table.c.id == bindparam("id")))
_OF_PERSON = _theirs(_ALL)
_HELD = _theirs(_ALL.where(_FOR_EVENT, _ACTIVE))
_HELD_IDS = _theirs(select(table.c.id).where(_FOR_EVENT, _ACTIVE))
_NOT_ENDED = exists().where(
    tables.events.c.id == table.c.event_id, tables.events.c.ends_at > bindparam("now")
)
_CANCELLABLE_IDS = _theirs(select(table.c.id).where(_ACTIVE, _NOT_ENDED))
_BY_ADDRESS = Query(_ALL.where(_FOR_EVENT, table.c.email_key == bindparam("key"), _ACTIVE))
_WRITTEN = (*Registration._fields, "email_key")
_ADD = Query(insert(table).values({name: bindparam(name) for name in _WRITTEN}))
_CANCEL = Query(
    update(table)
    .where(table.c.id == bindparam("id"), _ACTIVE)
    .values(status="cancelled", cancelled_by=bindparam("confirmation"))
)


def new_id() -> str:
    return f"reg-{secrets.token_hex(8)}"


def get(db: Connection, id: str, *, lock: bool = False) -> Registration | None:
    """With `lock`, as it is once its event is locked."""
    row = _GET.one(db, id=id)
    if row and lock:
        event_store.get(db, row.event_id, lock=True)
        row = _GET.one(db, id=id)
    return None if row is None else Registration(*row)


def of_person(db: Connection, person: str) -> list[Registration]:
    return _each_once(_OF_PERSON.all(db, person=person))


def of_event(db: Connection, event_id: str) -> list[Registration]:
    statement = _ALL.filter_by(event_id=event_id).order_by(table.c.created_at, table.c.id)
    return [Registration(*row) for row in db.execute(statement)]


def of_address(db: Connection, event_id: str, email: str) -> list[Registration]:
    """Cancelled ones too."""
    statement = _ALL.filter_by(event_id=event_id, email_key=email_key(email))
    return [Registration(*row) for row in db.execute(statement)]


def held(db: Connection, person: str, event_id: str) -> list[Registration]:
    """The person's active registrations for one event: they may have registered others too."""
    return _each_once(_HELD.all(db, person=person, event_id=event_id))


def holds_any(db: Connection, person: str, event_id: str) -> bool:
    return _HELD_IDS.value(db, person=person, event_id=event_id) is not None


def has_any_to_cancel(db: Connection, person: str, now: datetime) -> bool:
    return _CANCELLABLE_IDS.value(db, person=person, now=int(now.timestamp())) is not None


def address_is_taken(db: Connection, event_id: str, email: str) -> bool:
    return _BY_ADDRESS.one(db, event_id=event_id, key=email_key(email)) is not None


def add(db: Connection, registration: Registration) -> None:
    _ADD.run(db, **registration._asdict(), email_key=email_key(registration.email))
    event_store.take_seats(db, registration.event_id, 1)


def cancel(db: Connection, registration: Registration, confirmation: str | None) -> None:
    """Only the statement that ends the registration frees its seat, so a repeat frees none."""
    if _CANCEL.run(db, id=registration.id, confirmation=confirmation):
        event_store.take_seats(db, registration.event_id, -1)


def erase(db: Connection, registrations: Iterable[Registration]) -> None:
    """Each is cancelled first, so that the count of seats follows."""
    for registration in registrations:
        cancel(db, registration, None)
        db.execute(delete(table).filter_by(id=registration.id))


def set_checked_in(db: Connection, id: str, at: datetime | None) -> None:
    db.execute(update(table).filter_by(id=id).values(checked_in_at=at and at.timestamp()))


def problems(db: Connection) -> Iterator[str]:
    """What must hold of seats and registrations, whatever has happened."""
    event, place = tables.events.c, tables.waiting.c
    active = select(func.count()).where(table.c.event_id == event.id, _ACTIVE)
    offered = select(func.count()).where(place.event_id == event.id, place.status == "offered")
    held = active.scalar_subquery() + offered.scalar_subquery()
    seats = select(event.id, event.seats_taken, event.capacity, held.label("held"))
    for row in db.execute(seats.where(event.seats_taken != held)):
        yield f"{row.id} counts {row.seats_taken} seats taken, but {row.held} are held."
    for row in db.execute(seats.where(event.seats_taken > event.capacity)):
        yield f"{row.id} has {row.seats_taken} seats taken of {row.capacity}."

    made_unasked = table.c.made_by.is_(None) & (table.c.person != SAMPLE_PERSON)
    cancelled_unasked = table.c.cancelled_by.is_(None) & (table.c.status == "cancelled")
    for id in db.scalars(select(table.c.id).where(made_unasked | cancelled_unasked)):
        yield f"Registration {id} was made or cancelled without a confirmation."
    yield from confirmation_problems(db, table.c.made_by)
    yield from confirmation_problems(db, table.c.cancelled_by)


def _each_once(rows: list[Any]) -> list[Registration]:
    distinct = {Registration(*row) for row in rows}
    return sorted(distinct, key=lambda each: (each.created_at, each.id))
