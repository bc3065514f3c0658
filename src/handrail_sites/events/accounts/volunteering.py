"""Who helps at the door of which event."""

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.postgresql import insert

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.accounts import addresses
from handrail_sites.events.tables import volunteers

_EVENTS = Query(
    select(volunteers.c.event_id).where(volunteers.c.email_key.in_(addresses.ACTING_AS)).distinct()
)


def events_of(db: Connection, person: str) -> list[str]:
    return sorted(row.event_id for row in _EVENTS.all(db, person=person))


def of_event(db: Connection, event_id: str) -> list[str]:
    return sorted(db.scalars(select(volunteers.c.email_key).filter_by(event_id=event_id)))


def add(db: Connection, key: str, event_id: str) -> None:
    """It signs nobody out: they may be at another event's door just now."""
    db.execute(insert(volunteers).values(email_key=key, event_id=event_id).on_conflict_do_nothing())


def remove(db: Connection, key: str, event_id: str) -> None:
    """With its last role an address is signed out everywhere."""
    was_one = db.execute(delete(volunteers).filter_by(email_key=key, event_id=event_id)).rowcount
    if was_one and not addresses.has_a_role(db, key):
        addresses.sign_out_everywhere(db, [key])
