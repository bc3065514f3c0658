"""Time zones by the names that people and programs give them."""

import re
from datetime import UTC, datetime, tzinfo
from functools import cache, lru_cache
from zoneinfo import available_timezones

from handrail_sites.events.files.importing.problems import N_, Unreadable

_WHOLE_HOURS = re.compile(r"(?:utc|gmt)? ?([+-])(\d\d?)(?::?00)?")
_TAIWAN = ("taipei", "taiwan", "台北", "臺北", "台灣", "臺灣", "台北時間", "台灣時間")


@cache
def _zones() -> dict[str, str]:
    # "EST" and its like never change for summer, which is not what people mean by them.
    names = available_timezones() - {"localtime", "Factory", "EST", "MST"}
    return {name.lower(): name for name in names} | dict.fromkeys(_TAIWAN, "Asia/Taipei")


@cache
def windows_zones() -> dict[str, str]:
    from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

    return {name.lower(): zone for name, zone in WINDOWS_TO_OLSON.items()}


@lru_cache(maxsize=256)
def find_zone(name: str) -> str | None:
    """The IANA name for an IANA name in any case, a Windows name or an offset in whole hours."""
    key = name.strip().lower()[:200]
    offset = _WHOLE_HOURS.fullmatch(key)
    if offset and key not in _zones():
        # The signs of the Etc zones are the reverse of everyone else's.
        sign = "-" if offset[1] == "+" else "+"
        key = f"etc/gmt{sign}{int(offset[2])}"
    parts = key.replace(" ", "_").split("/")
    # Some calendars put their own name first: /mozilla.org/20050126_1/Europe/Berlin.
    for start in range(len(parts) if key.startswith("/") else 1):
        tail = "/".join(parts[start:])
        if tail in _zones():
            return _zones()[tail]
    return windows_zones().get(key)


def zone_name(name: str, field: str = "") -> str:
    found = find_zone(name)
    if not found:
        template = N_('"%(value)s" is not a known time zone. Use a name such as Asia/Taipei.')
        raise Unreadable(template, field=field, value=name)
    return found


def place_in_zone(moment: datetime, zone: tzinfo, field: str) -> datetime:
    """The moment in that zone. A local time that the clocks skip or repeat is refused."""
    if moment.tzinfo:
        return moment.astimezone(UTC).astimezone(zone)
    first, second = moment.replace(tzinfo=zone), moment.replace(tzinfo=zone, fold=1)
    if first.utcoffset() == second.utcoffset():
        return first
    if first.timestamp() > second.timestamp():
        template = N_(
            "%(time)s does not exist in %(zone)s: the clocks go forward for daylight saving."
        )
        raise Unreadable(template, field=field, time=f"{moment:%Y-%m-%d %H:%M}", zone=zone)
    raise Unreadable(
        N_(
            "%(time)s is ambiguous in %(zone)s: the clocks go back and it happens twice. "
            "Write %(first)s or %(second)s."
        ),
        field=field,
        time=f"{moment:%Y-%m-%d %H:%M}",
        zone=zone,
        first=first.isoformat(),
        second=second.isoformat(),
    )
