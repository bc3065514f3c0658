"""Dates and times as people and spreadsheets write them in Taiwan, Europe and the US."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple

from handrail_sites.events.files.importing.limits import check_year
from handrail_sites.events.files.importing.problems import N_, Unreadable, two_values
from handrail_sites.events.files.importing.row import DayOrder
from handrail_sites.events.files.importing.tables.clocks import read_clocks
from handrail_sites.events.files.importing.tables.header import END_FIELDS, START_FIELDS


class When(NamedTuple):
    day: date | None = None
    clock: timedelta | None = None  # since midnight; 24:00 is a whole day
    until: timedelta | None = None  # the end of a range such as 19:00-21:00
    offset: tzinfo | None = None


_LONGEST = 100
_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")
_REPUBLIC_ERA = 1911  # Taiwan's year 120 is 2031
_SERIAL_ZERO = date(1899, 12, 30)

_WORD = r"[^\W\d_]{3,10}"
_ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_WITHOUT_DOUBT = [
    re.compile(pattern)
    for pattern in (
        r"(?<![\d:])(?P<y>\d{4}|1\d\d)([/.-]) ?(?P<m>\d\d?)\2 ?(?P<d>\d\d?)(?![\d:])",
        r"(?:民國|西元)? ?(?<!\d)(?P<y>\d{4}|1\d\d) ?年 ?(?P<m>\d\d?) ?月 ?(?P<d>\d\d?) ?[日號号]?",
        r"^(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)(?![\d.])",
        rf"(?<![\d:])(?P<d>\d\d?){_ORDINAL}[ -]?(?:of |de )?(?P<m>{_WORD})\.?,?[ -]?(?:de )?"
        r"(?P<y>\d{4}|(?<=-)\d\d)(?![\d:])",
        rf"(?P<m>{_WORD})\.? (?P<d>\d\d?){_ORDINAL},? (?P<y>\d{{4}})(?!\d)",
    )
]
_SERIAL = re.compile(r"(\d{5}|0)(?:[.,](\d+))?")
_CHINESE_WEEKDAY = re.compile(r"\(?(?:星期|週|周|禮拜|(?<=\())([一二三四五六日天])\)?")
_NAMED_WEEKDAY = re.compile(r"^\(?([^\W\d_]{2,10})\b\.?\)?,?")


@lru_cache(maxsize=4096)
def read_when(text: str, order: DayOrder | None) -> When:
    """A day, a time, or both. Anything left over that is not understood is refused."""
    plain = _plain(text)
    serial = _SERIAL.fullmatch(plain)
    try:
        if serial:
            return _from_serial(int(serial[1]), float(f"0.{serial[2] or 0}"))
        day, rest = _take_day(plain, order, text)
        rest = _without_weekday(rest, day, text) if day else rest
        if day and not rest:
            return When(day)
        return When(day, *read_clocks(rest))
    except ValueError:
        raise Unreadable(
            N_('"%(value)s" is not a valid date or time. Write it like 2031-03-08 14:00.'),
            value=text,
        ) from None


@lru_cache(maxsize=4096)
def day_order_shown_by(text: str) -> DayOrder | None:
    found = _YEAR_LAST.search(_plain(text))
    return _only_order(found) if found else None


def times_of(whens: dict[str, When]) -> dict[str, date]:
    """A row's start, end and deadline, from whichever columns hold their parts."""
    start, end = _joined(whens, START_FIELDS), _joined(whens, END_FIELDS)
    if start.until is not None:
        if end.clock not in (None, start.until):
            raise two_values("ends_at", start.until, end.clock)
        end = end._replace(clock=start.until)
    if end.clock is not None and end.day is None:
        end = end._replace(day=start.day, offset=end.offset or start.offset)
    times: dict[str, date] = {}
    deadline = whens.get("deadline", When())
    for field, when in (("starts_at", start), ("ends_at", end), ("deadline", deadline)):
        if when.until is not None and field != "starts_at":
            raise Unreadable(N_("Expected one time here, not a range."), field=field)
        if when.day and when.clock is not None:
            times[field] = datetime.combine(when.day, time.min, when.offset) + when.clock
        elif when.day:
            times[field] = when.day
        elif when.clock is not None:
            raise Unreadable(N_("There is a time but no date."), field=field)
    return times


def _joined(whens: dict[str, When], fields: tuple[str, str, str]) -> When:
    """One moment from a column of dates and a column of times, whatever each is called."""
    parts = [whens[field] for field in fields if field in whens]
    if len(parts) < 2:
        return parts[0] if parts else When()
    days = sorted({part.day for part in parts if part.day})
    # Spreadsheets write a bare day as its midnight.
    timed = [part for part in parts if part.clock is not None]
    timed = [part for part in timed if not (part.day and part.clock == timedelta(0))] or timed
    for stated in (days, sorted({str(part.clock) for part in timed})):
        if len(stated) > 1:
            raise two_values(fields[0], stated[0], stated[1])
    return (timed[0] if timed else When())._replace(day=days[0] if days else None)


def _plain(text: str) -> str:
    if len(text) > _LONGEST:
        return ""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _only_order(found: re.Match[str]) -> DayOrder | None:
    first, second = int(found[1]), int(found[3])
    if first <= 12 < second <= 31:
        return "mdy"
    # 25/03/31 could as well be the last of March 2025.
    return "dmy" if second <= 12 < first <= 31 and int(found[4]) > 31 else None


def _take_day(plain: str, order: DayOrder | None, text: str) -> tuple[date | None, str]:
    for pattern in _WITHOUT_DOUBT:
        found = pattern.search(plain)
        if found:
            month = int(found["m"]) if found["m"].isdigit() else _months().get(found["m"], 0)
            return _day(found["y"], month, int(found["d"])), _around(found)
    found = _YEAR_LAST.search(plain)
    if not found:
        return None, plain
    first, second = int(found[1]), int(found[3])
    order = order or _only_order(found)
    if order is None and first != second and second <= 12 and first <= 31:
        raise Unreadable(
            N_(
                'Day and month are ambiguous in "%(value)s". Choose the day order, '
                "or write dates year first, like 2031-03-08."
            ),
            option="day_order",
            value=text,
        )
    month, day = (second, first) if order == "dmy" else (first, second)
    return _day(found[4], month, day), _around(found)


def _day(year: str, month: int, day: int) -> date:
    era = {2: 2000, 3: _REPUBLIC_ERA}.get(len(year), 0)
    result = date(era + int(year), month, day)
    check_year(result.year)
    return result


def _around(found: re.Match[str]) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    return f"{before.strip(' ,')} {after.strip(' ,')}".strip()


def _without_weekday(rest: str, day: date, text: str) -> str:
    chinese = _CHINESE_WEEKDAY.search(rest)
    found = chinese or _NAMED_WEEKDAY.match(rest)
    if not found or not (chinese or found[1] in _weekdays()):
        return rest
    named = {min("一二三四五六日天".index(found[1]), 6)} if chinese else _weekdays()[found[1]]
    if day.weekday() not in named:
        raise Unreadable(N_('The weekday in "%(value)s" does not match its date.'), value=text)
    return _around(found)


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


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {"sept": 9, "mrz": 3} | {
        name.lower().rstrip("."): number
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }


@cache
def _weekdays() -> dict[str, set[int]]:
    from babel.dates import get_day_names

    weekdays = {"tues": {1}, "thur": {3}, "thurs": {3}}
    for language in _LANGUAGES:
        for width in ("wide", "abbreviated"):
            for number, name in get_day_names(width, locale=language).items():
                weekdays.setdefault(name.lower().rstrip("."), set()).add(number)
    return weekdays
