"""The events that each person has saved."""

from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, select
from sqlalchemy.dialects.postgresql import insert

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.tables import events, saves

_THEIRS = saves.c.person == bindparam("person")
_THIS_ONE = _THEIRS & (saves.c.event_id == bindparam("event_id"))
# FOR KEY SHARE waits for a deletion of the event, and for nothing else.
_ADD = Query(
    insert(saves)
    .from_select(
        ["person", "event_id", "saved_at"],
        select(bindparam("person"), events.c.id, bindparam("saved_at"))
        .where(events.c.id == bindparam("event_id"))
        .with_for_update(read=True, key_share=True),
    )
    .on_conflict_do_nothing()
)
_HAS = Query(select(saves.c.event_id).where(_THIS_ONE))
_REMOVE = Query(delete(saves).where(_THIS_ONE))
_EVENT_IDS = Query(select(saves.c.event_id).where(_THEIRS))


def add(db: Connection, person: str, event_id: str, now: datetime) -> bool:
    """Says whether it was added: not if it was there, or if the event has just been deleted."""
    return _ADD.run(db, person=person, event_id=event_id, saved_at=now.timestamp()) == 1


def has(db: Connection, person: str, event_id: str) -> bool:
    return _HAS.value(db, person=person, event_id=event_id) is not None


def remove(db: Connection, person: str, event_id: str) -> bool:
    """Says whether it was there."""
    return _REMOVE.run(db, person=person, event_id=event_id) == 1


def event_ids(db: Connection, person: str) -> list[str]:
    return [row.event_id for row in _EVENT_IDS.all(db, person=person)]
