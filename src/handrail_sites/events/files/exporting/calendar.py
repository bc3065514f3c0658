"""iCalendar: one event's `.ics`, the feed of all, and the entry attached to mail."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from handrail_sites.events.event import Event
from handrail_sites.events.vocabulary import location_name

# No host name, so that an entry keeps its UID when the site moves.
UID_SUFFIX = "@events.handrail"

_STATUSES = {"draft": "TENTATIVE", "published": "CONFIRMED", "cancelled": "CANCELLED"}
_CONTROLS = dict.fromkeys(map(chr, (*range(9), *range(11, 32), 127)), "")
_ESCAPES = str.maketrans(_CONTROLS | {"\\": r"\\", ";": r"\;", ",": r"\,", "\n": r"\n"})
_END = b"END:VCALENDAR\r\n"


def as_calendar(
    events: Iterable[Event], *, base_url: str, now: datetime, name: str | None = None
) -> bytes:
    """Give a `name` to a feed only: Outlook opens a named file as a calendar of its own."""
    from icalendar import Calendar

    calendar = Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//Handrail//Events//EN")
    calendar.add("METHOD", "PUBLISH")
    if name:
        calendar.add("NAME", name)
        calendar.add("X-WR-CALNAME", name)
    # Entry by entry, because a long feed's components would not fit a worker's memory at once.
    entries = (_entry(event, base_url.rstrip("/"), now) for event in events)
    return b"".join((calendar.to_ical().removesuffix(_END), *entries, _END))


def _entry(event: Event, base_url: str, now: datetime) -> bytes:
    import icalendar
    from icalendar.prop import vInline

    entry = icalendar.Event()
    entry.add("DTSTAMP", now.astimezone(UTC))
    if event.all_day:
        last_day = (event.ends_at - timedelta(seconds=1)).date()
        entry.add("DTSTART", event.starts_at.date())
        entry.add("DTEND", last_day + timedelta(days=1))
    else:
        # UTC means the same to every calendar, even in the hour that the clocks repeat.
        entry.add("DTSTART", event.starts_at.astimezone(UTC))
        entry.add("DTEND", event.ends_at.astimezone(UTC))
    if base_url:
        entry.add("URL", f"{base_url}/events/{event.id}")
    texts = {
        "UID": event.id + UID_SUFFIX,
        "SUMMARY": event.title,
        "DESCRIPTION": event.summary,
        "LOCATION": event.venue or (event.location and location_name(event.location, "en")),
        "STATUS": _STATUSES[event.status],
        "X-HANDRAIL-TIMEZONE": event.timezone,
        "X-HANDRAIL-LOCATION": event.location,
        "X-HANDRAIL-STATUS": "draft" if event.status == "draft" else None,
    }
    for key, text in texts.items():
        if text:
            # Escaped here, because icalendar would turn the \N of C:\New into a line break.
            entry[key] = vInline(text.translate(_ESCAPES))
    if event.topics:
        entry["CATEGORIES"] = vInline(",".join(each.translate(_ESCAPES) for each in event.topics))
    written: bytes = entry.to_ical()
    return written
