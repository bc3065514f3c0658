"""The events that a split series has left behind, as candidates for the series that carries on."""

from collections import defaultdict
from collections.abc import Container, Sequence
from datetime import date, datetime, timedelta

from handrail_sites.events.event import Event
from handrail_sites.events.files.importing.questions import Candidate, Question
from handrail_sites.events.files.importing.resemblance import agreement
from handrail_sites.events.files.importing.row import EarlierSeries, Split, derived_id
from handrail_sites.events.files.importing.stock import Stock

_FARTHEST_MOVE = timedelta(days=31)
_WEEK = timedelta(days=7)
_YEAR = timedelta(days=366)  # no import makes occurrences further ahead


def add_forerunners(questions: Sequence[Question], stock: Stock, claimed: Container[str]) -> None:
    by_split = defaultdict(list)
    for question in questions:
        if question.row.split:
            by_split[question.row.split].append(question)
    for split, continuing in by_split.items():
        dated = [each.day for each in continuing if each.day] or [split.begins]
        first, last = min(dated), max(dated)
        days = _days(max(min(split.begins, first), first - _YEAR), last)
        # An occurrence that was moved or struck by itself is still known by its original day.
        original = {derived_id(split.uid, day): day for day in days}
        by_day = ((original.get(each.row.stated["id"], each.day), each) for each in continuing)
        rows = {day: question for day, question in by_day if day}
        for earlier in split.earlier:
            ids = {derived_id(earlier.uid, day): day for day in days}
            left = {
                ids[name]: stock.events[found[0]]
                for name, found in stock.known_as(list(ids)).items()
                if found[0] not in claimed
            }
            _pair(split, earlier, rows, left)


def _pair(
    split: Split, earlier: EarlierSeries, rows: dict[date, Question], left: dict[date, Event]
) -> None:
    """Day for day. What remains may have moved to another weekday."""
    for day in rows.keys() & left.keys():
        _offer(rows[day], left[day], presumed=earlier.sign != "habit")
    if earlier.until is None or earlier.sign == "habit":
        return
    dropped = [day for day in sorted(left) if _is_after(day, left[day], earlier.until)]
    if not dropped or abs(split.begins - dropped[0]) > _FARTHEST_MOVE:
        return
    move = split.begins - dropped[0]
    spare = {day for day in dropped if day not in rows}
    for day in sorted(rows.keys() - left.keys()):
        distance, nearest = min(
            ((abs(day - move - old), old) for old in spare), default=(_WEEK, day)
        )
        if distance < _WEEK:
            spare.remove(nearest)
            _offer(rows[day], left[nearest], presumed=earlier.sign == "uid" and not distance)


def _offer(question: Question, event: Event, *, presumed: bool) -> None:
    if all(each.event.id != event.id for each in question.candidates):
        question.candidates.append(Candidate(event, agreement(question, event), "series", presumed))


def _is_after(day: date, event: Event, until: datetime) -> bool:
    start = datetime.combine(day, event.starts_at.timetz())
    return start > (until if until.tzinfo else until.replace(tzinfo=start.tzinfo))


def _days(first: date, last: date) -> list[date]:
    """With room for a move on either side."""
    first, last = first - _FARTHEST_MOVE, last + _FARTHEST_MOVE
    return [first + timedelta(days=count) for count in range((last - first).days + 1)]
