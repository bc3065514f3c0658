"""The events that a row resembles: on its day, with two of title, start and place agreeing."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from datetime import date
from itertools import product

from handrail_sites.events.event import Event
from handrail_sites.events.files.importing.identity import Identity
from handrail_sites.events.files.importing.questions import TWIN, Candidate, Question
from handrail_sites.events.files.importing.stock import Stock

_MOST = 5  # listed for one row

_Place = tuple[str | None, str | None]  # a city and a venue, where None stands for any
_Key = tuple[str | None, int | None, _Place]  # with a title and a start, likewise
_ANYWHERE = (None, None)


def add_lookalikes(questions: Sequence[Question], stock: Stock, claimed: Container[str]) -> None:
    by_day = defaultdict(list)
    for question in questions:
        if question.day:
            by_day[question.day].append(question)
    # A day at a time, so that the index stays small.
    for day, asking in by_day.items():
        index = _index(day, stock, claimed)
        if not index:
            continue
        found = {question: _lookalikes(question, index) for question in asking}
        stock.load(id for ids in found.values() for id in ids)
        for question, ids in found.items():
            question.crowded = len(ids) > _MOST
            listed = {each.event.id for each in question.candidates}
            for event in (stock.events[id] for id in ids[:_MOST] if id not in listed):
                question.candidates.append(Candidate(event, agreement(question, event)))


def agreement(question: Question, event: Event) -> int:
    row, other = question.identity, Identity.of(event)
    if row is None:
        return 0
    if row == other:
        return TWIN
    same_title, same_start = row.title == other.title, row.start == other.start
    if not same_start and question.day != event.starts_at.date():
        return int(same_title)
    same_place = not set(_places_sought(row)).isdisjoint(_places_offered(other))
    return same_title + same_start + same_place


def _index(day: date, stock: Stock, claimed: Container[str]) -> dict[_Key, list[str]]:
    index: dict[_Key, list[str]] = defaultdict(list)
    for id, own_day, identity in stock.around(day, claimed):
        for key in _keys(identity, _places_offered(identity)):
            # One moment is the same day, whatever the zones call it.
            if own_day == day or key[1] is not None:
                index[key].append(id)
    return index


def _lookalikes(question: Question, index: dict[_Key, list[str]]) -> list[str]:
    """The closest first. More than `_MOST` shows that there are too many to list."""
    assert question.identity is not None
    keys = _keys(question.identity, _places_sought(question.identity))
    return list(dict.fromkeys(id for key in keys for id in index.get(key, [])[: _MOST + 1]))


def _keys(identity: Identity, places: list[_Place]) -> Iterator[_Key]:
    title, start = identity[:2]
    yield from product([title], [start], dict.fromkeys([*places, _ANYWHERE]))
    yield from product([title], [None], places)
    yield from product([None], [start], places)


def _places_sought(row: Identity) -> list[_Place]:
    """A part that the row leaves out agrees, as does one that only completes the event's place."""
    if row.location and row.venue:
        return [(row.location, row.venue), (row.location, ""), ("", row.venue)]
    return [(row.location or None, row.venue or None)]


def _places_offered(event: Identity) -> list[_Place]:
    return list(product([event.location, None], [event.venue, None]))
