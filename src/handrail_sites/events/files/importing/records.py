"""From named cells to what they state. Tables and JSON meet here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from handrail_sites.events.files.importing import limits, values
from handrail_sites.events.files.importing.columns import END_FIELDS, START_FIELDS
from handrail_sites.events.files.importing.merging import REQUIRED, new_event
from handrail_sites.events.files.importing.moments import When, day_order_shown_by, read_when
from handrail_sites.events.files.importing.problems import N_, Unreadable, two_values
from handrail_sites.events.files.importing.row import DayOrder, FileReading, Row

_TIME_FIELDS = (*START_FIELDS, *END_FIELDS, "deadline")
_CLEARED = {
    "summary": "",
    "venue": "",
    "location": None,
    "level": None,
    "capacity": None,
    "topics": (),
}
Orders = Mapping[str, DayOrder | None]


class Record(NamedTuple):
    number: int
    cells: dict[str, str]  # by field; "" clears the field, and an empty cell is left out
    columns: Mapping[str, str]
    faults: list[Unreadable]


def read_records(tables: Sequence[Iterable[Record]], reading: FileReading) -> Iterator[Row]:
    total, done, surveyed = 0, 0, []
    for table in tables:
        total, orders = _survey(table, total, reading)
        surveyed.append((table, orders))
    for table, orders in surveyed:
        asked: set[str] = set()
        columns = None
        for record in table:
            columns = columns or _with_time_columns(record.columns)
            row = Row(record.number, _stated(record, orders), reading.timezone, columns)
            if not record.faults:
                yield row
            for fault in record.faults and (*record.faults, *_other_faults(row, record)):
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
            if field in cells and (order := day_order_shown_by(cells[field][:200])):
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
                if field in _CLEARED or field == "deadline":
                    stated[field] = _CLEARED.get(field)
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
            stated |= _times(whens)
    except Unreadable as fault:
        record.faults.append(fault)
    return stated


def _other_faults(row: Row, record: Record) -> Iterator[Unreadable]:
    """What else is wrong with a row that has a bad cell, so that one correction is enough."""
    failed = {fault.field for fault in record.faults}
    if "" in failed or not failed.isdisjoint((*START_FIELDS, "timezone")):
        return
    if "id" in record.cells and not row.stated.keys() >= REQUIRED:
        return
    try:
        new_event(row, "")
    except Unreadable as fault:
        if fault.field not in failed:
            yield fault


def _times(whens: dict[str, When]) -> dict[str, date]:
    start, end = _joined(whens, START_FIELDS), _joined(whens, END_FIELDS)
    if start.until is not None:
        if end.clock not in (None, start.until):
            raise two_values("ends_at", start.until, end.clock)
        end = end._replace(clock=start.until)
    if end.clock is not None and end.day is None:
        end = end._replace(day=start.day, offset=end.offset or start.offset)
    times: dict[str, date] = {}
    deadline = whens.get("deadline", When())
    for field, when in (("starts_at", start), ("ends_at", end), ("deadline", deadline)):
        if when.until is not None and field != "starts_at":
            raise Unreadable(N_("Expected one time here, not a range."), field=field)
        if when.day and when.clock is not None:
            times[field] = datetime.combine(when.day, time.min, when.offset) + when.clock
        elif when.day:
            times[field] = when.day
        elif when.clock is not None:
            raise Unreadable(N_("There is a time but no date."), field=field)
    return times


def _joined(whens: dict[str, When], fields: tuple[str, str, str]) -> When:
    """One moment from a column of dates and a column of times, whatever each is called."""
    parts = [whens[field] for field in fields if field in whens]
    if len(parts) < 2:
        return parts[0] if parts else When()
    days = sorted({part.day for part in parts if part.day})
    # Spreadsheets write a bare day as its midnight.
    timed = [part for part in parts if part.clock is not None]
    timed = [part for part in timed if not (part.day and part.clock == timedelta(0))] or timed
    for stated in (days, sorted({str(part.clock) for part in timed})):
        if len(stated) > 1:
            raise two_values(fields[0], stated[0], stated[1])
    return (timed[0] if timed else When())._replace(day=days[0] if days else None)
