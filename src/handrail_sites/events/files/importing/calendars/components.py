"""A calendar's entries and zone definitions, with the line on which each begins.

icalendar's own parser keeps no line numbers, passes over broken lines and caches every file's
zones for the life of the process, so only its parts are used.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from icalendar.parser import Contentline, unescape_backslash

from handrail_sites.events.files.importing import limits
from handrail_sites.events.files.importing.problems import N_, refusal

_FOLDED_LINE = re.compile(r"[^\r\n]++(?:[\r\n]++[ \t][^\r\n]*+)*+")
_FOLD = re.compile(r"[\r\n]+[ \t]")
_PROPERTY = re.compile(r'([\w-]++)(;(?:[^:"]++|"[^"]*+")*+)?:(.*)', re.DOTALL)
_WANTED = re.compile(
    "UID|SUMMARY|DESCRIPTION|LOCATION|STATUS|SEQUENCE|DTSTART|DTEND|DURATION|RECURRENCE-ID|RRULE"
    "|RDATE|EXDATE|EXRULE|METHOD|CALSCALE|TZID|TZOFFSETFROM|TZOFFSETTO|X-WR-TIMEZONE|X-HANDRAIL-.*"
    "|CATEGORIES|CLASS|X-ALT-DESC"
)
# What an organiser could miss, unlike a calendar's own bookkeeping.
_MISSED = {"URL", "ATTACH", "ATTENDEE", "CONFERENCE", "X-GOOGLE-CONFERENCE", "VTODO", "VJOURNAL"}
_OFTEN_BROKEN = re.compile("ORGANIZER|ATTENDEE|REFRESH|X-APPLE-")
_DEEPEST = 10


class Property(NamedTuple):
    name: str
    parameters: Mapping[str, str]
    value: str


@dataclass(slots=True)
class Component:
    name: str
    line: int
    parent: "Component | None"
    properties: dict[str, list[Property]] = field(default_factory=dict)
    observances: "list[Component]" = field(default_factory=list)  # of a time zone

    def all(self, name: str) -> list[Property]:
        return self.properties.get(name, [])

    def first(self, name: str) -> Property | None:
        return self.properties[name][0] if name in self.properties else None

    def text(self, name: str) -> str:
        return self.properties[name][0].value.strip() if name in self.properties else ""


def components(text: str, ignored: set[str]) -> Iterator[Component]:
    """Each VEVENT and VTIMEZONE, wherever it stands. What else matters is named in `ignored`."""
    stack: list[Component] = []
    name = ""
    for number, line in _lines(text):
        found = _PROPERTY.fullmatch(line)
        if found is None and stack and _is_harmless(line, name):
            continue
        name = intern(found[1].upper()) if found else ""
        if found is None or not (stack or name in ("BEGIN", "X-COMMENT")):
            raise _malformed(number, line)
        if name == "BEGIN":
            if len(stack) == _DEEPEST:
                raise _malformed(number, line)
            parent = stack[-1] if stack else None
            stack.append(Component(found[3].strip().upper(), number, parent))
        elif name == "END":
            ended = stack.pop()
            if ended.name != found[3].strip().upper():
                raise _malformed(number, line)
            if ended.name in ("VEVENT", "VTIMEZONE"):
                yield ended
            elif ended.name in ("STANDARD", "DAYLIGHT") and stack:
                stack[-1].observances.append(ended)
            elif ended.name in _MISSED:
                ignored.add(ended.name)
        elif name in _MISSED and stack[-1].name == "VEVENT":
            ignored.add(name)
        elif stack and _WANTED.fullmatch(name):
            try:
                parameters = _parameters((found[2] or "")[:1000])
            except ValueError:
                raise _malformed(number, line) from None
            stated = Property(name, parameters, unescape_backslash(found[3]))
            stack[-1].properties.setdefault(name, []).append(stated)
    if stack:
        raise refusal(
            N_("The calendar is cut short: this %(name)s has no END line."),
            row=stack[-1].line,
            name=stack[-1].name,
        )


def _is_harmless(broken: str, previous: str) -> bool:
    """Whether a broken line is a property that is never read, or the lost end of one."""
    if _WANTED.match(broken.upper()):
        return False
    return bool(_OFTEN_BROKEN.match(broken) or _OFTEN_BROKEN.match(previous))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    line_end = "\n" if "\n" in text else "\r"
    if text.count(line_end) > limits.MAX_LINES * 4:
        raise limits.too_many_rows()
    number, counted = 1, 0
    for found in _FOLDED_LINE.finditer(text):
        number += text.count(line_end, counted, found.start())
        counted = found.start()
        if not found[0].isspace():
            yield number, _FOLD.sub("", found[0]).lstrip()


@lru_cache(maxsize=128)
def _parameters(written: str) -> Mapping[str, str]:
    _, parameters, _ = Contentline(f"X{written}:").parts()
    # An unquoted comma, as in "Amsterdam, Berlin", makes a list of one name.
    return {
        name.upper(): value if isinstance(value, str) else ",".join(value)
        for name, value in parameters.items()
    }


def _malformed(number: int, line: str) -> Exception:
    return refusal(N_('"%(value)s" is not valid iCalendar at this place.'), row=number, value=line)
