"""One event's `.ics`, and the feed of all.

Calendars poll, and writing a long feed takes seconds. So one thread answers every poll, and those
who wait for it hold no connection. It asks which versions of which events the feed would have, and
writes only if that feed is not the one that it has.
"""

import asyncio
import logging
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from functools import partial
from io import BytesIO
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events import branding
from handrail_sites.events.browsing.actions import id_for, public_event
from handrail_sites.events.files.elsewhere import read_elsewhere
from handrail_sites.events.files.exporting import Publisher, as_calendar
from handrail_sites.events.files.exporting.feed import (
    PIECE,
    Feed,
    Heading,
    listing,
    tag_of,
    write_feed,
)
from handrail_sites.events.site import EventsCall, download

_TYPE = "text/calendar"
_MOST_WRITTEN_HERE = 40  # entries; more are worth starting a process for
_FEEDS_KEPT = 2  # one for each language
_MOST_BYTES_KEPT = 5_000_000  # of each, compressed
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)

_log = logging.getLogger("handrail")


def event_file(call: EventsCall, request: Request) -> Response:
    event = public_event(call, id_for(call, request.path_params["event_id"]))
    content = as_calendar([event], _publisher(call), call.now)
    return download(content, _TYPE, f"{event.id}.ics")


class _Found(NamedTuple):
    tag: str
    feed: Feed | None  # None if the caller has it


class Feeds:
    """One site's feed, in each language."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._thread = ThreadPoolExecutor(1, "handrail-feed")
        self._kept: dict[Heading, Feed] = {}

    def page(self, call: EventsCall, request: Request) -> Response:
        heading = Heading(_publisher(call), branding.of(call).name)
        known = request.headers.get("if-none-match", "")
        find = partial(self._thread.submit, self._current, heading, call.now, known)
        takes_gzip = bool(_TAKES_GZIP.search(request.headers.get("accept-encoding", "")))
        return _FeedResponse(find, takes_gzip)

    def _current(self, heading: Heading, now: datetime, known: str) -> _Found:
        last = self._kept.get(heading, Feed())
        write = partial(write_feed, heading=heading, now=now, last=last)
        with self._database.transaction(writes=False) as db:
            versions = listing(db, now)
            tag = tag_of(heading, versions)
            # A proxy may have made the tag strong, or sent several.
            if tag.removeprefix("W/") in known:
                return _Found(tag, None)
            if tag == last.tag:
                return _Found(tag, last)
            missing = sum(version not in last.entries for version in versions)
            feed = write(db) if missing <= _MOST_WRITTEN_HERE else None
        feed = feed or read_elsewhere(self._database.engine, write)
        if len(feed.compressed) <= _MOST_BYTES_KEPT:
            others = [each for each in self._kept.items() if each[0] != heading]
            self._kept = dict([*others, (heading, feed)][-_FEEDS_KEPT:])
        return _Found(feed.tag, feed)


class _FeedResponse(Response):
    """It gets its status and content as it is sent, by when the page's transaction is over."""

    def __init__(self, find: Callable[[], Future[_Found]], takes_gzip: bool) -> None:
        headers = {
            "cache-control": "private, no-cache",
            "vary": "Accept-Encoding, Accept-Language, Cookie",
        }
        super().__init__(status_code=304, headers=headers)
        self._find = find
        self._takes_gzip = takes_gzip

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            self.headers["etag"], feed = await asyncio.wrap_future(self._find())
        except Exception:
            _log.exception("The calendar feed could not be written.")
            await Response(status_code=503, headers={"retry-after": "60"})(scope, receive, send)
            return
        if feed is None:
            await super().__call__(scope, receive, send)
        else:
            await self._send(feed, send)

    async def _send(self, feed: Feed, send: Send) -> None:
        if self._takes_gzip:
            self.headers["content-encoding"] = "gzip"
        size = len(feed.compressed) if self._takes_gzip else feed.size
        self.headers["content-length"] = str(size)
        self.headers["content-type"] = f"{_TYPE}; charset=utf-8"
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        with BytesIO(feed.compressed) if self._takes_gzip else feed.text() as content:
            while piece := content.read(PIECE):
                await send({"type": "http.response.body", "body": piece, "more_body": True})
                await asyncio.sleep(0)  # sending waits only for a client that is slow
        await send({"type": "http.response.body"})


def _publisher(call: EventsCall) -> Publisher:
    publisher = Publisher.of(call.settings, call.language)
    return publisher._replace(name=branding.stored(call.db).name or publisher.name)
