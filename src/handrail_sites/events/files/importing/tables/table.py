"""The rows below a header, as records of named cells."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from handrail_sites.events.files.exporting.tables import unguarded
from handrail_sites.events.files.importing.problems import N_, FileReading, Unreadable, two_values
from handrail_sites.events.files.importing.tables.column_names import optional_field
from handrail_sites.events.files.importing.tables.header import Header, Line

Grid = Callable[[], Iterator[Line]]  # read once to survey it and once for its values

# Columns of one field that add up.
_JOINED = {"venue": ", ", "address": ", ", "summary": "\n\n", "topics": ", "}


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
        used = {position for positions in header.positions.values() for position in positions}
        ignored = [name for at, name in enumerate(header.names) if name.strip() and at not in used]
        note_unknown(ignored, reading, header.number)
        for field, positions in header.positions.items():
            if positions[0] in header.optional:
                reading.optional[self._columns[field]] = field

    def __iter__(self) -> Iterator[Record]:
        header = self._header
        for number, cells in self._grid():
            if number > header.number and cells != header.names:
                record = self._record(number, cells)
                if record.cells or record.faults:
                    yield record

    def _record(self, number: int, cells: Sequence[str]) -> Record:
        record = Record(number, {}, self._columns, [])
        overflow = past_the_header(self._header, cells)
        if overflow:
            record.faults.append(overflow)
        for field, positions in self._header.positions.items():
            for position in positions:
                text = cells[position].strip() if position < len(cells) else ""
                if text:
                    add_cell(record, field, unguarded(text))
        return record


def note_unknown(ignored: list[str], reading: FileReading, row: int | None = None) -> None:
    """A column that was given up has a note of its own."""
    unknown = [name for name in ignored if optional_field(name) not in reading.given_up]
    reading.note_ignored(unknown, row)


def past_the_header(header: Header, cells: Sequence[str]) -> Unreadable | None:
    width = len(header.names)
    extra = "".join(cells[width:]).strip()
    if not extra:
        return None
    template = N_(
        'The row has more cells than the header, ending in "%(value)s". '
        "Put quotes around any value that contains the separator."
    )
    return Unreadable(template, field=str(width + 1), value=extra)


def add_cell(record: Record, field: str, text: str) -> None:
    earlier = record.cells.get(field)
    if not earlier:
        record.cells[field] = text
    elif text in (earlier, ""):
        return
    elif field in _JOINED:
        record.cells[field] = earlier + _JOINED[field] + text
    else:
        record.faults.append(two_values(field, earlier, text))
