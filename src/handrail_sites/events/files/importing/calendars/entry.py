"""One VEVENT: what it states, and when it or any occurrence of it starts and ends."""

from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from handrail_sites.events.files.exporting.calendar import UID_SUFFIX
from handrail_sites.events.files.importing import values
from handrail_sites.events.files.importing.calendars.components import Component
from handrail_sites.events.files.importing.calendars.texts import TEXTS, read_texts
from handrail_sites.events.files.importing.calendars.times import Times, read_duration, wall_time
from handrail_sites.events.files.importing.merging import no_start
from handrail_sites.events.files.importing.problems import N_, FileReading, Unreadable, two_values
from handrail_sites.events.files.importing.zones import find_zone, place_in_zone

COLUMNS = TEXTS | {"id": "UID", "starts_at": "DTSTART", "ends_at": "DTEND"}
_DAY = timedelta(days=1)


class CalendarEntry:
    """`faults` has one for each bad property. An entry that has any is of no further use."""

    def __init__(self, component: Component, times: Times, reading: FileReading) -> None:
        self.component = component
        self.line = component.line
        self.stated, self.faults = read_texts(component, reading)
        self.start: date | None = None
        self.length: timedelta | None = None
        self.zone: tzinfo = ZoneInfo(reading.timezone)  # on whose clocks the entry repeats
        self._days_by_the_clock = False
        calendar = component.parent or component
        try:
            self._read_times(times, find_zone(calendar.text("X-WR-TIMEZONE")))
            self.sequence = _sequence(component)
        except Unreadable as fault:
            self.faults.append(fault)
        # CONFIRMED is every calendar's default, so it neither publishes nor reinstates.
        called_off = component.text("STATUS").upper() in ("CANCELLED", "CANCELED")
        if called_off or calendar.text("METHOD").upper() == "CANCEL":
            self.stated["status"] = "cancelled"

    @property
    def cancelled(self) -> bool:
        return self.stated.get("status") == "cancelled"

    def _read_times(self, times: Times, calendar_zone: str | None) -> None:
        component = self.component
        for name in ("DTSTART", "DTEND", "DURATION", "RECURRENCE-ID"):
            found = component.all(name)
            if len(found) > 1 and found[0] != found[1]:
                raise two_values(name, found[0].value, found[1].value)
        begins = component.first("DTSTART") or component.first("RECURRENCE-ID")
        if not begins:
            return
        self.start = start = times.read(begins)
        own_zone = start.tzinfo if isinstance(start, datetime) else None
        if isinstance(own_zone, ZoneInfo):
            self.stated["timezone"] = own_zone.key
        elif calendar_zone:
            self.stated.setdefault("timezone", calendar_zone)
        if "timezone" in self.stated:
            self.zone = ZoneInfo(self.stated["timezone"])
        elif own_zone:
            self.zone = own_zone
        self.stated["all_day"] = not isinstance(start, datetime)
        ends, duration = component.first("DTEND"), component.text("DURATION")
        if ends:
            end = times.read(ends)
            self.length = self._instant(end, "DTEND") - self._instant(start, "DTSTART")
            if self.stated["all_day"] or not own_zone:
                self.length = wall_time(end, self.zone) - wall_time(start, self.zone)
        elif duration:
            self.length = read_duration(duration, "DURATION")
            self._days_by_the_clock = "D" in duration.upper() or "W" in duration.upper()
        if isinstance(start, datetime):
            self._instant(start, "DTSTART")

    def _instant(self, moment: date, field: str) -> datetime:
        if not isinstance(moment, datetime):
            return wall_time(moment, self.zone).replace(tzinfo=self.zone).astimezone(UTC)
        placed = moment.replace(tzinfo=moment.tzinfo or self.zone)
        # The standard settles a repeated time as the first, so only a skipped one is refused.
        if placed.timestamp() > placed.replace(fold=1).timestamp():
            place_in_zone(placed.replace(tzinfo=None), placed.tzinfo or self.zone, field)
        return placed.astimezone(UTC)

    def as_written(self) -> dict[str, Any]:
        if self.start is None:
            if self.cancelled:
                return self.stated
            raise no_start(self.stated.get("title", ""))
        if isinstance(self.start, datetime) and not self.start.tzinfo:
            # A floating time stays one: an existing event gives it its own zone.
            ends = {"ends_at": self.start + self.length} if self.length else {}
            return self.stated | {"starts_at": self.start} | ends
        return self.starting(wall_time(self.start, self.zone), self.length)

    def starting(self, wall: datetime, length: timedelta | None) -> dict[str, Any]:
        """What the entry states of an occurrence that starts at that time on its clocks."""
        if self.stated["all_day"]:
            # DTEND is the day after the last, though some programs repeat the first.
            last = wall + (length or _DAY) - timedelta(seconds=1)
            return self.stated | {"starts_at": wall.date(), "ends_at": last.date()}
        start = wall.replace(tzinfo=self.zone).astimezone(UTC)
        if not length:
            return self.stated | {"starts_at": start}
        days = timedelta(days=length.days if self._days_by_the_clock else 0)
        last_day = (wall + days).replace(tzinfo=self.zone).astimezone(UTC) if days else start
        return self.stated | {"starts_at": start, "ends_at": last_day + (length - days)}


def event_id(uid: str) -> str:
    """A UID that this site wrote gives back its event's ID."""
    found: str = values.read("id", uid.removesuffix(UID_SUFFIX)).get("id", "")
    return found


def _sequence(component: Component) -> int:
    text = component.text("SEQUENCE") or "0"
    try:
        return int(text)
    except ValueError:
        raise Unreadable(
            N_('"%(value)s" is not a whole number.'), field="SEQUENCE", value=text
        ) from None
