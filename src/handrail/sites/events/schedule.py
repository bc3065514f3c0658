"""The one way in which events are added or changed."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from handrail.sites.events.event import Event
from handrail.sites.events.store import events


def apply_changes(
    db: Connection, new: Sequence[Event], changed: Sequence[tuple[Event, Event]], now: datetime
) -> None:
    """`changed` holds each event as it was read in this transaction, and as it is to be."""
    events.put(db, [*new, *(after for _, after in changed)])
