"""From records to rows. Tables and JSON meet here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.merging import new_event
from handrail_sites.events.files.importing.problems import N_, FileReading, Unreadable
from handrail_sites.events.files.importing.row import DayOrder, Row
from handrail_sites.events.files.importing.tables.cells import Cells, Orders
from handrail_sites.events.files.importing.tables.days import day_order_shown_by
from handrail_sites.events.files.importing.tables.header import (
    END_FIELDS,
    START_FIELDS,
    TIME_FIELDS,
)
from handrail_sites.events.files.importing.tables.table import Record


def read_records(tables: Sequence[Iterable[Record]], reading: FileReading) -> Iterator[Row]:
    total = done = 0
    surveyed = []
    for table in tables:
        total, orders = _survey(table, total, reading)
        surveyed.append((table, orders))
    optional = frozenset(reading.optional.values())
    for table, orders in surveyed:
        asked: set[str] = set()
        columns = None
        for record in table:
            columns = columns or _with_spread_columns(record.columns)
            cells = Cells(record, orders, reading)
            row = Row(
                record.number,
                cells.stated,
                reading.timezone,
                columns,
                written_id=record.cells.get("id", ""),
                assumed_format=cells.assumed_format,
                optional=optional,
            )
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
        for field in TIME_FIELDS:
            order = day_order_shown_by(cells[field][:200]) if field in cells else None
            if order:
                shown[field].setdefault(order, (number, cells[field]))
    if reading.day_order:
        return count, dict.fromkeys(TIME_FIELDS, reading.day_order)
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
    for field in TIME_FIELDS:
        candidates = shown.get(field) or anywhere
        orders[field] = next(iter(candidates)) if len(candidates) == 1 else None
    return count, orders


def _with_spread_columns(columns: Mapping[str, str]) -> dict[str, str]:
    """A start, an end or a venue may be spread over columns with other names."""
    named = dict(columns)
    for fields in (START_FIELDS, (*END_FIELDS, "time", "starts_at")):
        named[fields[0]] = next((columns[f] for f in fields if f in columns), fields[0])
    named.setdefault("venue", columns.get("address") or columns.get("location", "venue"))
    return named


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
