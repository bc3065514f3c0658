"""An import as far as it is planned: the event that each row has taken, as that row leaves it."""

from collections.abc import Iterator

from handrail_sites.events.event import Event, Status
from handrail_sites.events.files.importing.aliases import Alias
from handrail_sites.events.files.importing.identity import Identity, disagreement, same_event
from handrail_sites.events.files.importing.merging import new_event, updated_event
from handrail_sites.events.files.importing.problems import (
    N_,
    FileProblems,
    ImportRefused,
    Unreadable,
)
from handrail_sites.events.files.importing.row import Row, derived_id
from handrail_sites.events.files.importing.stock import Stock, looks_made_here


class PlanDraft:
    def __init__(self, stock: Stock, new_status: Status) -> None:
        self.stock = stock
        self.taken: dict[str, tuple[Row, Event]] = {}
        self.aliases: list[Alias] = []  # to remember
        self._new_status = new_status
        self._problems = FileProblems()

    def update(self, row: Row, event_id: str) -> None:
        """The event is a stored one, or one that another row adds."""
        before = self.stock.events.get(event_id)
        try:
            if before:
                after = updated_event(row, before)
            else:
                after = new_event(row, event_id, self._new_status)
        except Unreadable as fault:
            self.note_fault(row, fault)
            return
        if before and same_event(before, after):
            after = before  # which frees the copy
        earlier, planned = self.taken.setdefault(event_id, (row, after))
        if earlier is not row and not same_event(planned, after):
            self._problems.add(disagreement(row, earlier))

    def update_the_only(self, row: Row, ids: list[str]) -> None:
        if len(ids) == 1:
            self.update(row, ids[0])
            return
        fault = Unreadable(
            N_("Several events have this title and start (%(ids)s). Give the ID of the one meant."),
            field="title",
            ids=", ".join(sorted(ids)),
        )
        self.note_fault(row, fault)

    def adopt(self, row: Row, identity: Identity | None, event_id: str) -> None:
        """Update an event, and see to it that the same row finds it again."""
        self.update(row, event_id)
        if "id" in row.stated:
            if row.stated["id"] != event_id:
                self.aliases.append((row.stated["id"], event_id))
        elif identity and event_id in self.taken and not identity.fits(self.taken[event_id][1]):
            # Such as a bare day, which leaves the event its time.
            self.aliases.append((identity.alias, event_id))

    def add(self, rows: list[tuple[Row, Identity | None]]) -> None:
        wanted = [row.stated.get("id") or derived_id(*identity or ()) for row, identity in rows]
        self.stock.load(wanted)
        for (row, identity), event_id in zip(rows, wanted, strict=True):
            # It may be another sheet's number, or that of an event since renamed or moved.
            while event_id in self.stock.events or event_id in self.taken:
                event_id = derived_id(event_id, *identity or ())
                self.stock.load([event_id])
            self.update(row, event_id)
            # Also where it is the file's own, to tell it from an ID that no file gave.
            if "id" in row.stated and looks_made_here(event_id):
                self.aliases.append((row.stated["id"], event_id))

    def as_planned(self) -> Iterator[Event]:
        """The events that were read, as the rows so far leave them."""
        for event_id, event in self.stock.events.items():
            yield self.taken[event_id][1] if event_id in self.taken else event

    def note_fault(self, row: Row, fault: Unreadable) -> None:
        self._problems.add(fault.in_row(row))

    def refuse_if_faulty(self) -> None:
        if self._problems:
            raise ImportRefused(self._problems)
