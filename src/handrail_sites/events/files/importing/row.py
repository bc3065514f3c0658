"""What the readers are given and what they give back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal

from handrail_sites.events.files.importing.problems import (
    N_,
    FileProblem,
    FileProblems,
    Unreadable,
    excerpt,
)

DayOrder = Literal["dmy", "mdy"]
Progress = Callable[[int, int], object]


@dataclass(frozen=True, slots=True)
class Row:
    """What a file states about one event.

    `stated` is keyed by the fields of `Event`. A time in it is a `date` for a bare day, and a
    naive `datetime` where the file gives no offset: its zone may be that of an existing event.
    """

    number: int
    stated: dict[str, Any]
    default_zone: str
    columns: Mapping[str, str]  # the file's name for each field
    only_if_known: bool = False  # an occurrence struck from a series makes no new event

    def problem(self, fault: Unreadable) -> FileProblem:
        return fault.at(self.number, self.columns.get(fault.field, fault.field))


@dataclass(frozen=True, slots=True)
class FileReading:
    """One reading of one file: its options, and what has been found so far."""

    timezone: str
    now: datetime
    day_order: DayOrder | None
    progress: Progress | None
    notices: list[FileProblem]
    problems: FileProblems = field(default_factory=FileProblems)

    def note(self, template: str, row: int | None = None, **values: object) -> None:
        shown = {name: excerpt(value, 300) for name, value in values.items()}
        self.notices.append(FileProblem(row, None, template, shown))

    def note_ignored(self, names: list[str], row: int | None = None) -> None:
        if names:
            template = N_("These columns are not known and were ignored: %(names)s")
            self.note(template, row, names=", ".join(names))

    def advance(self, done: int, total: int) -> None:
        if self.progress and (done % 500 == 0 or done == total):
            self.progress(done, total)


def derived_id(*parts: object) -> str:
    return "evt-" + sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]
