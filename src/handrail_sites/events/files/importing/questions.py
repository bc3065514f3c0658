"""A row that may be one of several events, or none of them, and the answers to that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from hashlib import sha256
from typing import Literal, NamedTuple

from handrail_sites.events.event import Event
from handrail_sites.events.files.importing.identity import Identity
from handrail_sites.events.files.importing.row import Row

Similar = Literal["update", "add"]
ADD = "add"  # as one row's answer; any other is the position of a candidate
ALIKE, TWIN = 2, 3  # agreements


class Candidate(NamedTuple):
    event: Event
    agreement: int  # how many of title, start and place agree; on another day, the title alone
    tie: Literal["number", "spelling", "series", "id"] | None = None  # what else connects them
    presumed: bool = False  # it is the row's event, unless something speaks for another

    @property
    def is_twin(self) -> bool:
        return self.agreement == TWIN


@dataclass(slots=True, eq=False)
class Question:
    row: Row
    identity: Identity | None  # None for a row that states only what it changes
    day: date | None
    candidates: list[Candidate] = field(default_factory=list)
    crowded: bool = False  # it resembles more events than are listed

    @property
    def is_renumbered(self) -> bool:
        """Whether the row describes an event exactly, and only its number is another."""
        return self.row.is_numbered and any(each.is_twin for each in self.candidates)

    @property
    def can_add(self) -> bool:
        return self.row.is_whole and not self.is_renumbered

    @property
    def key(self) -> str:
        """Of both sides, so that an answer is void once either is another."""
        events = [(each.event.id, Identity.of(each.event)) for each in self.candidates]
        sides = (self.row.number, self.row.stated.get("id"), self.identity, events)
        return sha256(repr(sides).encode()).hexdigest()[:10]


@dataclass(frozen=True)
class Answers:
    by_key: Mapping[str, str] = field(default_factory=dict)
    others: Similar | None = None
    others_of: str | None = None  # if given, `others` holds only for the questions of this key


class Undecided(Exception):
    """Nothing can be imported until the `open` ones of these questions have an answer."""

    def __init__(self, asked: Sequence[Question], open: Sequence[Question]) -> None:
        super().__init__(f"Rows that resemble an event: {len(open)}")
        self.asked = asked
        self.open = open


def key_of_all(questions: Iterable[Question]) -> str:
    return sha256("".join(each.key for each in questions).encode()).hexdigest()[:16]
