"""When two descriptions are of one event."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from handrail_sites.events.event import Event
from handrail_sites.events.files.importing.problems import N_, FileProblem, Unreadable
from handrail_sites.events.files.importing.row import Row, derived_id

_Key = tuple[str | int | None, ...]  # an identity in which None stands for any


class Identity(NamedTuple):
    """What identifies an event whose row has no ID."""

    title: str
    start: int
    location: str
    venue: str

    @classmethod
    def of(cls, event: Event) -> "Identity":
        start = int(event.starts_at.timestamp())
        return cls.made_of(event.title, start, event.location, event.venue)

    @classmethod
    def made_of(cls, title: str, start: int, location: str | None, venue: str) -> "Identity":
        return cls(plain(title), start, location or "", plain(venue))

    @property
    def alias(self) -> str:
        """The name under which an answer about such a row is kept. No ID can look like it."""
        return "~" + derived_id(*self)

    def fits(self, event: Event) -> bool:
        """Whether they are the same, but that either may leave its city or its venue out."""
        other = Identity.of(event)
        places = zip(self[2:], other[2:], strict=True)
        return self[:2] == other[:2] and all(a == b or not (a and b) for a, b in places)


class NearMatches:
    """Events by title and start, where either side may leave its city or its venue out."""

    def __init__(self, events: Iterable[tuple[str, Identity]]) -> None:
        self._identities = dict(events)
        self._index: dict[_Key, set[str]] = defaultdict(set)
        for event_id, identity in self._identities.items():
            for key in _offered(identity):
                self._index[key].add(event_id)

    def take(self, wanted: Identity) -> list[str]:
        """The IDs that fit. A single one is given out only once."""
        if not self._index:
            return []
        places = [(part, "") if part else (None,) for part in (wanted.location, wanted.venue)]
        keys = product([wanted.title], [wanted.start], *places)
        ids = [event_id for key in keys for event_id in self._index.get(key, ())]
        if len(ids) == 1:
            for key in _offered(self._identities[ids[0]]):
                self._index[key].remove(ids[0])
        return ids


def _offered(identity: Identity) -> Iterable[_Key]:
    title, start, location, venue = identity
    return product([title], [start], [location, None], [venue, None])


def plain(text: str) -> str:
    return " ".join(text.casefold().replace("臺", "台").split())


def same_event(one: Event, other: Event) -> bool:
    # Python takes the two 02:30s of the night the clocks go back for equal.
    return one == other and _folds(one) == _folds(other)


def _folds(event: Event) -> tuple[int, int, int]:
    return event.starts_at.fold, event.ends_at.fold, event.closes_at.fold


def disagreement(row: Row, earlier: Row) -> FileProblem:
    differing = (
        field
        for field in (*row.stated, *earlier.stated)
        if field != "id" and row.stated.get(field) != earlier.stated.get(field)
    )
    template = N_("Row %(other)s describes the same event differently. Remove one of the two.")
    return Unreadable(template, field=next(differing, "title"), other=earlier.number).in_row(row)
