"""What importing some rows would change. Nothing here writes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from handrail_sites.events.event import Event, Status
from handrail_sites.events.files.importing.aliases import Alias
from handrail_sites.events.files.importing.drafting import PlanDraft
from handrail_sites.events.files.importing.matching import match_rows
from handrail_sites.events.files.importing.naming import check_addresses
from handrail_sites.events.files.importing.optional import to_give_up
from handrail_sites.events.files.importing.problems import FileProblem, ImportRefused
from handrail_sites.events.files.importing.questions import Answers
from handrail_sites.events.files.importing.row import Row
from handrail_sites.events.files.importing.stock import Stock


@dataclass
class ImportPlan:
    new: list[Event] = field(default_factory=list)
    changed: list[tuple[Event, Event]] = field(default_factory=list)  # before, after
    unchanged: int = 0
    aliases: list[Alias] = field(default_factory=list)  # by which later imports find events
    answered: int = 0  # rows that had to be asked about
    notices: list[FileProblem] = field(default_factory=list)  # of columns that were given up


def plan_import(
    db: Connection | None,
    rows: Sequence[Row],
    *,
    new_status: Status = "published",
    answers: Answers | None = None,
) -> ImportPlan:
    """With no `db`, the plan for an empty database.

    Raises `ImportRefused` for faulty rows, and `Undecided` for rows that only resemble an event.
    """
    answers = answers or Answers()
    notices: list[FileProblem] = []
    while True:
        try:
            return replace(_plan_as_stated(db, rows, new_status, answers), notices=notices)
        except ImportRefused as refused:
            stated = ((row, name) for row in rows for name in row.optional & row.stated.keys())
            given_up = to_give_up({row.columns[name]: name for row, name in stated}, refused)
            if not given_up:
                raise
            notices += given_up.values()
            rows = [_without(row, given_up) for row in rows]


def _without(row: Row, fields: Collection[str]) -> Row:
    stated = {name: value for name, value in row.stated.items() if name not in fields}
    return replace(row, stated=stated)


def _plan_as_stated(
    db: Connection | None, rows: Sequence[Row], new_status: Status, answers: Answers
) -> ImportPlan:
    draft = PlanDraft(Stock(db), new_status)
    answered = match_rows(draft, rows, answers)
    check_addresses(db, draft)
    plan = ImportPlan(aliases=draft.stock.unknown(draft.aliases), answered=answered)
    for _, after in draft.taken.values():
        before = draft.stock.events.get(after.id)
        if before is None:
            plan.new.append(after)
        elif before is after:
            plan.unchanged += 1
        else:
            plan.changed.append((before, after))
    return plan
