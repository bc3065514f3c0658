"""Events cut into tokens, ready for either database's index to store."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self, TypeVar

from handrail_sites.events.event import Event
from handrail_sites.events.search import spellings
from handrail_sites.events.search.filters import Span
from handrail_sites.events.search.tokens import pairs_of, tokens_of

BATCH = 2000

Item = TypeVar("Item")


class IndexEntry(NamedTuple):
    id: str
    span: Span
    tokens: str  # these three as in `tokens.py`
    runs: str
    pairs: str

    @classmethod
    def of(cls, event: Event) -> Self:
        tokens, runs = tokens_of(event)
        return cls(event.id, Span.of(event), tokens, runs, pairs_of(runs))


class Prepared(NamedTuple):
    """All that the index stores for some events. It can be pickled."""

    entries: list[IndexEntry]  # soonest first
    drafts: list[str]
    spellings: list[str]

    @classmethod
    def of(cls, events: Iterable[Event]) -> Self:
        latest = {event.id: event for event in events}.values()
        public = [event for event in latest if event.status != "draft"]
        return cls(
            sorted(map(IndexEntry.of, public), key=lambda entry: (entry.span, entry.id)),
            [event.id for event in latest if event.status == "draft"],
            spellings.used_by(public),
        )


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
