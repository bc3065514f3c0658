"""iCalendar. A problem's row is the line on which its entry begins; its column is the property."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from handrail_sites.events.files.exporting.calendar import UID_SUFFIX
from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.calendars import withholding
from handrail_sites.events.files.importing.calendars.components import Component, components
from handrail_sites.events.files.importing.calendars.entry import COLUMNS, CalendarEntry, event_id
from handrail_sites.events.files.importing.calendars.rules import Rules
from handrail_sites.events.files.importing.calendars.series import Series
from handrail_sites.events.files.importing.calendars.splits import find_splits
from handrail_sites.events.files.importing.calendars.times import Times
from handrail_sites.events.files.importing.problems import N_, FileReading, Unreadable, refusal
from handrail_sites.events.files.importing.row import Row


def read_calendar(text: str, reading: FileReading) -> Iterator[Row]:
    limits.check_rows(text.count("BEGIN:VEVENT"))
    zones: list[Component] = []
    by_uid: dict[str | int, list[Component]] = defaultdict(list)
    ignored: set[str] = set()
    for component in components(text, ignored):
        if component.name == "VTIMEZONE":
            zones.append(component)
            continue
        if component.parent and component.parent.text("CALSCALE").upper() not in ("", "GREGORIAN"):
            raise refusal(N_("Only Gregorian calendars can be imported."))
        by_uid[component.text("UID") or component.line].append(component)
        limits.check_rows(len(by_uid))

    if ignored and UID_SUFFIX not in text:
        template = N_("These parts of the calendar were ignored: %(names)s")
        reading.note(template, names=", ".join(sorted(ignored)))
    rules = Rules()
    times = Times(zones, reading, rules)
    splits = find_splits(by_uid.values(), reading.now)
    total = len(by_uid)
    count = over = 0
    for done, uid in enumerate(list(by_uid), 1):
        rows = _rows(by_uid.pop(uid), times, rules, reading)
        if rows == []:
            over += 1
        for row in rows or ():
            count += 1
            limits.check_rows(count)
            if "id" in row.stated or not row.only_if_known:
                yield replace(row, split=splits[uid]) if uid in splits else row
        reading.advance(done, total)
    if over:
        template = N_("Repeating entries with no occurrence in the coming twelve months: %(count)s")
        reading.note(template, count=over)


def _rows(
    found: list[Component], times: Times, rules: Rules, reading: FileReading
) -> list[Row] | None:
    """The rows of one UID, or `None` after reporting what is wrong with it."""
    entries = [CalendarEntry(component, times, reading) for component in found]
    if withholding.is_skipped(entries, reading):
        return None
    for entry in entries:
        for fault in entry.faults:
            reading.problems.add(fault.at(entry.line, fault.field))
    if any(entry.faults for entry in entries):
        return None
    rows: list[Row] = []
    try:
        series = Series(event_id(found[0].text("UID")), entries, times, reading)
        for row in series.rows(rules):
            rows.append(row)
            limits.check_rows(len(rows))
    except Unreadable as fault:
        reading.problems.add(fault.at(found[0].line, COLUMNS.get(fault.field, fault.field)))
        return None
    if rows and any(component.first("RRULE") for component in found):
        template = N_("Repeating entries give only the coming twelve months. Rows: %(rows)s")
        reading.remark(template, found[0].line, found[0].text("SUMMARY"))
    return withholding.withheld(rows, entries, reading)
