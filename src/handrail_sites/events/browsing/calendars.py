"""One event's `.ics`, and the feed of all.

Calendars poll, and writing a long feed takes seconds. So a poll only asks which versions of which
events the feed would have. If that feed is yet to be written, the poll waits outside its
transaction, and one thread writes for all who wait.
"""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from io import BytesIO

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


class Feeds:
    """One site's feed, in each language."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._writer = ThreadPoolExecutor(1, "handrail-feed")
        self._kept: dict[Heading, Feed] = {}
        self._awaited: dict[str, asyncio.Future[Feed]] = {}

    def page(self, call: EventsCall, request: Request) -> Response:
        heading = Heading(_publisher(call), branding.of(call).name)
        tag = tag_of(heading, listing(call.db, call.now))
        # A proxy may have made the tag strong, or sent several.
        is_known = tag.removeprefix("W/") in request.headers.get("if-none-match", "")
        if is_known:
            response = Response(status_code=304)
        else:
            takes_gzip = bool(_TAKES_GZIP.search(request.headers.get("accept-encoding", "")))
            response = _FeedResponse(partial(self._feed, heading, tag, call.now), takes_gzip)
        response.headers["etag"] = tag
        response.headers["cache-control"] = "private, no-cache"
        response.headers["vary"] = "Accept-Encoding, Accept-Language, Cookie"
        return response

    async def _feed(self, heading: Heading, tag: str, now: datetime) -> Feed:
        """That feed, or a later one."""
        kept = self._kept.get(heading)
        if kept and kept.tag == tag:
            return kept
        if tag not in self._awaited:
            loop = asyncio.get_running_loop()
            self._awaited[tag] = loop.run_in_executor(self._writer, self._write, heading, now)
            self._awaited[tag].add_done_callback(lambda _: self._awaited.pop(tag))
        return await asyncio.shield(self._awaited[tag])

    def _write(self, heading: Heading, now: datetime) -> Feed:
        last = self._kept.get(heading, Feed())
        write = partial(write_feed, heading=heading, now=now, last=last)
        with self._database.transaction(writes=False) as db:
            missing = sum(version not in last.entries for version in listing(db, now))
            feed = write(db) if missing <= _MOST_WRITTEN_HERE else None
        feed = feed or read_elsewhere(self._database.engine, write)
        others = [each for each in self._kept.items() if each[0] != heading]
        if len(feed.compressed) <= _MOST_BYTES_KEPT:
            self._kept = dict([*others, (heading, feed)][-_FEEDS_KEPT:])
        return feed


class _FeedResponse(Response):
    """It gets its content as it is sent, by when the page's transaction is over."""

    media_type = _TYPE

    def __init__(self, feed: Callable[[], Awaitable[Feed]], takes_gzip: bool) -> None:
        super().__init__()
        self._feed = feed
        self._takes_gzip = takes_gzip

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            feed = await self._feed()
        except Exception:
            _log.exception("The calendar feed could not be written.")
            await Response(status_code=503, headers={"retry-after": "60"})(scope, receive, send)
            return
        self.headers["etag"] = feed.tag
        if self._takes_gzip:
            self.headers["content-encoding"] = "gzip"
        size = len(feed.compressed) if self._takes_gzip else feed.size
        self.headers["content-length"] = str(size)
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        with BytesIO(feed.compressed) if self._takes_gzip else feed.text() as content:
            while piece := content.read(PIECE):
                await send({"type": "http.response.body", "body": piece, "more_body": True})
                await asyncio.sleep(0)  # sending waits only for a client that is slow
        await send({"type": "http.response.body"})


def _publisher(call: EventsCall) -> Publisher:
    publisher = Publisher.of(call.settings, call.language)
    return publisher._replace(name=branding.stored(call.db).name or publisher.name)
