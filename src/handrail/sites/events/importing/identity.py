"""When two descriptions are of one event."""

from typing import NamedTuple

from handrail.sites.events.event import Event
from handrail.sites.events.importing.problems import N_, Problem, Unreadable
from handrail.sites.events.importing.row import Row


class Identity(NamedTuple):
    """What identifies an event whose row has no ID."""

    title: str
    start: int
    location: str
    venue: str

    @classmethod
    def of(cls, event: Event) -> "Identity":
        start = int(event.starts_at.timestamp())
        return cls(_plain(event.title), start, event.location or "", _plain(event.venue))

    def place_agrees_with(self, other: "Identity") -> bool:
        """True unless both name a city, or both a venue, and these differ."""
        pairs = ((self.location, other.location), (self.venue, other.venue))
        return all(ours == theirs or not (ours and theirs) for ours, theirs in pairs)


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("臺", "台").split())


def same_event(one: Event, other: Event) -> bool:
    # Python takes the two 02:30s of the night the clocks go back for equal.
    return one == other and _folds(one) == _folds(other)


def _folds(event: Event) -> tuple[int, int, int]:
    return event.starts_at.fold, event.ends_at.fold, event.closes_at.fold


def disagreement(row: Row, earlier: Row) -> Problem:
    differing = (
        field
        for field in (*row.stated, *earlier.stated)
        if field != "id" and row.stated.get(field) != earlier.stated.get(field)
    )
    return row.problem(
        Unreadable(
            N_("Row %(other)s describes the same event differently. Remove one of the two."),
            field=next(differing, "title"),
            other=earlier.number,
        )
    )
