"""Registrations. Adding and cancelling one also moves its event's count of seats."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    CompoundSelect,
    Connection,
    Select,
    bindparam,
    delete,
    exists,
    insert,
    literal_column,
    select,
    union_all,
    update,
)

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events import event_store, tables
from handrail_sites.events.accounts.addresses import PROVEN, email_key
from handrail_sites.events.questions import KeptAnswer, as_stored, stored_answers
from handrail_sites.events.tables import registrations as table

# The person of the demo's ready-made registrations, which no visitor confirmed.
SAMPLE_PERSON = "sample"
# The person of those who were imported or added at the door. They belong to their address alone.
ADDED_PERSON = "added"

# Who or what cancelled a registration, if its holder did not.
EndedAs = Literal["", "organiser", "lapsed"]


class Registration(NamedTuple):
    id: str
    event_id: str
    person: str
    attendee_name: str
    email: str  # empty for someone who was added without one
    language: str
    created_at: float
    made_by: str | None
    status: str = "active"
    checked_in_at: float | None = None
    origin: Literal["self", "import", "door"] = "self"
    imported_as: str | None = None
    paid_at: float | None = None
    ended_as: EndedAs = ""
    lapses_at: float | None = None
    unconfirmed: bool = False  # its event demanded that the address be confirmed, and it is not
    answers: tuple[KeptAnswer, ...] = ()

    @property
    def is_active(self) -> bool:
        return self.status == "active"


_ALL = select(*(table.c[name] for name in Registration._fields))
_FOR_EVENT = table.c.event_id == bindparam("event_id")
# Written out, since a partial index serves only a query whose condition it can see.
_ACTIVE = table.c.status == literal_column("'active'")
_HAS_ADDRESS = table.c.email_key != literal_column("''")


def theirs(among: Select[Any]) -> CompoundSelect[Any]:
    """Made by the person, made with an address of theirs, or from a place that they waited in."""
    waiting = tables.waiting
    made = among.where(table.c.person == bindparam("person"))
    addressed = among.where(table.c.email_key.in_(PROVEN), _HAS_ADDRESS)
    waited = among.join(waiting, waiting.c.registration_id == table.c.id)
    # A union, so that each part has its own index and none reads through the event's attendees.
    return union_all(made, addressed, waited.where(waiting.c.person == bindparam("person")))


_GET = Query(_ALL.where(table.c.id == bindparam("id")))
_OF_PERSON = Query(theirs(_ALL))
_HELD = Query(theirs(_ALL.where(_FOR_EVENT, _ACTIVE)))
_OWN_ID = Query(theirs(select(table.c.id).where(table.c.id == bindparam("id"))))
_NOT_ENDED = exists().where(
    tables.events.c.id == table.c.event_id, tables.events.c.ends_at > bindparam("now")
)
_CANCELLABLE_IDS = Query(theirs(select(table.c.id).where(_ACTIVE, _NOT_ENDED)))
_ADDRESSED = (table.c.email_key == bindparam("key")) & _HAS_ADDRESS
_BY_ADDRESS = Query(_ALL.where(_FOR_EVENT, _ADDRESSED, _ACTIVE))
_WRITTEN = (*Registration._fields, "email_key")
_ADD = Query(insert(table).values({name: bindparam(name) for name in _WRITTEN}))
_CANCEL = Query(
    update(table)
    .where(table.c.id == bindparam("id"), _ACTIVE)
    .values(status="cancelled", cancelled_by=bindparam("confirmation"), ended_as=bindparam("why"))
)


def new_id() -> str:
    return f"reg-{secrets.token_hex(8)}"


def get(db: Connection, id: str, *, lock: bool = False) -> Registration | None:
    """With `lock`, as it is once its event is locked."""
    row = _GET.one(db, id=id)
    if row and lock:
        event_store.get(db, row.event_id, lock=True)
        row = _GET.one(db, id=id)
    return None if row is None else _registration(row)


def of_person(db: Connection, person: str) -> list[Registration]:
    return _each_once(_OF_PERSON.all(db, person=person))


def of_event(db: Connection, event_id: str) -> list[Registration]:
    statement = _ALL.filter_by(event_id=event_id).order_by(table.c.created_at, table.c.id)
    return [_registration(row) for row in db.execute(statement)]


def of_address(db: Connection, event_id: str, email: str) -> list[Registration]:
    """Cancelled ones too."""
    statement = _ALL.filter_by(event_id=event_id, email_key=email_key(email))
    return [_registration(row) for row in db.execute(statement)]


def held(db: Connection, person: str, event_id: str) -> list[Registration]:
    """The person's active registrations for one event: they may have registered others too."""
    return _each_once(_HELD.all(db, person=person, event_id=event_id))


def is_theirs(db: Connection, person: str, id: str) -> bool:
    """`id` is the caller's text, which may hold what a database refuses."""
    return id.isprintable() and _OWN_ID.value(db, person=person, id=id) is not None


def has_any_to_cancel(db: Connection, person: str, now: datetime) -> bool:
    return _CANCELLABLE_IDS.value(db, person=person, now=int(now.timestamp())) is not None


def address_is_taken(db: Connection, event_id: str, email: str) -> bool:
    return _BY_ADDRESS.one(db, event_id=event_id, key=email_key(email)) is not None


def add(db: Connection, registration: Registration) -> None:
    add_many(db, registration.event_id, [registration])


def add_many(db: Connection, event_id: str, new: Sequence[Registration]) -> None:
    _ADD.run_many(db, map(_row, new))
    event_store.take_seats(db, event_id, len(new))


def cancel(
    db: Connection, registration: Registration, confirmation: str | None, why: EndedAs = ""
) -> None:
    """Only the statement that ends the registration frees its seat, so a repeat frees none."""
    if _CANCEL.run(db, id=registration.id, confirmation=confirmation, why=why):
        event_store.take_seats(db, registration.event_id, -1)


def erase(db: Connection, registrations: Iterable[Registration]) -> None:
    """Each is cancelled first, so that the count of seats follows."""
    for registration in registrations:
        cancel(db, registration, None)
        db.execute(delete(table).filter_by(id=registration.id))


def set_checked_in(db: Connection, id: str, at: datetime | None) -> None:
    db.execute(update(table).filter_by(id=id).values(checked_in_at=at and at.timestamp()))


def _each_once(rows: list[Any]) -> list[Registration]:
    distinct = {_registration(row) for row in rows}
    return sorted(distinct, key=lambda each: (each.created_at, each.id))


def _row(registration: Registration) -> dict[str, Any]:
    return registration._asdict() | {
        "email_key": email_key(registration.email),
        "unconfirmed": int(registration.unconfirmed),
        "answers": as_stored(registration.answers),
    }


def _registration(row: Sequence[Any]) -> Registration:
    *plain, unconfirmed, answers = row
    return Registration._make((*plain, bool(unconfirmed), stored_answers(answers)))
