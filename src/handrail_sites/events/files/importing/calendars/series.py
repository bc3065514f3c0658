"""The entries of one UID, as one event or as the occurrences of the coming twelve months."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta

from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.calendars.entry import COLUMNS, CalendarEntry
from handrail_sites.events.files.importing.calendars.rules import Rules
from handrail_sites.events.files.importing.calendars.times import Times, read_duration, wall_time
from handrail_sites.events.files.importing.problems import N_, FileReading, Unreadable
from handrail_sites.events.files.importing.row import Row, derived_id

_DAY = timedelta(days=1)


class Series:
    """Every time here is naive, on the clocks of the series' zone, so 19:00 stays 19:00."""

    def __init__(
        self, uid: str, entries: list[CalendarEntry], times: Times, reading: FileReading
    ) -> None:
        self._uid = uid
        self._times = times
        self._reading = reading
        masters = [entry for entry in entries if not entry.component.first("RECURRENCE-ID")]
        self._zone = max(masters or entries, key=lambda entry: entry.sequence).zone
        self._masters = _latest(masters)
        self._first = wall_time(reading.now, self._zone)
        self._last = self._first + relativedelta(months=12)
        replacing: dict[datetime, list[CalendarEntry]] = {}
        for entry in entries:
            replaced = entry.component.first("RECURRENCE-ID")
            if replaced:
                start = self._original(times.read(replaced))
                replacing.setdefault(start, []).append(entry)
        self._overrides = {start: _latest(found) for start, found in replacing.items()}
        self._onwards = sorted(
            start for start, found in self._overrides.items() if _is_onwards(found[0])
        )

    def rows(self, rules: Rules) -> Iterator[Row]:
        """Entries with the same SEQUENCE all give rows, which must then agree."""
        own = {wall_time(entry.start, self._zone) for entry in self._masters if entry.start}
        for master in self._masters:
            if _repeats(master):
                yield from self._occurrences(master, rules)
            elif own.isdisjoint(self._overrides):
                yield self._row(master, master.as_written(), self._uid)
        if not any(map(_repeats, self._masters)):
            for start, event_id in self._ids(self._overrides).items():
                for entry in self._overrides[start]:
                    stated = entry.as_written()
                    yield self._row(entry, stated, self._uid if start in own else event_id, True)

    def _occurrences(self, master: CalendarEntry, rules: Rules) -> Iterator[Row]:
        rules.spend(len(self._overrides))
        lengths = self._starts(master, rules)
        excluded = [
            self._times.read(found, text)
            for found in master.component.all("EXDATE")
            for text in filter(None, found.value.split(","))
        ]
        struck = {self._original(each) if isinstance(each, datetime) else each for each in excluded}
        for start, event_id in self._ids(lengths | self._overrides).items():
            if start in struck or start.date() in struck:
                if start >= self._first - _DAY:
                    yield self._row(master, {"status": "cancelled"}, event_id, True)
                continue
            for entry, stated in self._versions(master, start, lengths.get(start)):
                if self._is_coming(stated["starts_at"]):
                    cancelled = {"status": "cancelled"} if master.cancelled else {}
                    yield self._row(entry, master.stated | stated | cancelled, event_id, True)

    def _versions(
        self, master: CalendarEntry, start: datetime, length: timedelta | None
    ) -> Iterator[tuple[CalendarEntry, dict[str, Any]]]:
        earlier_moves = bisect_right(self._onwards, start)
        if start in self._overrides:
            for entry in self._overrides[start]:
                if entry.length is None and entry.stated["all_day"] == master.stated["all_day"]:
                    entry.length = master.length
                yield entry, entry.as_written()
        elif earlier_moves:
            since = self._onwards[earlier_moves - 1]
            entry = self._overrides[since][0]
            moved = wall_time(start.replace(tzinfo=self._zone), entry.zone) + self._move(since)
            yield entry, entry.starting(moved, entry.length or length)
        else:
            yield master, master.starting(start, length)

    def _starts(self, master: CalendarEntry, rules: Rules) -> dict[datetime, timedelta | None]:
        component = master.component
        if component.first("EXRULE"):
            raise Unreadable(N_("EXRULE is not supported. Use EXDATE."), field="EXRULE")
        start = wall_time(master.start or self._first, self._zone)
        # Whole days, so that an occurrence's ID does not depend on the hour of the import.
        margin = max((abs(self._move(since)) for since in self._onwards), default=timedelta(0))
        first, last = self._first - margin - _DAY, self._last + margin + _DAY
        lengths = {start: master.length}
        for rule in component.all("RRULE"):
            for moment in rules.starts(rule.value, start, self._zone, first, last):
                lengths[moment] = master.length
                if len(lengths) > limits.MAX_OCCURRENCES:
                    raise Unreadable(
                        N_("The entry repeats more than %(limit)s times in twelve months."),
                        field="RRULE",
                        limit=f"{limits.MAX_OCCURRENCES:,}",
                    )
        for found in component.all("RDATE"):
            for text in filter(None, found.value.split(",")):
                begins, _, ends = text.partition("/")
                moment = self._original(self._times.read(found, begins))
                length = master.length
                if "P" in ends.upper():
                    length = read_duration(ends, "RDATE")
                elif ends:
                    length = wall_time(self._times.read(found, ends), self._zone) - moment
                lengths[moment] = length
        return {moment: length for moment, length in lengths.items() if first <= moment <= last}

    def _original(self, moment: date) -> datetime:
        """A bare day in a timed series is that day's occurrence."""
        usual = self._masters[0].start if self._masters else None
        if usual and not (isinstance(moment, datetime) and isinstance(usual, datetime)):
            # Some programs write an all-day occurrence as its midnight, here or in UTC.
            if isinstance(moment, datetime) and moment.time() != time.min:
                moment = wall_time(moment, self._zone)
            day = moment.date() if isinstance(moment, datetime) else moment
            return datetime.combine(day, wall_time(usual, self._zone).time())
        return wall_time(moment, self._zone)

    def _move(self, since: datetime) -> timedelta:
        entry = self._overrides[since][0]
        original = since.replace(tzinfo=self._zone)
        return wall_time(entry.start or since, entry.zone) - wall_time(original, entry.zone)

    def _ids(self, starts: dict[datetime, Any]) -> dict[datetime, str]:
        """By day, so that a series moved to another hour updates its events."""
        ids, days = {}, set()
        for start in sorted(starts):
            key = start if start.date() in days else start.date()
            ids[start] = self._uid and derived_id(self._uid, key)
            days.add(start.date())
        return ids

    def _is_coming(self, start: date) -> bool:
        if isinstance(start, datetime):
            return self._first <= wall_time(start, self._zone) < self._last
        return self._first.date() <= start <= self._last.date()

    def _row(
        self, entry: CalendarEntry, stated: dict[str, Any], event_id: str, occurrence: bool = False
    ) -> Row:
        identified = {"id": event_id} if event_id else {}
        row = Row(entry.line, stated | identified, self._reading.timezone, COLUMNS)
        if stated.get("status") == "cancelled" and (occurrence or not row.is_whole):
            return replace(row, stated={"status": "cancelled"} | identified, only_if_known=True)
        return row


def _repeats(entry: CalendarEntry) -> bool:
    return bool(entry.start and (entry.component.text("RRULE") or entry.component.text("RDATE")))


def _latest(entries: list[CalendarEntry]) -> list[CalendarEntry]:
    highest = max((entry.sequence for entry in entries), default=0)
    return [entry for entry in entries if entry.sequence == highest]


def _is_onwards(entry: CalendarEntry) -> bool:
    found = entry.component.first("RECURRENCE-ID")
    return found is not None and found.parameters.get("RANGE", "").upper() == "THISANDFUTURE"
