"""A start and an end in one cell: 2031/3/25~3/27, March 25-27, 2031, 25.–27.03.2031."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache

from handrail_sites.events.files.importing.problems import Unreadable
from handrail_sites.events.files.importing.row import DayOrder
from handrail_sites.events.files.importing.tables.days import (
    ORDINAL,
    WORD,
    around,
    day_order_shown_by,
    month_number,
    plain,
    take_day,
)
from handrail_sites.events.files.importing.tables.moments import When, read_when

_DASH = r"->|--|[-–—~〜→至到]|\b(?:to|through|thru|until|till|bis|au)\b"
_BETWEEN = re.compile(rf"{_DASH}|/(?=\d{{4}}-)")
_FROM = re.compile(r"^(?:from |vom |du |自|從)|[止]$")
_SHARED_MONTH = re.compile(
    rf"({WORD}\.?) (\d\d?){ORDINAL} ?(?:{_DASH}) ?(\d\d?){ORDINAL},? (\d{{4}})"
)
# Alone, the end of 2031.03.10-03.12 would pass for the time 03:12.
_DOTTED = re.compile(r"\d{4}\.\d\d?\.\d\d? ?- ?(?:0?\d|1[0-2])\.\d\d?")
_PARTIAL_DAYS = [
    re.compile(pattern)
    for pattern in (
        r"(?<![\d:])(?P<first>\d\d?) ?[/.月-] ?(?P<second>\d\d?) ?[日號.]?(?![\d:])",
        rf"(?<![\d:])(?P<day>\d\d?){ORDINAL} (?:of )?(?P<month>{WORD})\.?",
        rf"(?P<month>{WORD})\.? (?P<day>\d\d?){ORDINAL}(?![\d:])",
        rf"^(?:{WORD},? )?(?P<day>\d\d?)(?:{ORDINAL}$|[日號])",
    )
]


@lru_cache(maxsize=4096)
def read_range(text: str, order: DayOrder | None) -> tuple[When, When | None]:
    """The start, and the end if the cell has one that `read_when` alone cannot take."""
    written = _FROM.sub("", plain(text))
    if not _DOTTED.fullmatch(written):
        with suppress(Unreadable):
            return read_when(text, order), None
    written = _SHARED_MONTH.sub(r"\1 \2, \4 ~ \1 \3, \4", written)
    for mark in _BETWEEN.finditer(written):
        with suppress(Unreadable, ValueError):
            return _ends(written[: mark.start()].strip(), written[mark.end() :].strip(), order)
    return read_when(text, order), None  # which says what is wrong


def _ends(left: str, right: str, order: DayOrder | None) -> tuple[When, When]:
    first_day, last_day = take_day(left, order, left)[0], take_day(right, order, right)[0]
    if last_day and not first_day:
        left = _completed(left, last_day, _order_of(right, order), years=-1)
    elif first_day and not last_day:
        with suppress(ValueError):  # then it may be a time alone
            right = _completed(right, first_day, _order_of(left, order), years=1)
    first, last = read_when(left, order), read_when(right, order)
    if first.day and first.clock is None and last.day and last.until is not None:
        # The hours of every day, as in "25-27 March 2031, 10:00-17:00".
        return last._replace(day=first.day), When(last.day)
    if not first.day or first.until is not None or last.until is not None:
        raise ValueError("not one start and one end")
    if first.clock is None and last.clock is not None:
        raise ValueError("the time could be the start's or the end's")
    return first._replace(offset=first.offset or last.offset), last._replace(
        offset=last.offset or first.offset
    )


def _order_of(whole: str, order: DayOrder | None) -> DayOrder | None:
    year_first = re.match(r"\D*\d{3}", whole)
    return "mdy" if year_first else order or day_order_shown_by(whole)


def _completed(part: str, other: date, order: DayOrder | None, years: int) -> str:
    """One end with the month and year that only the other states. New Year may lie between."""
    for pattern in _PARTIAL_DAYS:
        found = pattern.search(part)
        month, day = _month_and_day(found.groupdict(), other, order) if found else (0, 0)
        if found and month:
            # Only over a few months, or "March 25 - February 27" would hide a slip.
            over_new_year = (other.month - month) * years >= 6
            year = other.year + (years if over_new_year else 0)
            return f"{date(year, month, day)} {around(found)}"
    raise ValueError("no day")


def _month_and_day(parts: dict[str, str], other: date, order: DayOrder | None) -> tuple[int, int]:
    if "day" in parts:
        month = month_number(parts["month"]) if "month" in parts else other.month
        return month, int(parts["day"])
    if order is None:
        raise ValueError("day and month are ambiguous")
    first, second = int(parts["first"]), int(parts["second"])
    return (first, second) if order == "mdy" else (second, first)
