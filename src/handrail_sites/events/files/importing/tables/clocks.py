"""Times of day: 19:00, 7pm, 19h30, 晚上7點半, 14:00-16:30, 19:00:00+01:00."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from functools import lru_cache

_MORNING = ("am", "上午", "早上", "凌晨", "清晨")
_CLOCK = re.compile(
    r"(?P<before>上午|早上|凌晨|清晨|中午|下午|傍晚|晚上|晚間|am|pm)? ?(?P<hour>\d\d?)"
    r"(?:[:.](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"| ?(?P<unit>[h點点時时]) ?(?:(?P<half>半)|(?P<minutes>\d\d?) ?分?|整)?)?"
    r" ?(?P<after>am|pm|上午|下午|uhr|h)?"
)
_LEAD = re.compile(r"^(?:t(?=\d)|(?:at|from|um|à|@|-|·) ?)")
_COMPACT = re.compile(r"^t(\d\d)(\d\d)(\d\d)?(?!\d)")
_OFFSET = re.compile(
    r" ?\(?(?P<name>z|utc|gmt)?"
    r"(?: ?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?(?::(?P<seconds>\d\d))?)?\)?$"
)
_MAIL_OFFSET = re.compile(r":\d\d -0\d[03]0$")
_RANGE = re.compile(r" ?(?:->|--|[-–—~〜→至到]|to|until|till|bis) ?")
_OPEN_END = re.compile(
    r" ?(?:[-–—~〜]|to|until|till) ?(?:\?+|late|tb[acd])$| ?(?:start|起|開始)$| ?[-–—~〜]$"
)
_SHORT_PERIOD = re.compile(r"(?<=\d) ?([ap])\b")
_FOUR_DIGITS = re.compile(r"^(\d\d)([0-5][05]) ?- ?(\d\d)([0-5][05])$")
_HALF_DAY = timedelta(hours=12)
_DAWN = timedelta(hours=6)


@lru_cache(maxsize=1024)
def read_clocks(text: str) -> tuple[timedelta, timedelta | None, tzinfo | None]:
    """The time since midnight, the end if it is a range, and the offset. Or `ValueError`."""
    text = _COMPACT.sub(lambda found: f"t{found[1]}:{found[2]}:{found[3] or '00'}", text)
    text, offset = _take_offset(text)
    text = _LEAD.sub("", text).replace("noon", "12:00pm").replace("midnight", "12:00am")
    text = _FOUR_DIGITS.sub(r"\1:\2-\3:\4", _OPEN_END.sub("", text))
    text = _SHORT_PERIOD.sub(r"\1m", re.sub(r"([ap])\. ?m\.?", r"\1m", text))
    first, *others = map(_match, _RANGE.split(text, maxsplit=1))
    if not others:
        return _clock(first, _period(first)), None, offset
    (last,) = others
    # In "2-4pm" and "下午2:00~4:00" one word serves both ends, unless noon lies between them.
    start = _clock(first, _period(first) or _period(last))
    end = _clock(last, _period(last) or _period(first))
    if end <= start and _period(last) and not _period(first) and int(first["hour"]) <= 12:
        start = (start - _HALF_DAY) % (2 * _HALF_DAY)
    elif end <= start and _period(first) in _MORNING and not _period(last):
        end += _HALF_DAY
    elif end < start and _period(first) and not _period(last) and int(last["hour"]) <= 12:
        end -= _HALF_DAY  # "10pm-2"
    elif end < start and _period(last) in _MORNING and end <= _DAWN:
        end += 2 * _HALF_DAY
    return start, end, offset


def _take_offset(text: str) -> tuple[str, tzinfo | None]:
    found = _OFFSET.search(text)
    if found is None or not (found["name"] or found["sign"]):
        return text, None
    clock = text[: found.start()]
    if not found["sign"]:
        return clock, UTC
    # "09:00-11:00" is a range; only programs, which write a T or seconds, mean an offset by it.
    by_program = clock.startswith("t") or (clock.count(":") == 2 and not found["seconds"])
    by_program = by_program or bool(_MAIL_OFFSET.search(text))
    if found["sign"] == "-" and not found["name"] and not by_program:
        return text, None
    hours, minutes, seconds = (int(found[part] or 0) for part in ("hours", "minutes", "seconds"))
    if hours > 14:
        raise ValueError(text)
    size = timedelta(hours=hours, minutes=minutes, seconds=seconds)
    return clock, timezone(-size if found["sign"] == "-" else size)


def _match(text: str) -> re.Match[str]:
    found = _CLOCK.fullmatch(text)
    if not found:
        raise ValueError(text)
    return found


def _period(found: re.Match[str]) -> str | None:
    return found["before"] or (found["after"] if found["after"] not in ("uhr", "h") else None)


def _clock(found: re.Match[str], period: str | None) -> timedelta:
    hour, second = int(found["hour"]), int(found["second"] or 0)
    minute = 30 if found["half"] else int(found["minute"] or found["minutes"] or 0)
    if not (period or found["minute"] or found["unit"] or found["after"]):
        raise ValueError("a bare number is no time")
    if period in _MORNING:
        if hour > 12 and _period(found):
            raise ValueError("an afternoon hour in the morning")
        hour = 0 if hour == 12 and _period(found) else hour
    elif period in ("晚上", "晚間") and (hour == 12 or hour < 5):
        hour = 24 + hour % 12  # past midnight
    elif period and hour < (11 if period == "中午" else 12):
        hour += 12
    if minute > 59 or second > 59 or (int(found["hour"]), minute, second) > (24, 0, 0):
        raise ValueError("no such time")
    return timedelta(hours=hour, minutes=minute, seconds=second)
