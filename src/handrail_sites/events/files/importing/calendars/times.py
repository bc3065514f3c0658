"""A calendar's times, and the zones that they name."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from icalendar import vDate, vDatetime, vDuration, vUTCOffset

from handrail_sites.events.files.importing.calendars.components import Component, Property
from handrail_sites.events.files.importing.calendars.rules import Rules
from handrail_sites.events.files.importing.problems import N_, Unreadable
from handrail_sites.events.files.importing.zones import find_zone, windows_zones, zone_name

_TIME = re.compile(r"\d{8}(T\d{6}Z?)?", re.ASCII)
_YEAR = timedelta(days=366)
_HOUR = timedelta(hours=1)


class Times:
    def __init__(self, definitions: list[Component], default: str, now: datetime, rules: Rules):
        self._definitions = {zone.text("TZID"): zone for zone in definitions}
        self._default = default
        self._now = now.astimezone(UTC)
        self._rules = rules
        self._zones: dict[str, str | None] = {}

    def read(self, found: Property, text: str | None = None) -> date:
        """A day, a floating time, or a time in UTC or an IANA zone."""
        text = (found.value if text is None else text).strip().upper()
        try:
            if not _TIME.fullmatch(text) or not "1600" < text < "3000":
                raise ValueError(text)
            if "T" not in text:
                day: date = vDate.from_ical(text)
                return day
            moment: datetime = vDatetime.from_ical(text.removesuffix("Z"))
        except ValueError:
            raise _not_a_time(found.name, text) from None
        if text.endswith("Z"):
            return moment.replace(tzinfo=UTC)
        tzid = found.parameters.get("TZID")
        return moment.replace(tzinfo=self._zone(tzid, found.name)) if tzid else moment

    def _zone(self, tzid: str, field: str) -> ZoneInfo:
        if tzid not in self._zones:
            self._zones[tzid] = find_zone(tzid) or self._zone_like(tzid, field)
        return ZoneInfo(self._zones[tzid] or zone_name(tzid, field))

    def _zone_like(self, tzid: str, field: str) -> str | None:
        """For a name of the file's own, an IANA zone with the same clock in the coming year."""
        self._rules.spend(1000)
        try:
            changes = sorted(self._changes(self._definitions[tzid]))
            current = [offset for moment, offset in changes if moment <= self._now][-1]
        except (LookupError, ValueError, OverflowError):
            return None
        except Unreadable as fault:
            fault.field = field  # not RRULE, which would be taken for the entry's own
            raise
        probes = [(self._now, current)]
        for moment, offset in changes:
            if moment > self._now:
                probes += [(moment - _HOUR, current), (moment, offset)]
                current = offset
        if len(probes) == 1:
            probes += [(self._now + _YEAR * quarter / 4, current) for quarter in (1, 2, 3)]
        # "(UTC+01:00) Amsterdam, Berlin, Bern" should become Berlin, not just any of its equals.
        named = sorted(windows_zones().values(), key=lambda z: z.rpartition("/")[2] not in tzid)
        for name in (self._default, *named):
            zone = ZoneInfo(name)
            if all(moment.astimezone(zone).utcoffset() == offset for moment, offset in probes):
                return name
        return None

    def _changes(self, definition: Component) -> list[tuple[datetime, timedelta]]:
        changes = []
        for observance in definition.observances:
            before = vUTCOffset.from_ical(observance.text("TZOFFSETFROM"))
            after = vUTCOffset.from_ical(observance.text("TZOFFSETTO"))
            start = vDatetime.from_ical(observance.text("DTSTART")[:15])
            onsets = [start]
            horizon = (self._now + _YEAR).replace(tzinfo=None)
            for rule in observance.all("RRULE"):
                onsets += self._rules.starts(rule.value, start, UTC, start, horizon)
            changes += [((onset - before).replace(tzinfo=UTC), after) for onset in onsets]
        return changes


def read_duration(text: str, field: str) -> timedelta:
    try:
        length: timedelta = vDuration.from_ical(text.strip().upper())
        if abs(length) > 200 * _YEAR:
            raise ValueError(text)
    except (ValueError, OverflowError):
        raise _not_a_time(field, text) from None
    return length


def wall_time(moment: date, zone: tzinfo) -> datetime:
    """What the clocks in that zone show at the moment."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time.min)
    return (moment.astimezone(zone) if moment.tzinfo else moment).replace(tzinfo=None)


def _not_a_time(field: str, text: str) -> Unreadable:
    return Unreadable(
        N_('"%(value)s" is not a valid iCalendar date, time or duration.'), field=field, value=text
    )
