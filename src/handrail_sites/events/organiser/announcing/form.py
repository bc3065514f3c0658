"""The form that describes an event. It is read as one row of a file, under the same rules."""

import re
import secrets
from dataclasses import replace
from datetime import date, datetime
from functools import cache
from typing import Annotated, Any, TypeVar
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator, Field

from handrail import Clearable, Input, Refusal
from handrail_sites.events import descriptions, slugs
from handrail_sites.events import event as limits
from handrail_sites.events.event import (
    Event,
    Level,
    Price,
    SummaryFormat,
    read_topics,
    too_many_topics,
    write_topics,
)
from handrail_sites.events.files.importing import ImportRefused, Row, plan_import
from handrail_sites.events.files.importing.limits import YEARS
from handrail_sites.events.files.importing.zones import find_zone
from handrail_sites.events.site import EventsCall
from handrail_sites.events.vocabulary import location_key, location_name

TIMES = ("starts_at", "ends_at", "deadline", "opens_at")
MAX_NOTE = 1000
# A program's post may be older than these, so one that it lacks is left alone.
_LATER_FIELDS = (
    "topics",
    "slug",
    "map_url",
    "host",
    "contact",
    "attendee_info",
    "opens_at",
    "per_person",
    "confirm_address",
)
_LONGEST_QUOTE = 60
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def _text(text: str) -> str:
    return _CONTROLS.sub("", text)


def _line(text: str) -> str:
    return " ".join(_text(text).split())


def _trimmed(text: str) -> str:
    return _text(text).strip()


def _slug(text: str) -> str:
    return "-".join(_text(text).lower().split())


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
Line = Annotated[str, AfterValidator(_line)]
Lines = Annotated[str, AfterValidator(_trimmed)]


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
    topics: Clearable[Annotated[str, AfterValidator(_topics)]] = ""
    capacity: int | None = Field(None, ge=0, le=limits.MAX_CAPACITY)
    slug: Clearable[Annotated[str, AfterValidator(_slug)]] = ""
    map_url: Clearable[Line] = Field("", max_length=limits.MAX_URL)
    host: Clearable[Line] = Field("", max_length=limits.MAX_HOST)
    contact: Clearable[Line] = Field("", max_length=limits.MAX_CONTACT)
    attendee_info: Clearable[Lines] = Field("", max_length=limits.MAX_ATTENDEE_INFO, repr=False)
    opens_at: Clearable[Moment | None] = None
    per_person: Clearable[int | None] = Field(limits.PER_PERSON, ge=1, le=limits.MAX_CAPACITY)
    confirm_address: bool = False


class NewEvent(EventForm):
    copy_of: str = Field("", max_length=64)


class EventEdit(EventForm):
    event_id: str
    seen: str = Field("", max_length=400)  # see merging.fingerprint
    keep: str = Field("", max_length=400)  # whose side of a clash
    note: Lines = Field("", max_length=MAX_NOTE)  # for the mail about the change


Form = TypeVar("Form", bound=EventForm)


def completed(form: Form, event: Event) -> Form:
    """With the event's own value for each later field that the post lacks."""
    sent = as_sent(event)
    lacking = (name for name in _LATER_FIELDS if name not in form.model_fields_set)
    return form.model_copy(update={name: sent[name] for name in lacking})


def copy_from(call: EventsCall, form: EventForm, original: Event) -> Event:
    """A new draft as the form has it, with what the form does not show of the original."""
    event = event_from(call, completed(form, replace(original, slug=None, opens_at=None)))
    return _with_the_rest_of(original, event)


