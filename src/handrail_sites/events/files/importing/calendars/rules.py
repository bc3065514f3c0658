"""Repeat rules, expanded by dateutil within a budget of work for the whole file.

recurring-ical-events cannot take this over: its search for an impossible or endless rule cannot be
stopped, and it leaves out the excluded occurrences whose IDs an import needs to cancel them.
"""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from math import prod

from dateutil.rrule import rrulestr

from handrail_sites.events.files.importing.problems import N_, Unreadable, refusal

_BUDGET = 3_000_000
# Roughly the steps that dateutil takes to search one day.
_STEPS = {"HOURLY": 24.0, "DAILY": 1.0, "WEEKLY": 0.2, "MONTHLY": 0.1, "YEARLY": 0.05}
_MOST_IN_A_DAY = 24
_DAY_NAME = re.compile(r"(MON|TUES?|WED(?:NES)?|THU(?:RS?)?|FRI|SAT(?:UR)?|SUN)(?:DAY)?")
_DEFAULTS = {("RSCALE", "GREGORIAN"), ("SKIP", "OMIT"), ("COUNT", "-1")}


class Rules:
    def __init__(self) -> None:
        self._spent = 0.0

    def starts(
        self, rule: str, start: datetime, zone: tzinfo, first: datetime, last: datetime
    ) -> Iterator[datetime]:
        """The rule's starts from `first` to `last`. All are naive, on the clocks of `zone`."""
        try:
            parts = _parts(rule)
            _check(parts, rule)
            until = parts.pop("UNTIL", None)
            if until:
                last = min(last, _until(until, zone))
            if max(start, first) <= last:
                yield from self._search(parts, start, first, last)
        except (ValueError, LookupError, TypeError, OverflowError):
            raise Unreadable(
                N_('"%(value)s" is not a valid repeat rule.'), field="RRULE", value=rule
            ) from None

    def _search(
        self, parts: dict[str, str], start: datetime, first: datetime, last: datetime
    ) -> Iterator[datetime]:
        # dateutil looks for 30 February until the year 9999. The calendar repeats every 400
        # years, so the search is moved to the last such cycle, where it soon runs out.
        shift = timedelta(days=146_097) * ((9990 - last.year) // 400)
        steps = _STEPS[parts["FREQ"]] * _length(parts, "BYSETPOS") / int(parts.get("INTERVAL", 1))
        rule = ";".join(f"{name}={value}" for name, value in parts.items())
        if "COUNT" not in parts and (last - start).days * steps > _BUDGET / 2:
            self.spend(_BUDGET + 1)  # no need to walk through the centuries to find that out
        searched, count = start, 0
        for shifted in rrulestr(rule, dtstart=start + shift):
            moment = shifted - shift
            self.spend(1 + (moment - searched).days * steps)
            searched, count = moment, count + 1
            if moment > last:
                return
            if moment >= first:
                yield moment
        if count != int(parts.get("COUNT", -1)):
            self.spend((datetime.max - shift - searched).days * steps)  # noqa: DTZ901
            if not count:
                self.spend(_BUDGET / 5)  # these are the slowest, so a file may hold only a few
                raise ValueError("no day fits the rule")

    def spend(self, steps: float) -> None:
        """Count work that grows faster than the file does."""
        self._spent += steps
        if self._spent > _BUDGET:
            raise refusal(N_("The calendar's repeat rules take too long to work out."))


def _parts(rule: str) -> dict[str, str]:
    """Spaces, empty parts and days spelled out are against the standard, but leave no doubt."""
    parts = {}
    for part in filter(str.strip, rule.strip().upper().removeprefix("RRULE:").split(";")):
        name, written = map(str.strip, part.split("="))
        value = ",".join(written.replace(",", " ").split())
        if name in ("BYDAY", "WKST"):
            value = _DAY_NAME.sub(lambda day: day[0][:2], value)
        if value and not name.startswith("X-") and (name, value) not in _DEFAULTS:
            parts[name] = value
    return parts


def _length(parts: dict[str, str], name: str) -> int:
    return parts.get(name, "").count(",") + 1


def _check(parts: dict[str, str], rule: str) -> None:
    frequency = parts["FREQ"]
    daily = prod(_length(parts, name) for name in ("BYHOUR", "BYMINUTE", "BYSECOND"))
    daily *= 24 if frequency == "HOURLY" and "BYHOUR" not in parts else 1
    if frequency in ("SECONDLY", "MINUTELY") or daily > _MOST_IN_A_DAY:
        raise Unreadable(
            N_('The rule "%(value)s" repeats too often: the limit is once an hour.'),
            field="RRULE",
            value=rule,
        )
    positions = _length(parts, "BYSETPOS") if "BYSETPOS" in parts else 0
    if (
        frequency not in _STEPS
        or int(parts.get("INTERVAL", 1)) < 1
        or int(parts.get("COUNT", 1)) < 1
        or positions > {"HOURLY": 0, "DAILY": 1}.get(frequency, 12)
        or "BYEASTER" in parts  # dateutil's own, and Easter does not follow the 400 years
        or not all(name.isalpha() for name in parts)
        or any(":" in value for name, value in parts.items() if name != "UNTIL")
    ):
        raise ValueError(rule)


def _until(text: str, zone: tzinfo) -> datetime:
    moment = datetime.fromisoformat(text if "T" in text else f"{text}T235959")
    if moment.year >= 9000:  # how some programs say "for ever"
        return datetime.max  # noqa: DTZ901
    return (moment.astimezone(zone) if moment.tzinfo else moment).replace(tzinfo=None)
