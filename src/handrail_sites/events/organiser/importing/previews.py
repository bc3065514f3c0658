"""What an uploaded file would do. A long file is read and planned in another process."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from handrail_sites.events.browsing.paging import PAGE
from handrail_sites.events.files.importing import (
    Answers,
    DayOrder,
    FileProblem,
    ImportRefused,
    Question,
    Undecided,
    key_of_all,
    plan_import,
    read_events,
)
from handrail_sites.events.organiser.importing import kept_files
from handrail_sites.events.organiser.importing.kept_files import KeptFile
from handrail_sites.events.organiser.importing.saving import ReadyImport, stamp_of


class Task(NamedTuple):
    """All that a plan depends on besides the site's events."""

    file: KeptFile
    timezone: str
    day_order: DayOrder | None
    encoding: str | None
    new_status: Literal["draft", "published"]
    answers: Answers


class Refused(NamedTuple):
    problems: list[FileProblem]
    more: bool


class Asking(NamedTuple):
    """As much of the open questions as one page asks."""

    first: list[Question]
    total: int
    key_of_all: str
    outdated: bool  # whether an answer was to a question that is no longer asked


@dataclass
class ImportPreview:
    name: str
    notices: list[FileProblem]
    plan: ReadyImport | None = None
    refused: Refused | None = None
    undecided: Asking | None = None


def preview_of(db: Connection, task: Task, now: datetime) -> ImportPreview:
    file, stamp = task.file, stamp_of(db)
    notices: list[FileProblem] = []
    try:
        rows = read_events(
            kept_files.content_of(db, file),
            file.name,
            timezone=task.timezone,
            # Not the present, so that a repeating entry has the occurrences that were previewed.
            now=datetime.fromtimestamp(file.created_at, UTC),
            day_order=task.day_order,
            encoding=task.encoding,
            notices=notices,
        )
        plan = plan_import(db, rows, new_status=task.new_status, answers=task.answers)
    except ImportRefused as refused:
        return ImportPreview(file.name, notices, refused=Refused(refused.problems, refused.more))
    except Undecided as undecided:
        return ImportPreview(file.name, notices, undecided=_asking(undecided, task.answers))
    return ImportPreview(file.name, notices + plan.notices, ReadyImport(plan, stamp, now))


def _asking(undecided: Undecided, given: Answers) -> Asking:
    key, keys = key_of_all(undecided.asked), {each.key for each in undecided.asked}
    outdated = given.others_of not in ("", key) or not keys.issuperset(given.by_key)
    return Asking(list(undecided.open[:PAGE]), len(undecided.open), key, outdated)
