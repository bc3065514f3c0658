"""Places on waiting lists. An open offer holds a seat, so making or ending one moves the count."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    delete,
    func,
    insert,
    literal_column,
    select,
    union,
    update,
)

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events import display, event_store
from handrail_sites.events.accounts.addresses import PROVEN, email_key, proven_by
from handrail_sites.events.event import Event
from handrail_sites.events.mail import outbox
from handrail_sites.events.questions import KeptAnswer, as_stored, stored_answers
from handrail_sites.events.registering import registrations
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import waiting as table
from handrail_sites.events.waiting import holds

# "lapsed" is an offer that ran out, and "closed" a list whose event was called off.
Ending = Literal["accepted", "left", "lapsed", "closed"]


class Place(NamedTuple):
    id: str
    event_id: str
    person: str
    attendee_name: str
    email: str
    language: str
    created_at: float
    made_by: str | None
    status: Literal["waiting", "offered"] | Ending = "waiting"
    number: int = 0
    held_until: float | None = None
    registration_id: str | None = None
    answers: tuple[KeptAnswer, ...] = ()

    @property
    def is_in_line(self) -> bool:
        return self.status in ("waiting", "offered")


class PlaceWithEvent(NamedTuple):
    place: Place
    event: Event

    def is_current(self, call: EventsCall) -> bool:
        if self.place.status == "waiting":
            return self.event.state(call.now) in ("upcoming", "open", "full")
        return self.holds_a_seat(call) and call.now < self.event.ends_at

    def holds_a_seat(self, call: EventsCall) -> bool:
        """False from the stated time on, although the seat moves only when the timer next runs."""
        return self.place.status == "offered" and call.now.timestamp() < self._hold_ends(call)

    def was_seated(self, call: EventsCall) -> bool:
        """By an import or at the door, which closes the place."""
        if self.place.status != "closed" or self.event.status != "published":
            return False
        return registrations.address_is_taken(call.db, self.event.id, self.place.email)

    def position(self, call: EventsCall) -> int:
        """1 for whoever gets the next seat."""
        line = select(func.count()).select_from(table).filter_by(event_id=self.event.id)
        ahead = line.filter_by(status="waiting").where(table.c.number <= self.place.number)
        return call.db.scalar(ahead) or 0

    def held_until(self, call: EventsCall) -> str:
        until = datetime.fromtimestamp(self._hold_ends(call), self.event.starts_at.tzinfo)
        return display.moment(call, until)

    def manage_path(self, call: EventsCall) -> str:
        return f"/waiting/{call.sign('waiting', self.place.id)}"

    def paused_at(self, call: EventsCall) -> float | None:
        """Since when its offer has waited to be mailed, if it has."""
        ids = [self.place.id] if call.settings.smtp_url else []
        return outbox.unsent_offers(call.db, ids).get(self.place.id)

    def _hold_ends(self, call: EventsCall) -> float:
        paused_at = self.paused_at(call)
        return holds.end(self.place.held_until, self.event, paused_at, call.now.timestamp())


_ALL = select(*(table.c[name] for name in Place._fields)).order_by(table.c.number)
# Written out, since a partial index serves only a condition that it can see.
_IN_LINE = table.c.status.in_([literal_column("'waiting'"), literal_column("'offered'")])
_IN_ITS_LINE = _ALL.order_by(None).where(table.c.event_id == bindparam("event_id"), _IN_LINE)
# A union, so that each part has its own index and neither reads through the line.
_HELD = Query(
    union(
        _IN_ITS_LINE.where(table.c.person == bindparam("person")),
        _IN_ITS_LINE.where(table.c.email_key.in_(PROVEN)),
    )
)


def new_id() -> str:
    return f"wait-{secrets.token_hex(8)}"


def get(db: Connection, id: str, *, lock: bool = False) -> Place | None:
    """With `lock`, as it is once its event is locked."""
    found = _where(db, table.c.id == id)
    if found and lock:
        event_store.get(db, found[0].event_id, lock=True)
        return get(db, id)
    return found[0] if found else None


def in_order(db: Connection, ids: Sequence[str]) -> list[Place]:
    found = {place.id: place for place in _where(db, table.c.id.in_(ids))}
    return [found[id] for id in ids]


def of_person(db: Connection, person: str) -> list[Place]:
    """Those that the person took, and those taken with an address that they signed in with."""
    return _where(db, _is_theirs(db, person))


def is_theirs(db: Connection, person: str, id: str) -> bool:
    """`id` is the caller's text, which may hold what a database refuses."""
    return id.isprintable() and bool(_where(db, _is_theirs(db, person), table.c.id == id))


