"""A row's start, end, deadline and opening, from whichever columns hold their parts."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta

from handrail_sites.events.files.importing.problems import N_, Unreadable, two_values
from handrail_sites.events.files.importing.tables.header import END_FIELDS, START_FIELDS
from handrail_sites.events.files.importing.tables.moments import When

Part = tuple[str, When]  # a field, and what one cell says of it

_DAY = timedelta(days=1)
_LONGEST_NIGHT = timedelta(hours=12)
_OVERNIGHT = N_("An end before its start was taken to be on the next day. Rows: %(rows)s")
_NO_LENGTH = N_("An end at the same time as its start was left out. Rows: %(rows)s")


def times_of(
    parts: Sequence[Part], length: timedelta | None, remark: Callable[[str], None]
) -> dict[str, date]:
    """`length` serves where no end is given."""
    start, end = _joined(parts, START_FIELDS), _joined(parts, END_FIELDS)
    if start.until is not None:
        if end.clock is not None and end.clock % _DAY != start.until % _DAY:
            raise two_values("ends_at", start.until, end.clock)
        # "10pm-2am" has run into the next day, which an end date would count again.
        later_day = end.day not in (None, start.day) and start.until > _DAY
        end = end._replace(clock=start.until - _DAY if later_day else start.until)
    if end.clock is not None and end.day is None:
        clock = end.clock
        if start.clock is not None and timedelta(0) < clock + _DAY - start.clock <= _LONGEST_NIGHT:
            clock += _DAY
            remark(_OVERNIGHT)
        end = When(start.day, clock, end.until, end.offset or start.offset)
    if end.clock is not None and end == start._replace(until=None):
        end = When()
        remark(_NO_LENGTH)
    if length and start.day and end.day is None:
        end = _after(start, start.day, length)
    times: dict[str, date] = {}
    others = ((field, _joined(parts, (field,))) for field in ("deadline", "opens_at"))
    for field, when in (("starts_at", start), ("ends_at", end), *others):
        if when.until is not None and field != "starts_at":
            raise Unreadable(N_("Expected one time here, not a range."), field=field)
        if when.day and when.clock is not None:
            times[field] = datetime.combine(when.day, time.min, when.offset) + when.clock
        elif when.day:
            times[field] = when.day
        elif when.clock is not None:
            raise Unreadable(N_("There is a time but no date."), field=field)
    return times


def _after(start: When, day: date, length: timedelta) -> When:
    if start.clock is None:
        return When(day + (length - timedelta(seconds=1)))
    return When(day, start.clock + length, None, start.offset)


def _joined(all_parts: Sequence[Part], fields: Sequence[str]) -> When:
    """One moment from a column of dates and a column of times, whatever each is called."""
    parts = [when for field, when in all_parts if field in fields]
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
