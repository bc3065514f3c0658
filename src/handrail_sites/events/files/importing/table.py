"""A grid of cells: find its header, and name the cells of the rows below it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from handrail_sites.events.files.exporting.spreadsheets import unguarded
from handrail_sites.events.files.importing.columns import START_FIELDS, field_named
from handrail_sites.events.files.importing.problems import (
    N_,
    Unreadable,
    refusal,
    two_values,
)
from handrail_sites.events.files.importing.records import Record
from handrail_sites.events.files.importing.row import FileReading

Line = tuple[int, Sequence[str]]  # a row's number and its cells
Grid = Callable[[], Iterator[Line]]  # read once to survey it and once for its values

_HEADER_WITHIN = 50
# Columns of one field that add up: a place and its address make one venue.
_JOINED = {"venue": ", ", "summary": "\n\n", "topics": ", "}


@dataclass(frozen=True)
class Header:
    number: int
    names: Sequence[str]
    positions: dict[str, list[int]]

    @property
    def missing(self) -> str | None:
        """The column without which no row could be imported."""
        if "id" in self.positions and len(self.positions) > 1:
            return None
        if "title" not in self.positions:
            return "title"
        return None if self.positions.keys() & START_FIELDS else "starts_at"

    @property
    def merit(self) -> tuple[bool, int]:
        return self.missing is None, len(self.positions)


def best_header(lines: Iterable[Line]) -> Header:
    """Of the first rows, the one that names most fields: a title may stand above it."""
    best = Header(0, (), {})
    for number, cells in islice(lines, _HEADER_WITHIN):
        positions = defaultdict(list)
        for position, name in enumerate(cells):
            if field := field_named(name):
                positions[field].append(position)
        header = Header(number, cells, dict(positions))
        if header.merit > best.merit or not best.names:
            best = header
    return best


def no_header(header: Header) -> Exception:
    return refusal(
        N_('No column is named "title" (or name, event, 活動名稱, 標題). Found: %(found)s')
        if header.missing == "title"
        else N_('No column is named "starts_at" (or start, date, 開始時間). Found: %(found)s'),
        row=header.number or None,
        found=", ".join(name.strip() for name in header.names[:40] if name.strip()),
    )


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
        width, filled = len(self._header.names), len(cells)
        if filled > width and (extra := "".join(cells[width:]).strip()):
            template = N_(
                'The row has more cells than the header, ending in "%(value)s". '
                "Put quotes around any value that contains the separator."
            )
            record.faults.append(Unreadable(template, field=str(width + 1), value=extra))
        for field, positions in self._header.positions.items():
            for position in positions:
                if position >= filled:
                    break
                if text := cells[position].strip():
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
