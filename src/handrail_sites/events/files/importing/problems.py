"""What is wrong with a file, in words that can be translated, and the reading that finds it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Literal

from handrail_sites.events.files.importing.row import DayOrder, Row

MAX_PROBLEMS = 200
_ROWS_NAMED = 5
Option = Literal["timezone", "day_order", "encoding"]
Progress = Callable[[int, int], object]


def N_(template: str) -> str:
    """Mark a template for translation; it is translated when it is shown."""
    return template


@dataclass(frozen=True, slots=True)
class FileProblem:
    row: int | None  # None is the whole file
    column: str | None  # as the file names it
    template: str
    values: Mapping[str, str] = field(default_factory=dict)
    option: Option | None = None  # the option that would settle it
    cause: "FileProblem | None" = None  # which the template quotes, as `cause`

    @property
    def message(self) -> str:
        return self.translated(str)

    def translated(self, gettext: Callable[[str], str]) -> str:
        cause = {"cause": self.cause.translated(gettext)} if self.cause else {}
        return gettext(self.template) % {**self.values, **cause}

    def __str__(self) -> str:
        place = [f"row {self.row}"] if self.row else []
        place += [f"column {self.column}"] if self.column else []
        return f"{', '.join(place)}: {self.message}" if place else self.message


class ImportRefused(Exception):
    """`more` is true when the list was cut short; `rows` are those in which nothing was wrong."""

    def __init__(self, problems: Iterable[FileProblem], rows: Sequence[Row] = ()) -> None:
        found = sorted(problems, key=lambda problem: problem.row or 0)
        self.problems = found[:MAX_PROBLEMS]
        self.more = len(found) > MAX_PROBLEMS
        self.rows = rows
        super().__init__("\n".join(map(str, self.problems)))


class Unreadable(Exception):
    """One bad value. Whoever knows its row and column turns it into a `FileProblem`."""

    def __init__(
        self, template: str, *, field: str = "", option: Option | None = None, **values: object
    ) -> None:
        super().__init__(template)
        self.template = template
        self.field = field
        self.option = option
        self.values = {name: excerpt(value) for name, value in values.items()}

    def at(self, row: int | None = None, column: str | None = None) -> FileProblem:
        return FileProblem(row, column and excerpt(column), self.template, self.values, self.option)

    def in_row(self, row: Row) -> FileProblem:
        return self.at(row.number, row.columns.get(self.field, self.field))


class FileProblems(list[FileProblem]):
    def add(self, problem: FileProblem) -> None:
        """Stops the reading once nobody would read on."""
        self.append(problem)
        if len(self) > MAX_PROBLEMS:
            raise ImportRefused(self)


@dataclass(frozen=True, slots=True)
class FileReading:
    """One reading of one file: its options, and what has been found so far."""

    timezone: str
    now: datetime
    day_order: DayOrder | None
    progress: Progress | None
    notices: list[FileProblem]
    given_up: Collection[str] = ()  # optional fields that are not to be read
    optional: dict[str, str] = field(default_factory=dict)  # those that were, by their columns
    problems: FileProblems = field(default_factory=FileProblems)
    _remarks: dict[str, dict[int, str]] = field(default_factory=dict)

    def note(self, template: str, row: int | None = None, **values: object) -> None:
        shown = {name: excerpt(value, 300) for name, value in values.items()}
        self.notices.append(FileProblem(row, None, template, shown))

    def note_ignored(self, names: list[str], row: int | None = None) -> None:
        if names:
            template = N_("These columns are not known and were ignored: %(names)s")
            self.note(template, row, names=", ".join(names))

    def remark(self, template: str, row: int, label: str = "") -> None:
        """Something that was assumed of one row. `note_remarks` makes one note of each kind."""
        rows = self._remarks.setdefault(template, {})
        rows.setdefault(row, excerpt(label, 30) if len(rows) < _ROWS_NAMED else "")

    def note_remarks(self) -> None:
        for template, rows in self._remarks.items():
            first = islice(rows.items(), _ROWS_NAMED)
            named = [f"{row} ({label})" if label else str(row) for row, label in first]
            more = [f"… +{len(rows) - _ROWS_NAMED:,}"] if len(rows) > _ROWS_NAMED else []
            self.note(template, rows=", ".join(named + more))

    def advance(self, done: int, total: int) -> None:
        if self.progress and (done % 500 == 0 or done == total):
            self.progress(done, total)


def refusal(
    template: str, *, row: int | None = None, option: Option | None = None, **values: object
) -> ImportRefused:
    """For a fault after which nothing else in the file can be trusted."""
    return ImportRefused([Unreadable(template, field="", option=option, **values).at(row)])


def excerpt(value: object, length: int = 80) -> str:
    """A file's text, short and safe to print on a terminal."""
    text = str(value)
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:length])
    return shown + "…" if len(text) > length else shown


def two_values(field: str, one: object, other: object) -> Unreadable:
    return Unreadable(
        N_('This is given twice, as "%(one)s" and as "%(other)s". Remove or rename one.'),
        field=field,
        one=one,
        other=other,
    )
