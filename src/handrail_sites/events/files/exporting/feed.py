"""The feed of all events, written from what is still good of the last one."""

import gzip
from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection

from handrail_sites.events import event_store
from handrail_sites.events.files.exporting.calendar import Publisher, around_entries, as_entry
from handrail_sites.events.files.versions import VERSIONS, id_in, versions_of
from handrail_sites.events.tables import events

MOST_ENTRIES = 5000
_KEPT = timedelta(days=90)  # a subscriber's calendar drops whatever leaves the feed


class Heading(NamedTuple):
    """All that a feed depends on besides its events."""

    publisher: Publisher
    name: str


class Feed(NamedTuple):
    tag: str = ""
    compressed: bytes = gzip.compress(b"")
    entries: dict[str, slice] = {}  # noqa: RUF012  # where each version of an event is in the text


def listing(db: Connection, now: datetime) -> list[str]:
    """The versions of the coming events, and in what room is left of those that ended lately."""
    public = VERSIONS.where(events.c.status != "draft")
    ended = events.c.ends_at <= int(now.timestamp())
    soonest = public.where(~ended).order_by(events.c.starts_at, events.c.id)
    coming = versions_of(db, soonest.limit(MOST_ENTRIES))

    lately = events.c.ends_at > int((now - _KEPT).timestamp())
    latest = public.where(ended, lately).order_by(events.c.starts_at.desc(), events.c.id)
    past = versions_of(db, latest.limit(MOST_ENTRIES - len(coming)))
    return [*reversed(past), *coming]


def tag_of(heading: Heading, versions: list[str]) -> str:
    """Every worker gives the same. It is weak, since each stamps an entry with its own time."""
    digest = sha256(f"{heading!r}{','.join(versions)}".encode()).hexdigest()
    return f'W/"{digest[:32]}"'


def write_feed(db: Connection, heading: Heading, now: datetime, last: Feed) -> Feed:
    """`last` must have had the same heading."""
    versions = listing(db, now)
    missing = (id_in(version) for version in versions if version not in last.entries)
    found = event_store.get_many(db, missing)
    last_text = memoryview(gzip.decompress(last.compressed))
    entries = [
        last_text[last.entries[version]]
        if version in last.entries
        else as_entry(found[id_in(version)], heading.publisher, now)
        for version in versions
    ]
    opening, ending = around_entries(heading.name)
    places, start = {}, len(opening)
    for version, entry in zip(versions, entries, strict=True):
        places[version] = slice(start, start + len(entry))
        start += len(entry)
    compressed = gzip.compress(b"".join((opening, *entries, ending)), compresslevel=6)
    return Feed(tag_of(heading, versions), compressed, places)
