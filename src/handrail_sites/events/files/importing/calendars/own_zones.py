"""A zone that a calendar defines for itself, in a VTIMEZONE."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from icalendar import vDatetime, vUTCOffset

from handrail_sites.events.files.importing.calendars.components import Component
from handrail_sites.events.files.importing.calendars.rules import Rules
from handrail_sites.events.files.importing.limits import YEARS
from handrail_sites.events.files.importing.zones import windows_zones

_DAY = timedelta(days=1)
_YEAR = timedelta(days=366)
_HORIZON = datetime(YEARS.stop, 1, 1)  # noqa: DTZ001


class OwnZone(tzinfo):
    """dateutil's `tzical` does this too, but follows a file's rules with no limit of work."""

    def __init__(self, definition: Component, rules: Rules) -> None:
        self._name = definition.text("TZID")
        changes = sorted(_changes(definition, rules))
        self._onsets = [onset for onset, _, _ in changes]  # naive, in UTC
        self._offsets = [changes[0][1], *(after for _, _, after in changes)]
        # A skipped or repeated time has the offset from before the change (RFC 5545, 3.3.5).
        self._walls = [onset + max(before, after) for onset, before, after in changes]

    def utcoffset(self, moment: datetime | None) -> timedelta | None:
        if moment is None:
            return None
        return self._offsets[bisect_right(self._walls, moment.replace(tzinfo=None))]

    def fromutc(self, moment: datetime) -> datetime:
        return moment + self._offset_at(moment)

    def dst(self, moment: datetime | None) -> None:
        return None

    def tzname(self, moment: datetime | None) -> str:
        return self._name

    def named_equal(self, preferred: str, now: datetime) -> ZoneInfo | None:
        """An IANA zone with the same clock in the coming year, whatever the hour of a change."""
        now = now.astimezone(UTC)
        onsets = [onset.replace(tzinfo=UTC) for onset in self._onsets]
        coming = [onset for onset in onsets if now < onset < now + _YEAR]
        probes = [onset + side for onset in coming for side in (-_DAY, _DAY)]
        probes = probes or [now + _YEAR * quarter / 4 for quarter in range(4)]
        # "(UTC+01:00) Amsterdam, Berlin, Bern" should become Berlin, not just any of its equals.
        names = sorted(windows_zones().values(), key=lambda z: z.split("/")[-1] not in self._name)
        for zone in map(ZoneInfo, (preferred, *names)):
            if all(at.astimezone(zone).utcoffset() == self._offset_at(at) for at in probes):
                return zone
        return None

    def _offset_at(self, utc: datetime) -> timedelta:
        return self._offsets[bisect_right(self._onsets, utc.replace(tzinfo=None))]


def _changes(
    definition: Component, rules: Rules
) -> Iterator[tuple[datetime, timedelta, timedelta]]:
    """When the clocks change, in UTC, with the offsets before and after."""
    for observance in definition.observances:
        after = vUTCOffset.from_ical(observance.text("TZOFFSETTO"))
        before = vUTCOffset.from_ical(
            observance.text("TZOFFSETFROM") or observance.text("TZOFFSETTO")
        )
        start = _local(observance.text("DTSTART"))
        onsets = {start}
        for rule in observance.all("RRULE"):
            onsets.update(rules.starts(rule.value, start, UTC, start, _HORIZON))
        for listed in observance.all("RDATE"):
            onsets.update(map(_local, listed.value.split(",")))
        yield from ((onset - before, before, after) for onset in onsets)


def _local(text: str) -> datetime:
    moment: datetime = vDatetime.from_ical(f"{text.strip()}T000000"[:15])
    return moment