def event_from(call: EventsCall, form: EventForm, before: Event | None = None) -> Event:
    """The event as the form has it: `before` changed, or else a new draft."""
    if form.price == "free" and form.fee:
        raise _invalid("fee", call.say("A free event has no amount. Choose Paid, or clear this."))
    stated: dict[str, Any] = {name: getattr(form, name) for name in EventForm.model_fields}
    stated |= {name: _time(form, name, before) for name in TIMES}
    stated["location"] = location_key(form.location) if form.location else None
    stated["topics"] = read_topics(form.topics)
    stated["slug"] = form.slug or None
    stated["summary_format"] = "markdown" if form.summary else "plain"
    stated["id"] = f"evt-{secrets.token_hex(6)}"
    if stated["ends_at"] is None:
        del stated["ends_at"]
    try:
        # Planned as a new event, so that an emptied field takes its default.
        plan = plan_import(None, [Row(1, stated, form.timezone, {})], new_status="draft")
    except ImportRefused as refused:
        problem = refused.problems[0]
        raise _invalid(problem.column or "", problem.translated(call.say)) from None
    _check_links(call, plan.new[0], before)
    if before is None:
        return plan.new[0]
    if form.capacity is not None and form.capacity < before.seats_taken:
        message = call.say("%(taken)s seats are taken already.", taken=before.seats_taken)
        raise _invalid("capacity", message)
    after = _with_the_rest_of(before, plan.new[0])
    return replace(after, id=before.id, status=before.status, seats_taken=before.seats_taken)


def summary_format(text: str, before: Event | None) -> SummaryFormat:
    """A stored description is read as it always was until its text is edited."""
    if before and lines_of(text) == lines_of(before.summary):
        return before.summary_format
    return "markdown"


def lines_of(text: str) -> list[str]:
    """Blind to what browsers and validation do to a textarea."""
    return _trimmed(text).splitlines()


def unsafe_link_problem(call: EventsCall, markdown: str) -> str | None:
    unsafe = descriptions.unsafe_links(markdown)
    if not unsafe:
        return None
    return call.say(
        'The link to "%(address)s" is not allowed. A link must begin with https://, http://,'
        " mailto: or tel:.",
        address=unsafe[0][:_LONGEST_QUOTE],
    )


def filled_in(call: EventsCall, event: Event | None) -> dict[str, Any]:
    """The controls' values for an event, or for a blank form."""
    if event is None:
        usual = {"timezone": call.settings.timezone, "per_person": limits.PER_PERSON}
        return dict.fromkeys(EventForm.model_fields, "") | usual
    values = as_sent(event)
    values |= {name: f"{values[name]:%Y-%m-%dT%H:%M}" for name in TIMES if values[name]}
    values["location"] = event.location and location_name(event.location, call.language)
    values |= {name: str(values[name]).lower() for name in ("all_day", "confirm_address")}
    return {name: "" if value is None else value for name, value in values.items()}


def as_sent(event: Event) -> dict[str, Any]:
    """The fields of an `EventForm` that was filled in with this event and left untouched."""
    values = {name: getattr(event, name) for name in EventForm.model_fields}
    for name in TIMES:
        values[name] = values[name] and values[name].replace(second=0, tzinfo=None, fold=0)
    return values | {
        "summary": _text(event.summary),
        "location": event.location or "",
        "slug": event.slug or "",
        "topics": write_topics(event.topics),
        "fee": event.fee if event.price == "paid" else "",
    }


@cache
def zone_names() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone and "Etc/" not in zone)


def _with_the_rest_of(source: Event, event: Event) -> Event:
    format = summary_format(event.summary, source)
    return replace(event, cover=source.cover, questions=source.questions, summary_format=format)


def _check_links(call: EventsCall, event: Event, before: Event | None) -> None:
    """Only what was edited, so that what a file brought in stands in the way of no other edit."""
    if before is None or lines_of(event.summary) != lines_of(before.summary):
        problem = unsafe_link_problem(call, event.summary)
        if problem:
            raise _invalid("summary", problem)
    if event.slug and (before is None or event.slug != before.slug):
        problem = slugs.problem(call.db, event.slug, (before or event).id)
        if problem:
            raise _invalid("slug", call.say(problem))


def _time(form: EventForm, name: str, before: Event | None) -> date | None:
    given: datetime | None = getattr(form, name)
    kept: datetime | None = getattr(before, name, None)
    if given is None:
        return None
    same_clock = before and (before.timezone, before.all_day) == (form.timezone, form.all_day)
    # The control shows neither seconds nor an offset, so an untouched one keeps the stored moment.
    if kept and same_clock and kept.replace(second=0, tzinfo=None) == given:
        return kept
    return given.date() if form.all_day and name in ("starts_at", "ends_at") else given


def _invalid(field: str, message: str) -> Refusal:
    return Refusal("INVALID_INPUT", "INVALID_FIELD", message, data={"field": field})
