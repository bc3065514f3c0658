"""The form that describes an event. It is read as one row of a file, under the same rules."""

import re
import secrets
from dataclasses import replace
from datetime import date, datetime
from functools import cache
from typing import Annotated, Any
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator, Field

from handrail import Input, Refusal
from handrail_sites.events import event as limits
from handrail_sites.events.event import (
    Event,
    Level,
    Price,
    read_topics,
    too_many_topics,
    write_topics,
)
from handrail_sites.events.files.importing import ImportRefused, Row, plan_import
from handrail_sites.events.files.importing.limits import YEARS
from handrail_sites.events.files.importing.zones import find_zone
from handrail_sites.events.site import EventsCall
from handrail_sites.events.vocabulary import location_key, location_name

TIMES = ("starts_at", "ends_at", "deadline")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def _text(text: str) -> str:
    return _CONTROLS.sub("", text)


def _line(text: str) -> str:
    return " ".join(_text(text).split())


def _title(text: str) -> str:
    title = _line(text)
    if not title:
        raise ValueError("Enter a title.")
    return title


def _topics(text: str) -> str:
    if too_many_topics(read_topics(_text(text))):
        raise ValueError("Give at most 30 topics of 100 characters, with commas between.")
    return _text(text)


def _a_moment(text: object) -> datetime:
    try:
        moment = datetime.fromisoformat(str(text))
    except ValueError:
        moment = datetime.min  # noqa: DTZ901
    if moment.year not in YEARS:
        raise ValueError("Enter a date and time, such as 2031-03-08 14:00.")
    return moment.replace(microsecond=0)


def _a_zone(name: str) -> str:
    zone = find_zone(name)
    if not zone:
        raise ValueError("Enter a time zone, such as Asia/Taipei.")
    return zone


Moment = Annotated[datetime, BeforeValidator(_a_moment)]
Zone = Annotated[str, AfterValidator(_a_zone)]


class EventForm(Input):
    title: Annotated[str, Field(max_length=limits.MAX_TITLE), AfterValidator(_title)]
    summary: Annotated[str, Field(max_length=limits.MAX_SUMMARY), AfterValidator(_text)] = ""
    starts_at: Moment
    ends_at: Moment | None = None
    deadline: Moment | None = None
    all_day: bool = False
    timezone: Zone
    location: Annotated[str, Field(max_length=limits.MAX_LOCATION), AfterValidator(_line)] = ""
    venue: Annotated[str, Field(max_length=limits.MAX_VENUE), AfterValidator(_line)] = ""
    price: Price = "free"
    fee: Annotated[str, Field(max_length=limits.MAX_FEE), AfterValidator(_line)] = ""
    level: Level | None = None
    topics: Annotated[str, AfterValidator(_topics)] = ""
    capacity: int | None = Field(None, ge=0, le=limits.MAX_CAPACITY)


class EventEdit(EventForm):
    event_id: str
    seen: str = Field("", max_length=200)  # see merging.fingerprint
    keep: str = Field("", max_length=200)  # whose side of a clash


def event_from(call: EventsCall, form: EventForm, before: Event | None = None) -> Event:
    """The event as the form has it: `before` changed, or else a new draft."""
    if form.price == "free" and form.fee:
        raise _invalid("fee", call.say("A free event has no amount. Choose Paid, or clear this."))
    stated: dict[str, Any] = {name: getattr(form, name) for name in EventForm.model_fields}
    stated |= {name: _time(form, name, before) for name in TIMES}
    stated["location"] = location_key(form.location) if form.location else None
    stated["topics"] = read_topics(form.topics)
    stated["id"] = f"evt-{secrets.token_hex(6)}"
    if stated["ends_at"] is None:
        del stated["ends_at"]
    try:
        # Planned as a new event, so that an emptied field takes its default.
        plan = plan_import(None, [Row(1, stated, form.timezone, {})], new_status="draft")
    except ImportRefused as refused:
        problem = refused.problems[0]
        raise _invalid(problem.column or "", problem.translated(call.say)) from None
    if before is None:
        return plan.new[0]
    if form.capacity is not None and form.capacity < before.seats_taken:
        message = call.say("%(taken)s seats are taken already.", taken=before.seats_taken)
        raise _invalid("capacity", message)
    return replace(plan.new[0], id=before.id, status=before.status, seats_taken=before.seats_taken)


def filled_in(call: EventsCall, event: Event | None) -> dict[str, Any]:
    """The controls' values for an event, or for a blank form."""
    if event is None:
        return dict.fromkeys(EventForm.model_fields, "") | {"timezone": call.settings.timezone}
    values = as_sent(event)
    values |= {name: f"{values[name]:%Y-%m-%dT%H:%M}" for name in TIMES if values[name]}
    values["location"] = event.location and location_name(event.location, call.language)
    return {name: "" if value is None else value for name, value in values.items()}


def as_sent(event: Event) -> dict[str, Any]:
    """The fields of an `EventForm` that was filled in with this event and left untouched."""
    values = {name: getattr(event, name) for name in EventForm.model_fields}
    for name in TIMES:
        values[name] = values[name] and values[name].replace(second=0, tzinfo=None, fold=0)
    return values | {
        "summary": _text(event.summary),
        "location": event.location or "",
        "topics": write_topics(event.topics),
        "fee": event.fee if event.price == "paid" else "",
    }


@cache
def zone_names() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone and "Etc/" not in zone)


def _time(form: EventForm, name: str, before: Event | None) -> date | None:
    given: datetime | None = getattr(form, name)
    kept: datetime | None = getattr(before, name, None)
    if given is None:
        return None
    same_clock = before and (before.timezone, before.all_day) == (form.timezone, form.all_day)
    # The control shows neither seconds nor an offset, so an untouched one keeps the stored moment.
    if kept and same_clock and kept.replace(second=0, tzinfo=None) == given:
        return kept
    return given.date() if form.all_day and name != "deadline" else given


def _invalid(field: str, message: str) -> Refusal:
    return Refusal("INVALID_INPUT", "INVALID_FIELD", message, data={"field": field})