def held(db: Connection, person: str, event_id: str) -> list[Place]:
    """Those of them that are in one event's line."""
    found = map(_place, _HELD.all(db, person=person, event_id=event_id))
    return sorted(found, key=lambda place: place.number)


def with_event(call: EventsCall, place: Place) -> PlaceWithEvent:
    return PlaceWithEvent(place, event_store.existing(call.db, place.event_id))


def own(call: EventsCall) -> list[PlaceWithEvent]:
    """Soonest first. An accepted one is among the person's bookings instead."""
    theirs = [place for place in of_person(call.db, call.person) if place.status != "accepted"]
    events = event_store.get_many(call.db, (place.event_id for place in theirs))
    found = [PlaceWithEvent(place, events[place.event_id]) for place in theirs]
    return sorted(found, key=lambda each: each.event.starts_at.timestamp())


def in_line(db: Connection, event_id: str) -> list[Place]:
    """Waiting or holding an offer, first come first."""
    return _where(db, table.c.event_id == event_id, _IN_LINE)


def first_waiting(db: Connection, event_id: str, most: int | None) -> list[Place]:
    statement = _ALL.filter_by(event_id=event_id, status="waiting").limit(most)
    return [_place(row) for row in db.execute(statement)]


def address_is_in_line(db: Connection, event_id: str, email: str) -> bool:
    theirs = table.c.email_key == email_key(email)
    return bool(_where(db, table.c.event_id == event_id, theirs, _IN_LINE))


def lengths(db: Connection) -> dict[str, int]:
    """How many are in line, for each event that has anyone."""
    statement = select(table.c.event_id, func.count()).where(_IN_LINE).group_by(table.c.event_id)
    return dict(db.execute(statement).all())


def overdue(db: Connection, now: datetime) -> list[Place]:
    return _where(db, table.c.status == "offered", table.c.held_until <= now.timestamp())


def accepted_registrations(db: Connection, event_id: str) -> set[str]:
    statement = select(table.c.registration_id).filter_by(event_id=event_id, status="accepted")
    return set(db.scalars(statement))


def add(db: Connection, place: Place) -> None:
    """At the end of the line. The event's lock keeps two from taking one number."""
    last = db.scalar(select(func.max(table.c.number)).filter_by(event_id=place.event_id)) or 0
    stored = {"email_key": email_key(place.email), "answers": as_stored(place.answers)}
    db.execute(insert(table), place._replace(number=last + 1)._asdict() | stored)


def offer(db: Connection, place: Place, until: float) -> None:
    if _move(db, place, status="offered", held_until=until):
        event_store.take_seats(db, place.event_id, 1)


def hold_until(db: Connection, place: Place, until: float) -> None:
    _move(db, place, held_until=until)


def end(
    db: Connection,
    place: Place,
    status: Ending,
    confirmation: str | None = None,
    registration_id: str | None = None,
) -> None:
    ended = _move(db, place, status=status, ended_by=confirmation, registration_id=registration_id)
    if ended and place.status == "offered":
        event_store.take_seats(db, place.event_id, -1)


def erase(db: Connection, places: Iterable[Place]) -> None:
    """Each is ended first, so that a seat held for it is freed."""
    for place in places:
        end(db, place, "left")
        db.execute(delete(table).filter_by(id=place.id))


def that_became(db: Connection, registration_ids: list[str]) -> list[Place]:
    return _where(db, table.c.registration_id.in_(registration_ids))


def _where(db: Connection, *conditions: ColumnElement[bool]) -> list[Place]:
    return [_place(row) for row in db.execute(_ALL.where(*conditions))]


def _is_theirs(db: Connection, person: str) -> ColumnElement[bool]:
    return (table.c.person == person) | table.c.email_key.in_(proven_by(db, person))


def _place(row: Sequence[Any]) -> Place:
    *plain, answers = row
    return Place._make((*plain, stored_answers(answers)))


def _move(db: Connection, place: Place, **values: Any) -> bool:
    """Only from the status that the caller saw, so that no change moves the count twice."""
    statement = update(table).filter_by(id=place.id, status=place.status).values(values)
    return db.execute(statement).rowcount == 1
