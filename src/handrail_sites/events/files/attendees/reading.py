"""From a spreadsheet's bytes to the people that it lists. Nothing here needs the database."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple, TypeVar

from handrail_sites.events.event import Event
from handrail_sites.events.files.attendees import cells as values
from handrail_sites.events.files.attendees.columns import ANSWER, best_header
from handrail_sites.events.files.exporting.tables import unguarded
from handrail_sites.events.files.importing.decoding import decode
from handrail_sites.events.files.importing.limits import MEGABYTE
from handrail_sites.events.files.importing.problems import (
    N_,
    FileProblem,
    FileReading,
    ImportRefused,
    Unreadable,
    refusal,
)
from handrail_sites.events.files.importing.reading import OTHER_FILES, WORKBOOK, refuse_old_workbook
from handrail_sites.events.files.importing.tables.delimited import grid_and_header
from handrail_sites.events.files.importing.tables.header import Header
from handrail_sites.events.files.importing.tables.table import Grid, past_the_header
from handrail_sites.events.files.importing.text import check_is_no_error, folded
from handrail_sites.events.questions import KeptAnswer

MAX_BYTES = 10 * MEGABYTE
MAX_PEOPLE = 10_000

_NOT_COMING = N_("People whose status says that they are not coming were left out. Rows: %(rows)s")
_NO_STATUS = N_("People whose status is not known were taken as coming. Rows: %(rows)s")
_NO_ADDRESS = N_("These have no address, so check that each is a person. Rows: %(rows)s")
_TOTAL = N_("A line of totals was left out. Rows: %(rows)s")
_TOTALS = {"total", "totals", "sum", "grand total", "合计", "总计", "小计", "总人数"}
_Value = TypeVar("_Value")


class Listed(NamedTuple):
    """One person, as a row states them."""

    number: int
    name: str
    email: str  # empty if they have none
    paid: bool
    answers: tuple[KeptAnswer, ...]
    registration_id: str  # in an export of this site


def read_attendees(
    data: bytes, event: Event, notices: list[FileProblem], encoding: str | None = None
) -> list[Listed]:
    """Or `ImportRefused`, with everything that is wrong. What was assumed goes into `notices`."""
    if len(data) > MAX_BYTES:
        raise refusal(
            N_("The file is larger than the limit of %(limit)s MB. Split it into smaller files."),
            limit=MAX_BYTES // MEGABYTE,
        )
    reading = FileReading(event.timezone, datetime.now(UTC), None, None, notices)
    grid, header = _table(data, event, encoding, reading)
    if header.missing:
        raise refusal(
            N_('No column is named "name" (or first name and last name, 姓名). Found: %(found)s'),
            row=header.number or None,
            found=", ".join(name.strip() for name in header.names[:40] if name.strip()),
        )
    _note_columns(header, event, reading)
    people = []
    for row in _rows(grid, header, reading):
        person = _person(row, event, reading)
        if person is None or row.is_faulty:
            continue
        people.append(person)
        if not person.email and "email" in header.positions:
            reading.remark(_NO_ADDRESS, person.number, person.name)
    reading.note_remarks()
    if reading.problems:
        raise ImportRefused(reading.problems)
    return people


class _AttendeeRow:
    """Its cells by field. Reading a bad one adds a problem to the file's."""

    def __init__(
        self, number: int, cells: Sequence[str], header: Header, reading: FileReading
    ) -> None:
        self.number = number
        self.is_faulty = False
        self._cells = cells
        self._header = header
        self._reading = reading

    def texts(self, field: str) -> list[str]:
        """Those of its columns that are not empty."""
        positions = self._header.positions.get(field, ())
        texts = (self._cells[at].strip() for at in positions if at < len(self._cells))
        return [unguarded(text) for text in texts if text]

    def read(self, field: str, read: Callable[[str], _Value]) -> _Value | None:
        """From the first of its columns that says anything."""
        try:
            for text in self.texts(field):
                check_is_no_error(text)
                value = read(text)
                if value:
                    return value
        except Unreadable as fault:
            self.note_fault(fault, field)
        return None

    def note_fault(self, fault: Unreadable, *fields: str) -> None:
        self.is_faulty = True
        positions = self._header.positions
        columns = (self._header.names[positions[each][0]] for each in fields if each in positions)
        self._reading.problems.add(fault.at(self.number, next(columns, fault.field).strip()))


