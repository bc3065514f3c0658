"""The feed of all events, written from what is still good of the last one."""

import gzip
from collections.abc import Mapping
from datetime import datetime, timedelta
from hashlib import sha256
from io import BufferedReader, BufferedWriter, BytesIO
from typing import NamedTuple

from sqlalchemy import Connection

from handrail_sites.events import event_store
from handrail_sites.events.files.exporting.calendar import Publisher, around_entries, as_entry
from handrail_sites.events.files.versions import VERSIONS, id_in, versions_of
from handrail_sites.events.tables import events

MOST_ENTRIES = 5000
PIECE = 64 * 1024  # bytes
_KEPT = timedelta(days=90)  # a subscriber's calendar drops whatever leaves the feed


class Heading(NamedTuple):
    """All that a feed depends on besides its events."""

    publisher: Publisher
    name: str


class Feed(NamedTuple):
    tag: str = ""
    compressed: bytes = gzip.compress(b"")
    size: int = 0  # of its text
    entries: Mapping[str, range] = {}  # where each version of an event is in the text

    def text(self) -> gzip.GzipFile:
        """To be read in pieces: a whole text's megabytes would stay with the worker."""
        return gzip.GzipFile(fileobj=BytesIO(self.compressed))


def listing(db: Connection, now: datetime) -> list[str]:
    """The versions of the coming events, and in what room is left of those that ended lately."""
    public = VERSIONS.where(events.c.status != "draft")
    ended = events.c.ends_at <= int(now.timestamp())
    soonest = public.where(~ended).order_by(events.c.starts_at, events.c.id)
    coming = versions_of(db, soonest.limit(MOST_ENTRIES))

    lately = events.c.ends_at > int((now - _KEPT).timestamp())
    # An event keeps its place when it ends, as the last feed is quick to read only forwards.
    latest = public.where(ended, lately).order_by(events.c.starts_at.desc(), events.c.id.desc())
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
    opening, ending = around_entries(heading.name)
    entries, size, compressed = {}, len(opening), BytesIO()
    with (
        BufferedReader(last.text(), PIECE) as last_text,
        BufferedWriter(gzip.GzipFile(fileobj=compressed, mode="w", compresslevel=6), PIECE) as text,
    ):
        text.write(opening)
        for version in versions:
            if version in last.entries:
                last_text.seek(last.entries[version].start)
                entry = last_text.read(len(last.entries[version]))
            else:
                entry = as_entry(found[id_in(version)], heading.publisher, now)
            entries[version] = range(size, size + len(entry))
            size += text.write(entry)
        size += text.write(ending)
    return Feed(tag_of(heading, versions), compressed.getvalue(), size, entries)
