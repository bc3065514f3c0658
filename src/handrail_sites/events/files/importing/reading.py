"""From a file's bytes to its rows: the format is told by content, not by name."""

import re
from collections.abc import Iterable
from datetime import datetime

from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.decoding import decode
from handrail_sites.events.files.importing.identity import Identity, disagreement, same_event
from handrail_sites.events.files.importing.merging import new_event
from handrail_sites.events.files.importing.optional import to_give_up
from handrail_sites.events.files.importing.problems import (
    N_,
    FileProblem,
    FileReading,
    ImportRefused,
    Progress,
    Unreadable,
    refusal,
)
from handrail_sites.events.files.importing.row import DayOrder, Row
from handrail_sites.events.files.importing.tables.delimited import read_delimited
from handrail_sites.events.files.importing.tables.json_list import read_json
from handrail_sites.events.files.importing.zones import zone_name

_CALENDAR = re.compile(r"\s*BEGIN:V(?:CALENDAR|EVENT|TIMEZONE)", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*[\[\]{]|\{\s*["}])')
_FOLD_INSIDE_A_CHARACTER = re.compile(rb"(\r?\n[ \t])([\x80-\xbf]+)")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
WORKBOOK = b"PK\x03\x04"
OTHER_FILES = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|%PDF-|RIFF....WEBP|\x1f\x8b", re.DOTALL)


def read_events(
    data: bytes,
    name: str,
    *,
    timezone: str,
    now: datetime,
    day_order: DayOrder | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
    notices: list[FileProblem] | None = None,
) -> list[Row]:
    """What the file states, or `ImportRefused` with everything that is wrong in it.

    `progress(done, total)` is called now and then. What the organiser should know although the
    file is accepted, such as a column that was ignored, is appended to `notices`.
    """
    if len(data) > limits.MAX_BYTES:
        raise refusal(
            N_("The file is larger than the limit of %(limit)s MB. Split it into smaller files."),
            limit=limits.MAX_BYTES // limits.MEGABYTE,
        )
    try:
        timezone = zone_name(timezone)
    except Unreadable as fault:
        fault.option = "timezone"
        raise ImportRefused([fault.at()]) from None
    notices = [] if notices is None else notices
    given_up: dict[str, FileProblem] = {}
    while True:
        reading = FileReading(timezone, now, day_order, progress, [], set(given_up))
        try:
            rows = _read(data, name.lower(), encoding, reading)
        except ImportRefused as refused:
            if not reading.optional:
                notices += reading.notices
                raise
            given_up |= to_give_up(reading.optional, refused)
        else:
            notices += [*reading.notices, *given_up.values()]
            return rows


def refuse_old_workbook(data: bytes) -> None:
    if data.startswith(_OLD_OFFICE):
        raise refusal(
            N_("This is an old .xls file or has a password. Save it as .xlsx with no password.")
        )


def _read(data: bytes, name: str, encoding: str | None, reading: FileReading) -> list[Row]:
    rows = _sound_rows(_rows(data, name, encoding, reading), reading)
    reading.note_remarks()
    if reading.problems:
        raise ImportRefused(reading.problems, rows)
    return rows


def _rows(data: bytes, name: str, encoding: str | None, reading: FileReading) -> Iterable[Row]:
    if data.startswith(WORKBOOK):
        from handrail_sites.events.files.importing.tables.workbook import read_workbook

        return read_workbook(data, reading)
    refuse_old_workbook(data)
    if OTHER_FILES.match(data):
        raise refusal(
            N_(
                "This is a picture or another binary file, not text. "
                "Use a CSV, TSV, XLSX, iCalendar or JSON file."
            )
        )
    opening = data[:100].decode("latin-1")
    if _CALENDAR.match(opening) or _JSON.match(opening):
        encoding = encoding or "utf-8"  # as both standards say
    if "BEGIN:V" in opening.upper():
        # Some programs fold long lines by bytes, so a character's end is on the next line.
        data = _FOLD_INSIDE_A_CHARACTER.sub(rb"\2\1", data)
    text = decode(data, encoding, reading.notices)
    if not text or text.isspace():
        raise refusal(N_("The file is empty."))
    if _CALENDAR.match(text) or name.endswith(".ics"):
        from handrail_sites.events.files.importing.calendars import read_calendar

        return read_calendar(text, reading)
    if _JSON.match(text) or name.endswith(".json"):
        return read_json(text, reading)
    return read_delimited(text, reading)


def _sound_rows(rows: Iterable[Row], reading: FileReading) -> list[Row]:
    """Check what needs no database, and drop rows that merely repeat an earlier one."""
    sound: dict[str | Identity, Row] = {}
    for row in rows:
        has_id = "id" in row.stated
        try:
            event = None if has_id and not row.is_whole else new_event(row, "")
        except Unreadable as fault:
            reading.problems.add(fault.in_row(row))
            continue
        key = Identity.of(event) if event and not has_id else row.stated["id"]
        earlier = sound.setdefault(key, row)
        limits.check_rows(len(sound))
        if earlier.stated == row.stated:
            continue
        same_fields = earlier.stated.keys() == row.stated.keys()
        if not (event and same_fields and same_event(event, new_event(earlier, ""))):
            reading.problems.add(disagreement(row, earlier))
    return list(sound.values())
