"""The names that organisers give events in addresses. One that was shared goes on working."""

import re
from collections.abc import Sequence

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from handrail import Refusal
from handrail_sites.events import event_store
from handrail_sites.events.event import Event
from handrail_sites.events.tables import event_slugs, events

MAX_SLUG = 64

_SHAPE = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_MISSHAPEN = (
    "A short address has up to 64 small letters and digits, with hyphens between, "
    "such as spring-workshop."
)
_TAKEN = "Another event has this short address, or had it before. Choose another."


def event_of(db: Connection, name: str) -> Event | None:
    """By its ID, or else by any slug that it has had, in any case. A draft too."""
    if not name.isprintable():
        return None
    event = event_store.get(db, name)
    if event:
        return event
    owner = _owner(db, name.lower())
    return event_store.get(db, owner) if owner else None


def problem(db: Connection | None, slug: str, event_id: str) -> str | None:
    """Why this event cannot have it, for `call.say`. With no database, only its shape counts."""
    if len(slug) > MAX_SLUG or not _SHAPE.fullmatch(slug):
        return _MISSHAPEN
    if db is None:
        return None
    owners = {db.scalar(select(events.c.id).filter_by(id=slug)), _owner(db, slug)}
    return _TAKEN if owners - {None, event_id} else None


def keep(db: Connection, stored: Sequence[Event]) -> None:
    """Call it after storing them. Of two events that ask for a slug at once, one is refused."""
    # In order, so that two transactions cannot deadlock.
    for slug, event_id in sorted((event.slug, event.id) for event in stored if event.slug):
        db.execute(
            insert(event_slugs).on_conflict_do_nothing(), {"slug": slug, "event_id": event_id}
        )
        if _owner(db, slug) != event_id:
            raise Refusal("INVALID_INPUT", "INVALID_FIELD", _TAKEN, data={"field": "slug"})


def _owner(db: Connection, slug: str) -> str | None:
    owner: str | None = db.scalar(select(event_slugs.c.event_id).filter_by(slug=slug))
    return owner
