"""The event that a row describes: what it states, over an existing event or the defaults."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from handrail_sites.events import descriptions
from handrail_sites.events.event import PER_PERSON, Event, Status
from handrail_sites.events.files.importing.asked import identified
from handrail_sites.events.files.importing.limits import check_year
from handrail_sites.events.files.importing.problems import N_, Unreadable
from handrail_sites.events.files.importing.row import Row
from handrail_sites.events.files.importing.text import clean_text
from handrail_sites.events.files.importing.zones import place_in_zone

_DEFAULT_LENGTH = timedelta(hours=2)


def no_start(title: str) -> Unreadable:
    template = N_('The start date of "%(title)s" is missing. If this is no event, remove it.')
    return Unreadable(template, field="starts_at", title=title)


def new_event(row: Row, event_id: str, status: Status = "published") -> Event:
    stated = row.stated
    if "title" not in stated:
        raise Unreadable(N_("The title is missing."), field="title")
    if "starts_at" not in stated:
        raise no_start(stated["title"])
    zone = ZoneInfo(stated.get("timezone", row.default_zone))
    start = _stated_time(row, "starts_at", zone)
    bare_days = _is_day(stated["starts_at"]) and not isinstance(stated.get("ends_at"), datetime)
    all_day = stated.get("all_day", bare_days)
    if "ends_at" in stated:
        end = _stated_time(row, "ends_at", zone)
    elif all_day:
        end = _end_of(start.date(), zone)
    else:
        end = (start.astimezone(UTC) + _DEFAULT_LENGTH).astimezone(zone)
    settled = {
        "id": event_id,
        "timezone": zone.key,
        "starts_at": start,
        "ends_at": end,
        "deadline": _stated_time(row, "deadline", zone) if stated.get("deadline") else None,
        "opens_at": _stated_time(row, "opens_at", zone) if stated.get("opens_at") else None,
        "all_day": all_day,
    }
    if stated.get("questions"):
        settled["questions"] = identified(stated["questions"], ())
    assumed = {
        "status": status,
        "per_person": PER_PERSON,
        "summary_format": row.assumed_format if stated.get("summary") else "plain",
    }
    return _checked(Event(**{**assumed, **stated, **settled}))


def start_if_new(row: Row) -> datetime:
    return _stated_time(row, "starts_at", ZoneInfo(row.stated.get("timezone", row.default_zone)))


def updated_event(row: Row, before: Event) -> Event:
    stated = dict(row.stated)
    stated["id"] = before.id  # the row may know it by an alias
    zone = ZoneInfo(stated.get("timezone", before.timezone))
    for field in ("starts_at", "ends_at", "deadline", "opens_at"):
        if stated.get(field):
            stated[field] = _stated_time(row, field, zone)
        elif field not in stated and getattr(before, field):
            stated[field] = getattr(before, field).astimezone(zone)
    if "starts_at" in row.stated and "all_day" not in stated:
        if not _is_day(row.stated["starts_at"]):
            stated["all_day"] = before.all_day and stated["starts_at"].time() == time.min
        elif not before.all_day:
            # A bare day states no time, so the event keeps its own.
            kept = datetime.combine(row.stated["starts_at"], before.starts_at.time())
            stated["starts_at"] = place_in_zone(kept, zone, "starts_at")
    if "ends_at" not in row.stated and "starts_at" in row.stated:
        stated["ends_at"] = _end_after_move(before, stated["starts_at"]).astimezone(zone)
    if stated.get("questions"):
        stated["questions"] = identified(stated["questions"], before.questions)
    if stated.get("summary") and "summary_format" not in stated:
        stated |= _description(row, before)
    return _checked(replace(before, **stated))


def _description(row: Row, before: Event) -> dict[str, str]:
    """A text that has not changed keeps its kind, although a file has tidied it."""

    def is_stated(text: str) -> bool:
        tidied = clean_text(text, limit=len(text) * 3, between_lines="\n")
        return row.stated["summary"] in (text, tidied)

    if is_stated(before.summary):
        return {}
    # A calendar was given the text without its Markdown, which must not be lost when it returns.
    may_be_ours = row.assumed_format == "plain"
    if may_be_ours and is_stated(descriptions.as_text(before.summary, before.summary_format)):
        return {"summary": before.summary}
    return {"summary_format": row.assumed_format}


def _end_after_move(before: Event, start: datetime) -> datetime:
    """The end stays, unless it is only the default or the event moved to another day."""
    if before.ends_at.astimezone(UTC) - before.starts_at.astimezone(UTC) == _DEFAULT_LENGTH:
        return start.astimezone(UTC) + _DEFAULT_LENGTH
    length = before.ends_at - before.starts_at
    left = before.ends_at.astimezone(UTC) - start.astimezone(UTC)
    moved = left <= timedelta() or length < timedelta(days=1) <= left
    return start + length if moved else before.ends_at


def _stated_time(row: Row, field: str, zone: ZoneInfo) -> datetime:
    value = row.stated[field]
    if not _is_day(value):
        return place_in_zone(value, zone, field)
    if field not in ("starts_at", "opens_at"):
        return _end_of(value, zone)
    # Through UTC, because in some zones a day can begin at one o'clock.
    return datetime.combine(value, time.min, zone).astimezone(UTC).astimezone(zone)


def _is_day(value: date) -> bool:
    return not isinstance(value, datetime)


def _end_of(day: date, zone: ZoneInfo) -> datetime:
    midnight = datetime.combine(day + timedelta(days=1), time.min, zone)
    return datetime.fromtimestamp(midnight.timestamp() - 1, zone)


def _checked(event: Event) -> Event:
    check_year(event.starts_at.year, "starts_at")
    check_year(event.ends_at.year, "ends_at")
    check_year(event.closes_at.year, "deadline")
    if event.ends_at.timestamp() <= event.starts_at.timestamp():
        raise Unreadable(
            N_("The end (%(end)s) is before the start (%(start)s), or at the same time."),
            field="ends_at",
            start=f"{event.starts_at:%Y-%m-%d %H:%M}",
            end=f"{event.ends_at:%Y-%m-%d %H:%M}",
        )
    if event.capacity is not None and event.capacity < event.seats_taken:
        raise Unreadable(
            N_("A capacity of %(capacity)s is below the %(taken)s seats already taken."),
            field="capacity",
            capacity=event.capacity,
            taken=event.seats_taken,
        )
    if event.opens_at:
        _check_opening(event.opens_at, min(event.closes_at, event.ends_at, key=datetime.timestamp))
    if event.map_url and not _is_on_the_web(event.map_url):
        raise Unreadable(
            N_('"%(value)s" is not a link to a map. Give one that begins with https://.'),
            field="map_url",
            value=event.map_url,
        )
    return event


def _check_opening(opens_at: datetime, closes_at: datetime) -> None:
    check_year(opens_at.year, "opens_at")
    if opens_at.timestamp() >= closes_at.timestamp():
        raise Unreadable(
            N_("Registration must open (%(opens)s) before it closes (%(closes)s)."),
            field="opens_at",
            opens=f"{opens_at:%Y-%m-%d %H:%M}",
            closes=f"{closes_at:%Y-%m-%d %H:%M}",
        )


def _is_on_the_web(url: str) -> bool:
    try:
        return url.lower().startswith(("http://", "https://")) and bool(urlsplit(url).hostname)
    except ValueError:
        return False
