"""The one way in which events are added or changed, and what that means for their attendees."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from handrail_sites.events.event import Event
from handrail_sites.events.store import events, outbox, registrations, waiting
from handrail_sites.events.waiting_list import offer_seats

Change = tuple[Event, Event]  # as it was read in this transaction, locked, and as it is to be


class _News(NamedTuple):
    kind: outbox.Kind
    detail: str
    recipients: list[outbox.Recipient]


def apply_changes(
    db: Connection, new: Sequence[Event], changed: Sequence[Change], now: datetime
) -> None:
    events.put(db, [*new, *(after for _, after in changed)])
    for news in _news(db, changed, now):
        outbox.add(db, news.kind, news.recipients, now, news.detail)
    lines = waiting.lengths(db) if changed else {}
    for event in (after for _, after in changed if after.id in lines):
        if event.status == "published":
            offer_seats(db, event.id, now)
        else:
            for place in waiting.in_line(db, event.id):
                waiting.end(db, place, "closed")


def people_to_tell(db: Connection, changed: Sequence[Change], now: datetime) -> int:
    """How many `apply_changes` would write to about the changes themselves."""
    return sum(len(news.recipients) for news in _news(db, changed, now))


def _news(db: Connection, changed: Sequence[Change], now: datetime) -> Iterator[_News]:
    # One query, so that an event with nobody to tell costs an import nothing.
    lines = waiting.lengths(db) if changed else {}
    for before, after in changed:
        if not (before.seats_taken or before.id in lines):
            continue
        if max(before.ends_at, after.ends_at) <= now:
            continue
        if after.status == "published" and (detail := " ".join(_differences(before, after))):
            yield _News("change", detail, _concerned(db, after))
        elif before.status == "published" != after.status:
            yield _News("called_off", "", _concerned(db, after))


def _differences(before: Event, after: Event) -> Iterator[str]:
    """Those on which someone decided to come. A better title or summary is not news."""
    if before.status != "published":
        yield "status"
    if _times(before) != _times(after):
        yield "time"
    if (before.location, before.venue) != (after.location, after.venue):
        yield "place"
    if before.price != after.price or (after.price == "paid" and before.fee != after.fee):
        yield "fee"


def _times(event: Event) -> tuple[float, float]:
    return event.starts_at.timestamp(), event.ends_at.timestamp()


def _concerned(db: Connection, event: Event) -> list[outbox.Recipient]:
    attending = [each for each in registrations.of_event(db, event.id) if each.is_active]
    return [*attending, *waiting.in_line(db, event.id)]
