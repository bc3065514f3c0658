"""Lengths of time: 90 min, 1.5 hours, 1h30, 1:30, 2小時半, PT2H, 3 days."""

import re
from datetime import timedelta
from functools import lru_cache

from handrail_sites.events.files.importing.tables.days import plain

_NUMBER = r"\d{1,4}(?:[.,]\d\d?)?"
_DURATION = re.compile(
    rf"p?(?:(?P<days>{_NUMBER}) ?(?:days?|d|天|日))?[t ]?"
    rf"(?:(?P<hours>{_NUMBER}) ?(?:hours?|hrs?|h|個?小時)(?P<half>半)?"
    r"|(?P<clock>\d\d?):(?=\d\d))?,? ?"
    rf"(?:(?P<minutes>{_NUMBER}) ?(?P<unit>minutes?|mins?|m|分鐘?|:00)?)?\.?"
)
_UNIT = re.compile(r"min|分|h(?=our|rs?\b|\))|小時|day|天")


@lru_cache(maxsize=256)
def read_length(text: str, column: str) -> timedelta | None:
    """`None` if it is not clear. A bare number has the unit that its column's name gives."""
    written = plain(text)
    unit = _UNIT.search(column.lower())
    if unit and re.fullmatch(_NUMBER, written):
        written += unit[0]
    found = _DURATION.fullmatch(written)
    if not found or not (found["days"] or found["hours"] or found["clock"] or found["unit"]):
        return None
    days, hours, clock, minutes = (
        float((found[name] or "0").replace(",", "."))
        for name in ("days", "hours", "clock", "minutes")
    )
    minutes += 60 * (hours + clock) + (30 if found["half"] else 0)
    return timedelta(minutes=round(days * 24 * 60 + minutes)) or None
