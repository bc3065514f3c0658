"""Which series of a calendar may carry on from which, after "this and following".

A calendar ends the old series' rule and starts a new series. Google derives the new UID from the
old one. Others make a wholly new UID, so only the title, hour or place connects the two.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from dateutil.parser import isoparse

from handrail_sites.events.files.importing.calendars.components import Component
from handrail_sites.events.files.importing.calendars.entry import event_id
from handrail_sites.events.files.importing.problems import Unreadable
from handrail_sites.events.files.importing.row import EarlierSeries, Split

_GOOGLES_SUFFIX = re.compile(r"(?:_R\d{8}(?:T\d{6}Z?)?)+(?=@|$)")
_UNTIL = re.compile(r"UNTIL=(\w+)", re.IGNORECASE)
_LONGEST_PAUSE = timedelta(days=31)
_MOST = 10  # earlier series of each kind


class _Outline(NamedTuple):
    begins: date
    uid: str  # as written
    id: str  # as the occurrences' IDs are derived from it
    title: str
    hour: time
    place: str
    until: datetime | None  # None is a rule without end, or no rule


def find_splits(entries: Iterable[list[Component]], now: datetime) -> dict[str | int, Split]:
    """By UID. `entries` has a list for each UID."""
    outlines = sorted(_outlines(entries, now), key=lambda outline: outline.begins)
    ended: dict[tuple[str, object], list[_Outline]] = defaultdict(list)
    for outline in outlines:
        if outline.until:
            ended["uid", _first_uid(outline.uid)].append(outline)
            ended["title", outline.title].append(outline)
            ended["hour", outline.hour].append(outline)
            ended["place", outline.place].append(outline)

    def before(later: _Outline, sign: str, shared: object) -> list[_Outline]:
        found = ended.get((sign, shared), [])
        end = bisect_left(found, later.begins, key=lambda outline: outline.begins)
        return found[max(end - _MOST, 0) : end]

    splits: dict[str | int, Split] = {}
    for later in outlines:
        first_uid = _first_uid(later.uid)
        if first_uid != later.uid:
            # The file may leave the first series out.
            ends = {event_id(first_uid): None} | _ends(before(later, "uid", first_uid))
            earlier = [EarlierSeries(id, until, "uid") for id, until in ends.items()]
        else:
            namesakes = _ends(before(later, "title", later.title))
            earlier = [EarlierSeries(id, until, "title") for id, until in namesakes.items()]
            alike = before(later, "hour", later.hour) + before(later, "place", later.place)
            earlier += [
                EarlierSeries(id, until, "habit")
                for id, until in _ends(alike).items()
                if id not in namesakes and until and later.begins - until.date() <= _LONGEST_PAUSE
            ]
        if earlier:
            splits[later.uid] = Split(later.id, later.begins, tuple(earlier))
    return splits


def _ends(outlines: list[_Outline]) -> dict[str, datetime | None]:
    return {outline.id: outline.until for outline in outlines}


def _first_uid(uid: str) -> str:
    return _GOOGLES_SUFFIX.sub("", uid)


def _outlines(entries: Iterable[list[Component]], now: datetime) -> Iterator[_Outline]:
    for found in entries:
        master = next((each for each in found if not each.first("RECURRENCE-ID")), None)
        if master is None or not master.text("UID"):
            continue
        uid, title, place = map(master.text, ("UID", "SUMMARY", "LOCATION"))
        try:
            start = isoparse(master.text("DTSTART"))
            until = _until(master.text("RRULE"), now)
            yield _Outline(start.date(), uid, event_id(uid), title, start.time(), place, until)
        except (ValueError, OverflowError, Unreadable):
            continue  # reading the entry itself says what is wrong with it


def _until(rule: str, now: datetime) -> datetime | None:
    found = _UNTIL.search(rule)
    if found is None:
        # Whatever is still to come of a counted series is a row of the file.
        return now if "COUNT=" in rule.upper() else None
    until = isoparse(found[1])
    return until if "T" in found[1] else datetime.combine(until, time.max)
