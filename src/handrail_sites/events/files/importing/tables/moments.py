"""One cell's day, time, or both."""

import re
from datetime import date, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from handrail_sites.events.files.importing.limits import check_year
from handrail_sites.events.files.importing.problems import N_, Unreadable
from handrail_sites.events.files.importing.row import DayOrder
from handrail_sites.events.files.importing.tables.clocks import read_clocks
from handrail_sites.events.files.importing.tables.days import plain, take_day, without_weekday


class When(NamedTuple):
    day: date | None = None
    clock: timedelta | None = None  # since midnight; 24:00 is a whole day
    until: timedelta | None = None  # the end of a range such as 19:00-21:00
    offset: tzinfo | None = None


_SERIAL_ZERO = date(1899, 12, 30)
_SERIAL = re.compile(r"(\d{5}|0)(?:[.,](\d+))?")


@lru_cache(maxsize=4096)
def read_when(text: str, order: DayOrder | None) -> When:
    """A day, a time, or both. Anything left over that is not understood is refused."""
    written = plain(text)
    serial = _SERIAL.fullmatch(written)
    try:
        if serial:
            return _from_serial(int(serial[1]), float(f"0.{serial[2] or 0}"))
        day, rest = take_day(written, order, text)
        rest = without_weekday(rest, day, text) if day else rest
        if day and not rest:
            return When(day)
        return When(day, *read_clocks(rest))
    except ValueError:
        raise Unreadable(
            N_('"%(value)s" is not a valid date or time. Write it like 2031-03-08 14:00.'),
            value=text,
        ) from None


def _from_serial(days: int, fraction: float) -> When:
    """A spreadsheet's date that lost its format: days since 1900, and a fraction of a day."""
    minutes = round(fraction * 24 * 60)
    if not days:
        if not minutes or minutes % 5:  # 0.30 is more likely half past midnight than 07:12
            raise ValueError(fraction)
        return When(None, timedelta(minutes=minutes))
    day = _SERIAL_ZERO + timedelta(days=days)
    check_year(day.year)
    return When(day, timedelta(minutes=minutes) if fraction else None)
