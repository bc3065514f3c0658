"""Entries that must not become public events: private ones, and those with no title."""

from dataclasses import replace

from handrail_sites.events.files.importing.calendars.entry import CalendarEntry
from handrail_sites.events.files.importing.problems import N_, FileReading
from handrail_sites.events.files.importing.row import Row
from handrail_sites.events.files.importing.values import KEPT_PRIVATE

_UNTITLED = N_("Entries with no title were skipped, unless they update an event. Rows: %(rows)s")


def is_skipped(entries: list[CalendarEntry], reading: FileReading) -> bool:
    """Whether one UID's entries have no title and could update no event, which is then noted."""
    if any(entry.component.text("SUMMARY") or entry.cancelled for entry in entries):
        return False
    if all(entry.start and not entry.faults for entry in entries):
        return False
    reading.remark(_UNTITLED, entries[0].line)
    return True


def withheld(rows: list[Row], entries: list[CalendarEntry], reading: FileReading) -> list[Row]:
    """One UID's rows. A private series is private in all its occurrences."""
    private = {entry.line: entry for entry in entries if _is_private(entry)}
    wholly = any(not entry.component.first("RECURRENCE-ID") for entry in private.values())
    for entry in private.values() if rows else ():
        reading.remark(KEPT_PRIVATE, entry.line, entry.stated.get("title", ""))
    kept = []
    for row in rows:
        cancelled = row.stated.get("status") == "cancelled"
        if not (cancelled or "title" in row.stated):
            reading.remark(_UNTITLED, row.number)
            row = replace(row, only_if_known=True)
        if wholly or row.number in private:
            # Also when it is cancelled, because a cancelled event's page is public.
            stated = row.stated | {"status": "draft"}
            row = replace(row, stated=stated, only_if_known=row.only_if_known or cancelled)
        kept.append(row)
    return kept


def _is_private(entry: CalendarEntry) -> bool:
    # A class that is not known counts as private (RFC 5545, 3.8.1.3).
    return entry.component.text("CLASS").upper() not in ("", "PUBLIC")
