"""Registrations. Adding and cancelling one also moves its event's count of seats."""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, literal_column, select, update

from handrail.ledgers.sqlalchemy import Query
from handrail.sites.events.store import events
from handrail.sites.events.tables import registrations as table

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

    @property
    def is_active(self) -> bool:
        return self.status == "active"


_ALL = select(*(table.c[name] for name in Registration._fields))
_IN_ORDER = _ALL.order_by(table.c.created_at, table.c.id)
_FOR_EVENT = table.c.event_id == bindparam("event_id")
_THEIRS = table.c.person == bindparam("person")
# Written out, since a partial index serves only a query whose condition it can see.
_ACTIVE = table.c.status == literal_column("'active'")

_GET = Query(_ALL.where(table.c.id == bindparam("id")))
_OF_PERSON = Query(_IN_ORDER.where(_THEIRS))
_OF_EVENT = Query(_IN_ORDER.where(_FOR_EVENT))
_HELD = Query(_IN_ORDER.where(_THEIRS, _FOR_EVENT, _ACTIVE))
_BY_ADDRESS = Query(_ALL.where(_FOR_EVENT, table.c.email_key == bindparam("key"), _ACTIVE))
_ADD = Query(insert(table).values({n: bindparam(n) for n in (*Registration._fields, "email_key")}))
_CANCEL = Query(
    update(table)
    .where(table.c.id == bindparam("id"), _ACTIVE)
    .values(status="cancelled", cancelled_by=bindparam("confirmation"))
)


def new_id() -> str:
    return f"reg-{secrets.token_hex(8)}"


def email_key(email: str) -> str:
    return email.lower()


def get(db: Connection, id: str) -> Registration | None:
    row = _GET.one(db, id=id)
    return None if row is None else Registration(*row)


def of_person(db: Connection, person: str) -> list[Registration]:
    return [Registration(*row) for row in _OF_PERSON.all(db, person=person)]


def of_event(db: Connection, event_id: str) -> list[Registration]:
    return [Registration(*row) for row in _OF_EVENT.all(db, event_id=event_id)]


def held(db: Connection, person: str, event_id: str) -> list[Registration]:
    """The person's active registrations for one event: they may have registered others too."""
    return [Registration(*row) for row in _HELD.all(db, person=person, event_id=event_id)]


def address_is_taken(db: Connection, event_id: str, email: str) -> bool:
    return _BY_ADDRESS.one(db, event_id=event_id, key=email_key(email)) is not None


def add(db: Connection, registration: Registration) -> None:
    _ADD.run(db, **registration._asdict(), email_key=email_key(registration.email))
    events.take_seats(db, registration.event_id, 1)


def cancel(db: Connection, registration: Registration, confirmation: str | None) -> None:
    if _CANCEL.run(db, id=registration.id, confirmation=confirmation):
        events.take_seats(db, registration.event_id, -1)
