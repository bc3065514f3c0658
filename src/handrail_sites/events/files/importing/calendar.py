"""iCalendar. A problem's row is the line on which its entry begins; its column is the property."""

from collections import defaultdict
from collections.abc import Iterator

from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.calendar_entry import COLUMNS, CalendarEntry, event_id
from handrail_sites.events.files.importing.calendar_lines import Component, components
from handrail_sites.events.files.importing.calendar_series import Series
from handrail_sites.events.files.importing.calendar_times import Times
from handrail_sites.events.files.importing.problems import N_, Unreadable, refusal
from handrail_sites.events.files.importing.row import FileReading, Row
from handrail_sites.events.files.importing.rules import Rules


def read_calendar(text: str, reading: FileReading) -> Iterator[Row]:
    limits.check_rows(text.count("BEGIN:VEVENT"))
    zones: list[Component] = []
    by_uid: dict[str | int, list[Component]] = defaultdict(list)
    for component in components(text):
        if component.name == "VTIMEZONE":
            zones.append(component)
            continue
        if component.parent and component.parent.text("CALSCALE").upper() not in ("", "GREGORIAN"):
            raise refusal(N_("Only Gregorian calendars can be imported."))
        by_uid[component.text("UID") or component.line].append(component)
        limits.check_rows(len(by_uid))

    rules = Rules()
    times = Times(zones, reading.timezone, reading.now, rules)
    total, count, over = len(by_uid), 0, 0
    for done, uid in enumerate(list(by_uid), 1):
        rows = _rows(by_uid.pop(uid), times, rules, reading)
        over += rows == []
        for row in rows or ():
            limits.check_rows(count := count + 1)
            if "id" in row.stated or not row.only_if_known:
                yield row
        reading.advance(done, total)
    if over:
        template = N_("Repeating entries with no occurrence in the coming twelve months: %(count)s")
        reading.note(template, count=over)


def _rows(
    found: list[Component], times: Times, rules: Rules, reading: FileReading
) -> list[Row] | None:
    """The rows of one UID, or `None` after reporting what is wrong with it."""
    entries = []
    for component in found:
        try:
            entries.append(CalendarEntry(component, times, reading.timezone))
        except ExceptionGroup as group:
            for fault in group.exceptions:
                assert isinstance(fault, Unreadable)
                reading.problems.add(fault.at(component.line, fault.field))
    if len(entries) < len(found):
        return None
    rows: list[Row] = []
    try:
        for row in Series(event_id(found[0].text("UID")), entries, times, reading).rows(rules):
            rows.append(row)
            limits.check_rows(len(rows))
    except Unreadable as fault:
        reading.problems.add(fault.at(found[0].line, COLUMNS.get(fault.field, fault.field)))
        return None
    return rows
