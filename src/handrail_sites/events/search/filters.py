"""What a search asks, and what it answers."""

import math
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple, Self

from handrail_sites.events.event import Event, Level, Price
from handrail_sites.text.conditions import Condition

_DAY_ZERO = date(1970, 1, 1).toordinal()


@dataclass(frozen=True, slots=True)
class Filters:
    query: str | None = None
    location: str | None = None  # see vocabulary.location_key
    price: Price | None = None
    level: Level | None = None
    date_from: date | None = None  # both inclusive, in the event's own zone
    date_to: date | None = None
    among: frozenset[str] | None = None  # only the events with these IDs


@dataclass(frozen=True, slots=True)
class Matches:
    total: int
    ids: list[str]


class Window(NamedTuple):
    """The time that a search asks about, in seconds and days since 1970."""

    now: int
    first_day: int
    last_day: int

    @classmethod
    def of(cls, filters: Filters, now: datetime) -> Self:
        first, last = filters.date_from or date.min, filters.date_to or date.max
        return cls(math.floor(now.timestamp()), _day(first), _day(last))


class Criteria(NamedTuple):
    """Filters as either database's index takes them."""

    needs: list[Condition]
    window: Window
    among: frozenset[str] | None
    query: str = ""  # what the needs were read from, if it is known


class Span(NamedTuple):
    """The time that an event takes, in seconds and in its own zone's days since 1970."""

    starts_at: int
    ends_at: int
    first_day: int
    last_day: int

    @classmethod
    def of(cls, event: Event) -> Self:
        starts_at, ends_at = int(event.starts_at.timestamp()), int(event.ends_at.timestamp())
        # What ends at midnight does not take place on the day that begins then.
        last = event.ends_at - timedelta(seconds=1) if ends_at > starts_at else event.starts_at
        return cls(starts_at, ends_at, _day(event.starts_at), _day(last))


def _day(day: date) -> int:
    return day.toordinal() - _DAY_ZERO
