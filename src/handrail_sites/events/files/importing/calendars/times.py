"""A calendar's times, and the zones that they name."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from icalendar import vDate, vDatetime, vDuration

from handrail_sites.events.files.importing.calendars.components import Component, Property
from handrail_sites.events.files.importing.calendars.own_zones import OwnZone
from handrail_sites.events.files.importing.calendars.rules import Rules
from handrail_sites.events.files.importing.problems import N_, FileReading, Unreadable
from handrail_sites.events.files.importing.zones import find_zone, zone_name

_TIME = re.compile(r"\d{8}(T\d{6}Z?)?", re.ASCII)
_PUNCTUATED = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d)?Z?")
_YEAR = timedelta(days=366)


class Times:
    def __init__(self, definitions: list[Component], reading: FileReading, rules: Rules) -> None:
        self._definitions = {zone.text("TZID"): zone for zone in definitions}
        self._reading = reading
        self._rules = rules
        self._zones: dict[str, tzinfo] = {}

    def read(self, found: Property, text: str | None = None) -> date:
        """A day, a floating time, or a time in UTC or a zone."""
        text = (found.value if text is None else text).strip().upper()
        if _PUNCTUATED.fullmatch(text):
            text = text.replace("-", "").replace(":", "")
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

    def _zone(self, tzid: str, field: str) -> tzinfo:
        if tzid not in self._zones:
            own = None if find_zone(tzid) else self._own_zone(tzid, field)
            self._zones[tzid] = own or ZoneInfo(zone_name(tzid, field))
        return self._zones[tzid]

    def _own_zone(self, tzid: str, field: str) -> tzinfo | None:
        self._rules.spend(1000)
        try:
            own = OwnZone(self._definitions[tzid], self._rules)
        except (LookupError, ValueError, OverflowError):
            return None
        except Unreadable as fault:
            fault.field = field  # not RRULE, which would be taken for the entry's own
            raise
        named = own.named_equal(self._reading.timezone, self._reading.now)
        if named:
            template = N_(
                'The calendar\'s zone "%(name)s" has the clock of %(zone)s, and became it.'
            )
            self._reading.note(template, name=tzid, zone=named.key)
        else:
            template = N_(
                'No known zone is like the calendar\'s "%(name)s". Its times were converted.'
            )
            self._reading.note(template, name=tzid)
        return named or own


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
