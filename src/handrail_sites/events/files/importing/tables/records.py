"""From named cells to what they state. Tables and JSON meet here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from handrail_sites.events.files.exporting.tables import unguarded
from handrail_sites.events.files.importing import limits, values
from handrail_sites.events.files.importing.merging import new_event
from handrail_sites.events.files.importing.problems import N_, FileReading, Unreadable, two_values
from handrail_sites.events.files.importing.row import DayOrder, Row
from handrail_sites.events.files.importing.tables.header import (
    END_FIELDS,
    START_FIELDS,
    Header,
    Line,
    field_named,
)
from handrail_sites.events.files.importing.tables.moments import (
    When,
    day_order_shown_by,
    read_when,
    times_of,
)

_TIME_FIELDS = (*START_FIELDS, *END_FIELDS, "deadline")
_CLEARED = {
    "summary": "",
    "venue": "",
    "location": None,
    "level": None,
    "capacity": None,
    "topics": (),
    "deadline": None,
}
# Columns of one field that add up: a place and its address make one venue.
_JOINED = {"venue": ", ", "summary": "\n\n", "topics": ", "}

Grid = Callable[[], Iterator[Line]]  # read once to survey it and once for its values
Orders = Mapping[str, DayOrder | None]


class Record(NamedTuple):
    number: int
    cells: dict[str, str]  # by field; "" clears the field, and an empty cell is left out
    columns: Mapping[str, str]
    faults: list[Unreadable]


class Table:
    """The records below a header."""

    def __init__(self, grid: Grid, header: Header, reading: FileReading, sheet: str = "") -> None:
        self._grid = grid
        self._header = header
        prefix = f"{sheet}!" if sheet else ""
        self._columns = {
            field: prefix + header.names[positions[0]].strip()
            for field, positions in header.positions.items()
        }
        ignored = [name for name in header.names if name.strip() and not field_named(name)]
        reading.note_ignored(ignored, header.number)

    def __iter__(self) -> Iterator[Record]:
        header = self._header
        for number, cells in self._grid():
            if number > header.number and cells != header.names:
                record = self._record(number, cells)
                if record.cells or record.faults:
                    yield record

    def _record(self, number: int, cells: Sequence[str]) -> Record:
        record = Record(number, {}, self._columns, [])
        width = len(self._header.names)
        extra = "".join(cells[width:]).strip()
        if extra:
            template = N_(
                'The row has more cells than the header, ending in "%(value)s". '
                "Put quotes around any value that contains the separator."
            )
            record.faults.append(Unreadable(template, field=str(width + 1), value=extra))
        for field, positions in self._header.positions.items():
            for position in positions:
                text = cells[position].strip() if position < len(cells) else ""
                if text:
                    _state(record, field, unguarded(text))
        return record


def _state(record: Record, field: str, text: str) -> None:
    earlier = record.cells.setdefault(field, text)
    if earlier == text:
        return
    if field in _JOINED:
        record.cells[field] = earlier + _JOINED[field] + text
    else:
        record.faults.append(two_values(field, earlier, text))


def read_records(tables: Sequence[Iterable[Record]], reading: FileReading) -> Iterator[Row]:
    total = done = 0
    surveyed = []
    for table in tables:
        total, orders = _survey(table, total, reading)
        surveyed.append((table, orders))
    for table, orders in surveyed:
        asked: set[str] = set()
        columns = None
        for record in table:
            columns = columns or _with_time_columns(record.columns)
            stated, written_id = _stated(record, orders), record.cells.get("id", "")
            row = Row(record.number, stated, reading.timezone, columns, written_id=written_id)
            if record.faults:
                record.faults.extend(_other_faults(row, record))
            else:
                yield row
            for fault in record.faults:
                # One answer settles a whole column, so the question is asked once.
                if not (fault.option and fault.field in asked):
                    column = record.columns.get(fault.field) or columns.get(fault.field)
                    reading.problems.add(fault.at(row.number, column or fault.field))
                if fault.option:
                    asked.add(fault.field)
            done += 1
            reading.advance(done, total)


def _survey(table: Iterable[Record], count: int, reading: FileReading) -> tuple[int, Orders]:
    """Count the rows, and see whether each column of dates puts the day or the month first."""
    shown: dict[str, dict[DayOrder, tuple[int, str]]] = defaultdict(dict)
    columns: Mapping[str, str] = {}
    for number, cells, columns, _ in table:  # noqa: B007
        count += 1
        limits.check_rows(count)
        for field in _TIME_FIELDS:
            order = day_order_shown_by(cells[field][:200]) if field in cells else None
            if order:
                shown[field].setdefault(order, (number, cells[field]))
    if reading.day_order:
        return count, dict.fromkeys(_TIME_FIELDS, reading.day_order)
    for field, examples in shown.items():
        if len(examples) > 1:
            (first_row, first), (row, second) = examples.values()
            template = N_(
                'The column mixes day-first and month-first dates: "%(first)s" in row %(other)s '
                'and "%(second)s" here. Write them all one way.'
            )
            fault = Unreadable(template, first=first, other=first_row, second=second)
            reading.problems.add(fault.at(row, columns[field]))
    anywhere = {order for examples in shown.values() for order in examples}
    orders: dict[str, DayOrder | None] = {}
    for field in _TIME_FIELDS:
        candidates = shown.get(field) or anywhere
        orders[field] = next(iter(candidates)) if len(candidates) == 1 else None
    return count, orders


def _with_time_columns(columns: Mapping[str, str]) -> dict[str, str]:
    """A start or an end may be spread over columns with other names."""
    named = dict(columns)
    for fields in (START_FIELDS, (*END_FIELDS, "time", "starts_at")):
        named[fields[0]] = next((columns[f] for f in fields if f in columns), fields[0])
    return named


def _stated(record: Record, orders: Orders) -> dict[str, Any]:
    stated: dict[str, Any] = {}
    whens: dict[str, When] = {}
    for field, text in record.cells.items():
        try:
            if not text:
                if field in _CLEARED:
                    stated[field] = _CLEARED[field]
                continue
            values.check_is_no_error(text)
            if field in _TIME_FIELDS:
                whens[field] = read_when(text, orders[field])
            elif field not in ("price", "fee"):
                stated |= values.read(field, text)
        except Unreadable as fault:
            fault.field = field
            record.faults.append(fault)
    failed = {fault.field for fault in record.faults}
    try:
        if failed.isdisjoint(("price", "fee")):
            stated |= values.read_cost(record.cells.get("price"), record.cells.get("fee"))
    except Unreadable as fault:
        record.faults.append(fault)
    try:
        if failed.isdisjoint(START_FIELDS):
            stated |= times_of(whens)
    except Unreadable as fault:
        record.faults.append(fault)
    return stated


def _other_faults(row: Row, record: Record) -> Iterator[Unreadable]:
    """What else is wrong with a row that has a bad cell, so that one correction is enough."""
    failed = {fault.field for fault in record.faults}
    if "" in failed or not failed.isdisjoint((*START_FIELDS, "timezone")):
        return
    if "id" in record.cells and not row.is_whole:
        return
    try:
        new_event(row, "")
    except Unreadable as fault:
        if fault.field not in failed:
            yield fault
