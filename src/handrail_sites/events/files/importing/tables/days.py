"""Days as people write them in Taiwan, Europe and the US."""

import re
import unicodedata
from datetime import date
from functools import cache, lru_cache

from handrail_sites.events.files.importing.limits import check_year
from handrail_sites.events.files.importing.problems import N_, Unreadable
from handrail_sites.events.files.importing.row import DayOrder

_LONGEST = 160
_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")
_REPUBLIC_ERA = 1911  # Taiwan's year 120 is 2031

WORD = r"[^\W\d_]{3,10}"
ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_WITHOUT_DOUBT = [
    re.compile(pattern)
    for pattern in (
        r"(?<![\d:])(?P<y>\d{4}|1\d\d)([/.-]) ?(?P<m>\d\d?)\2 ?(?P<d>\d\d?)(?![\d:])",
        r"(?:民國|西元)? ?(?<!\d)(?P<y>\d{4}|1\d\d) ?年 ?(?P<m>\d\d?) ?月 ?(?P<d>\d\d?) ?[日號号]?",
        r"^(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)(?![\d.])",
        rf"(?<![\d:])(?P<d>\d\d?){ORDINAL}[ -]?(?:of |de )?(?P<m>{WORD})\.?,?[ -]?(?:de )?"
        r"(?P<y>\d{4}|(?<=-)\d\d)(?![\d:])",
        rf"(?P<m>{WORD})\.? (?P<d>\d\d?){ORDINAL},? (?P<y>\d{{4}})(?!\d)",
    )
]
_CHINESE_WEEKDAY = re.compile(r"\(?(?:星期|週|周|禮拜|(?<=\())([一二三四五六日天])\)?")
_NAMED_WEEKDAY = re.compile(r"^\(?([^\W\d_]{2,10})\b\.?\)?(?:,| [-–](?= |$))?")


@lru_cache(maxsize=4096)
def day_order_shown_by(text: str) -> DayOrder | None:
    return next(filter(None, map(_only_order, _YEAR_LAST.finditer(plain(text)))), None)


def plain(text: str) -> str:
    if len(text) > _LONGEST:
        return ""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _only_order(found: re.Match[str]) -> DayOrder | None:
    first, second = int(found[1]), int(found[3])
    if first <= 12 < second <= 31:
        return "mdy"
    # 25/03/31 could as well be the last of March 2025.
    return "dmy" if second <= 12 < first <= 31 and int(found[4]) > 31 else None


def take_day(written: str, order: DayOrder | None, text: str) -> tuple[date | None, str]:
    for pattern in _WITHOUT_DOUBT:
        found = pattern.search(written)
        if found:
            month = int(found["m"]) if found["m"].isdigit() else month_number(found["m"])
            return _day(found["y"], month, int(found["d"])), around(found)
    found = _YEAR_LAST.search(written)
    if not found:
        return None, written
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
    return _day(found[4], month, day), around(found)


def _day(year: str, month: int, day: int) -> date:
    era = {2: 2000, 3: _REPUBLIC_ERA}.get(len(year), 0)
    result = date(era + int(year), month, day)
    check_year(result.year)
    return result


def around(found: re.Match[str]) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    return f"{before.strip(' ,')} {after.strip(' ,')}".strip()


def without_weekday(rest: str, day: date, text: str) -> str:
    chinese = _CHINESE_WEEKDAY.search(rest)
    found = chinese or _NAMED_WEEKDAY.match(rest)
    if not found or not (chinese or found[1] in _weekdays()):
        return rest
    named = {min("一二三四五六日天".index(found[1]), 6)} if chinese else _weekdays()[found[1]]
    if day.weekday() not in named:
        raise Unreadable(N_('The weekday in "%(value)s" does not match its date.'), value=text)
    return around(found)


def month_number(name: str) -> int:
    """0 for a word that names no month."""
    return _months().get(name, 0)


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
