"""An event, and where the person stands with it, read in one statement."""

from typing import NamedTuple

from sqlalchemy import bindparam, exists, func, literal_column, select, union_all

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events import event_store
from handrail_sites.events.accounts.addresses import PROVEN
from handrail_sites.events.event import Event
from handrail_sites.events.registering.registrations import theirs
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import event_slugs, events, registrations, saves, waiting


class Standing(NamedTuple):
    event: Event
    saved: bool
    registered: bool
    waits: bool  # has a place in its line
    can_cancel: bool  # a registration for any event


_EVENT = events.alias("shown")
_PERSON = bindparam("person", type_=saves.c.person.type)
_NAMED = func.coalesce(
    select(events.c.id).where(events.c.id == bindparam("name")).scalar_subquery(),
    select(event_slugs.c.event_id).where(event_slugs.c.slug == bindparam("slug")).scalar_subquery(),
)
_SAVED = exists().where(saves.c.person == _PERSON, saves.c.event_id == _EVENT.c.id)
# Statuses are written out, since a partial index serves only a condition that it can see.
_ACTIVE = select(registrations.c.id).where(registrations.c.status == literal_column("'active'"))
_HELD = _ACTIVE.where(registrations.c.event_id == _EVENT.c.id).correlate(_EVENT)
_NOT_ENDED = exists().where(
    events.c.id == registrations.c.event_id, events.c.ends_at > bindparam("now")
)
_IN_LINE = (
    select(waiting.c.id)
    .where(waiting.c.event_id == _EVENT.c.id)
    .where(waiting.c.status.in_([literal_column("'waiting'"), literal_column("'offered'")]))
    .correlate(_EVENT)
)
_WAITS = union_all(
    _IN_LINE.where(waiting.c.person == _PERSON), _IN_LINE.where(waiting.c.email_key.in_(PROVEN))
).exists()
_STANDING = Query(
    select(
        *(_EVENT.c[name] for name in event_store.FIELDS),
        _SAVED.label("saved"),
        theirs(_HELD).exists().label("registered"),
        _WAITS.label("waits"),
        theirs(_ACTIVE.where(_NOT_ENDED)).exists().label("can_cancel"),
    ).where(_EVENT.c.id == _NAMED)
)
_REGISTERED_FOR = Query(theirs(_ACTIVE.with_only_columns(registrations.c.event_id)))


def with_event(call: EventsCall, name: str) -> Standing | None:
    """`name` is its ID, or else any slug that it has had, in any case. A draft is found too."""
    if not name.isprintable():
        return None
    now = int(call.now.timestamp())
    row = _STANDING.one(call.db, name=name, slug=name.lower(), person=call.person, now=now)
    if row is None:
        return None
    columns = len(event_store.FIELDS)
    return Standing(event_store.from_row(row[:columns]), *map(bool, row[columns:]))


def registered_for(call: EventsCall) -> frozenset[str]:
    """The IDs of the events for which the person holds a seat."""
    return frozenset(row.event_id for row in _REGISTERED_FOR.all(call.db, person=call.person))