def _table(
    data: bytes, event: Event, encoding: str | None, reading: FileReading
) -> tuple[Grid, Header]:
    find_header = partial(best_header, questions=event.questions)
    if data.startswith(WORKBOOK):
        from handrail_sites.events.files.importing.tables.workbook import visible_sheets

        grids = visible_sheets(data, reading)
        headers = {name: find_header(grid()) for name, grid in grids.items()}
        if not headers:
            raise refusal(N_("The file is empty."))
        # One sheet only, since the next may well be of those who cancelled.
        chosen = max(headers, key=lambda name: not headers[name].missing)
        if sum(bool(header.names) for header in headers.values()) > 1:
            reading.note(N_('Only the sheet "%(name)s" was read.'), name=chosen)
        return grids[chosen], headers[chosen]
    refuse_old_workbook(data)
    if OTHER_FILES.match(data):
        raise refusal(N_("This is not a spreadsheet. Use a CSV, TSV or XLSX file."))
    text = decode(data, encoding, reading.notices)
    if not text or text.isspace():
        raise refusal(N_("The file is empty."))
    return grid_and_header(text, find_header)


def _note_columns(header: Header, event: Event, reading: FileReading) -> None:
    used = {at for positions in header.positions.values() for at in positions}
    ignored = [name for at, name in enumerate(header.names) if name.strip() and at not in used]
    reading.note_ignored(ignored, header.number)
    if "email" not in header.positions:
        reading.note(N_('No column is named "email", so everyone comes without an address.'))
    for question in event.questions:
        if question.type == "consent" and ANSWER + question.id in header.positions:
            template = N_('Only the person can consent, so the column "%(name)s" was ignored.')
            reading.note(template, name=question.label)


def _rows(grid: Grid, header: Header, reading: FileReading) -> Iterator[_AttendeeRow]:
    count = 0
    for number, cells in grid():
        if number <= header.number or cells == header.names:
            continue
        row = _AttendeeRow(number, cells, header, reading)
        overflow = past_the_header(header, cells)
        if overflow:
            row.note_fault(overflow)
        # A sheet's tick boxes say FALSE also in rows that nobody has filled in.
        elif any(row.texts(field) for field in header.positions if field != "paid"):
            count += 1
            if count > MAX_PEOPLE:
                raise refusal(
                    N_(
                        "The file has more than the limit of %(limit)s rows. "
                        "Split it into smaller files."
                    ),
                    limit=f"{MAX_PEOPLE:,}",
                )
            yield row


def _person(row: _AttendeeRow, event: Event, reading: FileReading) -> Listed | None:
    whole, first, last = (
        row.read(field, str) or "" for field in ("name", "first_name", "last_name")
    )
    is_total = folded((whole or first or last)[:20]).rstrip(": ") in _TOTALS
    if is_total and "@" not in "".join(row.texts("email")):
        reading.remark(_TOTAL, row.number)
        return None
    status = row.read("status", values.read_status)
    if status == "not coming" or any(map(values.is_called_off, row.texts("paid"))):
        reading.remark(_NOT_COMING, row.number, whole or first)
        return None
    if status is None and row.texts("status"):
        reading.remark(_NO_STATUS, row.number, row.texts("status")[0])
    try:
        name = values.read_name(whole, first, last)
    except Unreadable as fault:
        if not row.is_faulty:  # a bad cell is not also a missing one
            row.note_fault(fault, "name", "first_name", "last_name")
        name = ""
    email = row.read("email", values.read_address) or ""
    paid = event.price == "paid" and (row.read("paid", values.read_paid) or status == "paid")
    registration_id = row.read("registration", str) or ""
    return Listed(row.number, name, email, paid, tuple(_answers(row, event)), registration_id)


def _answers(row: _AttendeeRow, event: Event) -> Iterator[KeptAnswer]:
    for question in event.questions:
        if question.type != "consent":
            value = row.read(ANSWER + question.id, partial(values.read_answer, question))
            if value:
                yield KeptAnswer(question.id, question.label, value)
