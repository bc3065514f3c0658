"""Adding and changing events, and what that means for their attendees."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from handrail_sites.events import event_store, slugs
from handrail_sites.events.event import Event
from handrail_sites.events.mail import confirming, lapsing, outbox
from handrail_sites.events.mail.change_news import ChangeNews
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import EventsCall
from handrail_sites.events.waiting import places
from handrail_sites.events.waiting.offers import offer_seats

Change = tuple[Event, Event]  # as it was read in this transaction, locked, and as it is to be


class _News(NamedTuple):
    kind: outbox.Kind
    detail: str
    recipients: list[outbox.Recipient]


def apply_changes(
    db: Connection, new: Sequence[Event], changed: Sequence[Change], now: datetime, note: str = ""
) -> None:
    """`note` goes with the news of a change, and is no reason of its own to write."""
    stored = [*new, *(after for _, after in changed)]
    event_store.put(db, stored)
    slugs.keep(db, stored)
    follow_changes(db, changed, now, note)


def follow_changes(
    db: Connection, changed: Sequence[Change], now: datetime, note: str = ""
) -> None:
    """Keeps attendees and waiting lists in step with their events.

    Store the events first, so that offers count the new seats. The news is queued before a line is
    closed, because those in it are among the people to tell.
    """
    confirming.confirm(db, _no_longer_asked(db, changed, now), now)
    for before, after in changed:
        if after.confirm_address and is_on(after, now) and not is_on(before, now):
            lapsing.stop_clocks(db, after.id)
    for news in _news(db, changed, now, note):
        outbox.add(db, news.kind, news.recipients, now, news.detail)
    lines = places.lengths(db) if changed else {}
    for event in (after for _, after in changed if after.id in lines):
        if event.status == "published":
            offer_seats(db, event.id, now)
        else:
            for place in places.in_line(db, event.id):
                places.end(db, place, "closed")


def who_is_told(call: EventsCall, changed: Sequence[Change]) -> str:
    """For a summary: how many `apply_changes` would write to about the changes themselves."""
    count = count_told(call, changed)
    if count == 0:
        return call.say("Nobody needs to be told.")
    if not call.settings.sends_mail:
        return call.say(
            "People affected: %(count)s. This site sends no mail, so tell them yourself.",
            count=count,
        )
    if count == 1:
        return call.say("1 person will be told by mail.")
    return call.say("%(count)s people will be told by mail.", count=count)


def count_told(call: EventsCall, changed: Sequence[Change]) -> int:
    told = [each for news in _news(call.db, changed, call.now) for each in news.recipients]
    told += _no_longer_asked(call.db, changed, call.now)
    return len({each.id for each in outbox.reachable(told)})


def is_news(before: Event, after: Event) -> bool:
    return any(_differences(before, after))


def is_on(event: Event, now: datetime) -> bool:
    """Whether a ticket for it is of use to anyone."""
    return event.status == "published" and now < event.ends_at


def _news(
    db: Connection, changed: Sequence[Change], now: datetime, note: str = ""
) -> Iterator[_News]:
    # One query, so that an event with nobody to tell costs an import nothing.
    lines = places.lengths(db) if changed else {}
    for before, after in changed:
        if not (before.seats_taken or before.id in lines):
            continue
        if max(before.ends_at, after.ends_at) <= now:
            continue
        if after.status == "published":
            parts = list(_differences(before, after))
            if parts:
                news = ChangeNews(parts, note, before.location, before.venue)
                yield _News("change", news.as_detail(), _concerned(db, after))
        elif before.status == "published":
            yield _News("called_off", ChangeNews([], note).as_detail(), _concerned(db, after))


def _no_longer_asked(
    db: Connection, changed: Sequence[Change], now: datetime
) -> list[Registration]:
    """They now get their ticket, and keep it even if their event demands confirming again."""
    return [
        each
        for before, after in changed
        if before.confirm_address and not after.confirm_address and now < after.ends_at
        for each in registrations.of_event(db, after.id)
        if each.is_active and each.unconfirmed
    ]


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
    return [*attending, *places.in_line(db, event.id)]
