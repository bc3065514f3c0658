"""How an event filled up, day by day, for the chart on its overview."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from handrail_sites.events.event import Event
from handrail_sites.events.registering.registrations import Registration

FEWEST_DAYS = 14
MOST_DAYS = 60


class SignUps(NamedTuple):
    days: dict[date, int]  # in order, and with none missing
    earlier: int  # before the first of those


def by_day(event: Event, registrations: Iterable[Registration], now: datetime) -> SignUps | None:
    """In the event's zone, up to today, or to the day on which registration closed."""
    zone = event.starts_at.tzinfo
    counts = Counter(datetime.fromtimestamp(each.created_at, zone).date() for each in registrations)
    if not counts:
        return None
    last = max(*counts, min(now, event.closes_at).astimezone(zone).date())
    length = min(max((last - min(counts)).days + 1, FEWEST_DAYS), MOST_DAYS)
    dates = [last - timedelta(days=back) for back in reversed(range(length))]
    days = {day: counts[day] for day in dates}
    return SignUps(days, earlier=counts.total() - sum(days.values()))
