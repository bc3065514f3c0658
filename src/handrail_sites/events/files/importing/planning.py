"""What importing some rows would change. Nothing here writes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from handrail.ledgers import sqlalchemy as ledger
from handrail_sites.events import event_store
from handrail_sites.events.event import Event, Status
from handrail_sites.events.files.importing.identity import (
    Identity,
    NearMatches,
    disagreement,
    same_event,
)
from handrail_sites.events.files.importing.merging import new_event, updated_event
from handrail_sites.events.files.importing.problems import (
    N_,
    FileProblems,
    ImportRefused,
    Unreadable,
)
from handrail_sites.events.files.importing.row import Row, derived_id


@dataclass
class ImportPlan:
    new: list[Event] = field(default_factory=list)
    changed: list[tuple[Event, Event]] = field(default_factory=list)  # before, after
    unchanged: int = 0


def plan_import(
    db: Connection | None,
    rows: Sequence[Row],
    *,
    new_status: Status = "published",
    lock: bool = False,
) -> ImportPlan:
    """With no `db`, the plan for an empty database.

    Pass `lock` before applying the plan: it then stays true until the transaction ends.
    """
    if db is None or not lock:
        return _plan(db, rows, new_status)
    ledger.lock(db, "import")  # two imports must not both find an event to be new
    while True:
        plan = _plan(db, rows, new_status)
        # Only what changes is locked, so that people can go on registering for the rest.
        locked = event_store.get_many(db, [before.id for before, _ in plan.changed], lock=True)
        if all(locked.get(before.id) == before for before, _ in plan.changed):
            return plan


def _plan(db: Connection | None, rows: Sequence[Row], new_status: Status) -> ImportPlan:
    planner = _Planner(db, new_status)
    planner.take_by_id([row for row in rows if "id" in row.stated])
    planner.take_by_identity([row for row in rows if "id" not in row.stated])
    if planner.problems:
        raise ImportRefused(planner.problems)
    plan = ImportPlan()
    for _, after in planner.taken.values():
        before = planner.stored.get(after.id)
        if before is None:
            plan.new.append(after)
        elif same_event(before, after):
            plan.unchanged += 1
        else:
            plan.changed.append((before, after))
    return plan


class _Planner:
    def __init__(self, db: Connection | None, new_status: Status) -> None:
        self.db = db
        self.new_status = new_status
        self.stored: dict[str, Event] = {}
        self.taken: dict[str, tuple[Row, Event]] = {}
        self.problems = FileProblems()

    def take_by_id(self, rows: list[Row]) -> None:
        self._load([row.stated["id"] for row in rows])
        for row in rows:
            if row.stated["id"] in self.stored or not row.only_if_known:
                self._take(row, row.stated["id"])

    def take_by_identity(self, rows: list[Row]) -> None:
        if not rows:
            return
        drafts = [new_event(row, "", self.new_status) for row in rows]
        exact: dict[Identity, list[str]] = defaultdict(list)
        for event in self._starting_with(drafts):
            exact[Identity.of(event)].append(event.id)

        # Exact matches go first, so that a vaguer row cannot take another row's event.
        unmatched = []
        drafts.reverse()
        for row in rows:
            draft = drafts.pop()  # popped, to free it
            identity = Identity.of(draft)
            if identity in exact:
                self._take_only(row, exact[identity])
            else:
                unmatched.append((row, replace(draft, id=derived_id(*identity)), identity))
        occasions = {identity[:2] for _, _, identity in unmatched}
        near = NearMatches(
            (event_id, identity)
            for identity, ids in exact.items()
            for event_id in ids
            if identity[:2] in occasions and event_id not in self.taken
        )

        self._load([draft.id for _, draft, _ in unmatched])
        for row, draft, identity in unmatched:
            ids = near.take(identity)
            if ids:
                self._take_only(row, ids)
            else:
                self._take_new(row, draft)

    def _take_only(self, row: Row, ids: list[str]) -> None:
        if len(ids) == 1:
            self._take(row, ids[0])
            return
        fault = Unreadable(
            N_("Several events have this title and start (%(ids)s). Give the ID of the one meant."),
            field="title",
            ids=", ".join(sorted(ids)),
        )
        self.problems.add(fault.in_row(row))

    def _take(self, row: Row, event_id: str) -> None:
        try:
            if event_id in self.stored:
                after = updated_event(row, self.stored[event_id])
            else:
                after = new_event(row, event_id, self.new_status)
        except Unreadable as fault:
            self.problems.add(fault.in_row(row))
            return
        earlier, planned = self.taken.setdefault(event_id, (row, after))
        if earlier is not row and not same_event(planned, after):
            self.problems.add(disagreement(row, earlier))

    def _take_new(self, row: Row, event: Event) -> None:
        # The derived ID may belong to an event that has since been renamed or moved.
        while event.id in self.stored or event.id in self.taken:
            event = replace(event, id=derived_id(event.id))
            self._load([event.id])
        self.taken[event.id] = row, event

    def _starting_with(self, drafts: list[Event]) -> list[Event]:
        """The events that these could be, as they stand after the rows with an ID."""
        if self.db is not None:
            found = event_store.starting_at(self.db, [draft.starts_at for draft in drafts])
            self.stored |= {event.id: event for event in found}
        planned = {event_id: after for event_id, (_, after) in self.taken.items()}
        return list((self.stored | planned).values())

    def _load(self, ids: list[str]) -> None:
        if self.db is not None and ids:
            self.stored |= event_store.get_many(self.db, ids)
