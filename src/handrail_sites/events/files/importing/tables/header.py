"""The row that names a table's columns, and the field that each name stands for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from handrail_sites.events.files.importing.problems import N_, refusal
from handrail_sites.events.files.importing.tables.column_names import with_optional

Line = tuple[int, Sequence[str]]  # a row's number and its cells

START_FIELDS = ("starts_at", "date", "time")
END_FIELDS = ("ends_at", "end_date", "end_time")
TIME_FIELDS = (*START_FIELDS, *END_FIELDS, "deadline", "opens_at")

HEADER_WITHIN = 50


@dataclass(frozen=True)
class Header:
    number: int
    names: Sequence[str]
    positions: dict[str, list[int]]
    optional: Sequence[int] = ()  # the positions of columns that must not refuse the file

    @property
    def missing(self) -> str | None:
        """The column without which no row could be imported."""
        if "id" in self.positions and len(self.positions) > 1:
            return None
        if "title" not in self.positions:
            return "title"
        return None if self.positions.keys() & START_FIELDS else "starts_at"

    @property
    def is_all_optional(self) -> bool:
        return all(field == "id" or at[0] in self.optional for field, at in self.positions.items())

    @property
    def merit(self) -> tuple[bool, int]:
        return self.missing is None, len(self.positions)


def best_header(lines: Iterable[Line], given_up: Collection[str] = ()) -> Header:
    """Of the first rows, the one that names most fields: a title may stand above it."""
    best = Header(0, (), {})
    for number, cells in islice(lines, HEADER_WITHIN):
        positions = defaultdict(list)
        fields, optional = with_optional(cells, given_up)
        for position, field in enumerate(fields):
            if field:
                positions[field].append(position)
        header = Header(number, cells, dict(positions), optional)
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
