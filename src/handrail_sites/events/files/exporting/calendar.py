"""iCalendar: one event's `.ics`, the feed of all, and the entry or cancellation in a mail."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from handrail_sites.events import descriptions
from handrail_sites.events.event import Event
from handrail_sites.events.settings import EventsSettings
from handrail_sites.events.vocabulary import location_name
from handrail_sites.text import fold

if TYPE_CHECKING:
    import icalendar

# No host name, so that an entry keeps its UID when the site moves.
UID_SUFFIX = "@events.handrail"

_STATUSES = {"draft": "TENTATIVE", "published": "CONFIRMED", "cancelled": "CANCELLED"}
_CONTROLS = dict.fromkeys(map(chr, (*range(9), *range(11, 32), 127)), "")
_ESCAPES = str.maketrans(_CONTROLS | {"\\": r"\\", ";": r"\;", ",": r"\,", "\n": r"\n"})
_END = b"END:VCALENDAR\r\n"


class Publisher(NamedTuple):
    """The site, as its entries name it."""

    base_url: str
    address: str
    name: str = ""
    language: str = "en"

    @classmethod
    def of(cls, settings: EventsSettings, language: str = "en") -> "Publisher":
        name = " ".join(settings.site_name.split())
        return cls(settings.base_url or "", settings.sender, name, language)


def as_calendar(
    events: Iterable[Event], publisher: Publisher, now: datetime, name: str | None = None
) -> bytes:
    """Give a `name` to a feed only: Outlook opens a named file as a calendar of its own."""
    return _calendar("PUBLISH", (_entry(event, publisher, now) for event in events), name)


def as_cancellation(event: Event, attendee: str, publisher: Publisher, now: datetime) -> bytes:
    """Takes the event out of one address's calendar (RFC 5546, 3.2.5)."""
    entry = _entry(replace(event, status="cancelled"), publisher, now)
    entry.add("ATTENDEE", _mailto(attendee))
    return _calendar("CANCEL", [entry])


def as_entry(event: Event, publisher: Publisher, now: datetime) -> bytes:
    return bytes(_entry(event, publisher, now).to_ical())


def around_entries(name: str) -> tuple[bytes, bytes]:
    """What a feed has before its entries, and after them."""
    return _calendar("PUBLISH", [], name).removesuffix(_END), _END


def _calendar(method: str, entries: Iterable["icalendar.Event"], name: str | None = None) -> bytes:
    from icalendar import Calendar

    calendar = Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//Handrail//Events//EN")
    calendar.add("METHOD", method)
    if name:
        calendar.add("NAME", name)
        calendar.add("X-WR-CALNAME", name)
    # Entry by entry, because a long feed's components would not fit a worker's memory at once.
    written = (entry.to_ical() for entry in entries)
    return b"".join((calendar.to_ical().removesuffix(_END), *written, _END))


def _entry(event: Event, publisher: Publisher, now: datetime) -> "icalendar.Event":
    import icalendar
    from icalendar.prop import vInline

    entry = icalendar.Event()
    entry.add("DTSTAMP", now.astimezone(UTC))
    entry.add("LAST-MODIFIED", (event.modified_at or now).astimezone(UTC))
    entry.add("SEQUENCE", event.revision)
    named = {"CN": publisher.name} if publisher.name else {}
    entry.add("ORGANIZER", _mailto(publisher.address), parameters=named)
    if event.all_day:
        last_day = (event.ends_at - timedelta(seconds=1)).date()
        entry.add("DTSTART", event.starts_at.date())
        entry.add("DTEND", last_day + timedelta(days=1))
    else:
        # UTC means the same to every calendar, even in the hour that the clocks repeat.
        entry.add("DTSTART", event.starts_at.astimezone(UTC))
        entry.add("DTEND", event.ends_at.astimezone(UTC))
    if publisher.base_url:
        entry.add("URL", publisher.base_url.rstrip("/") + event.path)
    for key, text in _texts(event, publisher.language).items():
        if text:
            # Escaped here, because icalendar would turn the \N of C:\New into a line break.
            entry[key] = vInline(text.translate(_ESCAPES))
    if event.topics:
        entry["CATEGORIES"] = vInline(",".join(each.translate(_ESCAPES) for each in event.topics))
    return entry


def _texts(event: Event, language: str) -> dict[str, str | None]:
    city = _city_after_venue(event, language)
    return {
        "UID": event.id + UID_SUFFIX,
        "SUMMARY": event.title,
        "DESCRIPTION": descriptions.as_text(event.summary, event.summary_format),
        "LOCATION": event.venue + city,
        "STATUS": _STATUSES[event.status],
        # With these, an import gives the same event back.
        "X-HANDRAIL-TIMEZONE": event.timezone,
        "X-HANDRAIL-LOCATION": event.location,
        "X-HANDRAIL-AFTER-VENUE": city.strip(),
        "X-HANDRAIL-STATUS": "draft" if event.status == "draft" else None,
    }


def _city_after_venue(event: Event, language: str) -> str:
    """What a map needs besides the venue, with its separator."""
    if not event.location:
        return ""
    city = location_name(event.location, language)
    if not event.venue:
        return city
    if event.location == "online" or _names(event.venue, city):
        return ""
    # A comma would become part of a link.
    return f" · {city}" if "://" in event.venue else f", {city}"


def _names(venue: str, city: str) -> bool:
    """Bathurst Hall does not name Bath. Chinese has no spaces to go by."""
    return bool(re.search(rf"(?<![a-z]){re.escape(fold(city))}(?![a-z])", fold(venue)))


def _mailto(address: str) -> str:
    return f"mailto:{quote(address, safe='@+')}"
