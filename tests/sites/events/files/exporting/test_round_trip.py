import json
import subprocess
import sys
import unicodedata
from dataclasses import asdict, replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handrail_sites.events.event import ID_PATTERN, MAX_CAPACITY, PER_PERSON, Event
from handrail_sites.events.files.exporting import Publisher, as_calendar, as_csv, as_json
from handrail_sites.events.questions import EventQuestion
from support.event_files import NOW, events_of
from support.tiers import sized

ZONES = ["Asia/Taipei", "Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe", "UTC"]
BERLIN_CLOCKS_GO_BACK = int(datetime.fromisoformat("2031-10-26T01:00Z").timestamp())
AWKWARD = [
    "=1+1",
    "'=1",
    "'",
    "-",
    "@a",
    '"',
    ",",
    ";",
    "\\",
    "\\n",
    "\\N",
    "%2C",
    "台",
    "👩‍🔬",
    " ",
]


def texts(*extra, min_size=0):
    """Text as an import leaves it: composed, trimmed and without control characters."""
    pieces = st.sampled_from([*AWKWARD, *extra]) | st.characters(categories="LMNPS")
    joined = st.lists(pieces, min_size=min_size, max_size=8).map("".join)
    tidy = joined.map(lambda text: unicodedata.normalize("NFC", text).strip())
    return tidy.filter(lambda text: len(text) >= min_size)


@st.composite
def events(draw):
    zone = ZoneInfo(draw(st.sampled_from(ZONES)))
    near_a_change = st.integers(BERLIN_CLOCKS_GO_BACK - 7200, BERLIN_CLOCKS_GO_BACK + 7200)
    start = draw(st.integers(10**8, 7 * 10**9) | near_a_change)
    deadline = draw(st.none() | st.just(start) | st.integers(start - 10**7, start))
    return Event(
        id=draw(st.from_regex(ID_PATTERN, fullmatch=True)),
        title=draw(texts(min_size=1)),
        starts_at=datetime.fromtimestamp(start, zone),
        ends_at=datetime.fromtimestamp(start + draw(st.integers(1, 10**6)), zone),
        timezone=zone.key,
        summary=draw(texts("\n", "\t")),
        location=draw(st.sampled_from([None, "taipei", "new-taipei", "online", "são paulo"])),
        venue=draw(texts()),
        price=draw(st.sampled_from(["free", "paid"])),
        fee=draw(texts("NT$1,200", "0", "free")),
        level=draw(st.sampled_from([None, "beginner", "intermediate", "advanced"])),
        capacity=draw(st.none() | st.integers(0, MAX_CAPACITY)),
        deadline=deadline and datetime.fromtimestamp(deadline, zone),
        all_day=draw(st.booleans()),
        status=draw(st.sampled_from(["draft", "published", "cancelled"])),
    )


@st.composite
def announced_events(draw):
    event = draw(events())
    opens = draw(st.none() | st.integers(1, 10**6).map(lambda s: event.closes_at.timestamp() - s))
    options = st.lists(texts(min_size=1), min_size=1, max_size=3, unique=True).map(tuple)
    questions = (
        EventQuestion("diet", draw(texts(min_size=1)), "choices", draw(options), True),
        EventQuestion("photos", draw(texts(min_size=1)), "consent"),
    )
    return replace(
        event,
        summary_format=draw(st.sampled_from(["plain", "markdown"])),
        slug=draw(st.none() | st.uuids().map(str)),
        map_url=draw(st.sampled_from(["", "https://example.org/map?q=25.0,121.5"])),
        host=draw(texts()),
        contact=draw(texts()),
        attendee_info=draw(texts("\n", "<br>")),
        opens_at=opens and datetime.fromtimestamp(opens, event.starts_at.tzinfo),
        per_person=draw(st.none() | st.integers(1, MAX_CAPACITY)),
        confirm_address=draw(st.booleans()),
        questions=questions[: draw(st.integers(0, 2))],
    )


def exactly(found):
    """With offsets, which the equality of two times ignores."""
    return [{name: repr(value) for name, value in asdict(event).items()} for event in found]


schedules = st.lists(announced_events(), max_size=3, unique_by=lambda event: event.id)


@pytest.mark.parametrize("write", [as_csv, lambda found: as_json(found, NOW)], ids=["csv", "json"])
@settings(max_examples=sized(25, full=80))
@given(schedules)
def test_export_followed_by_import_gives_the_same_events(write, schedule):
    if write is as_csv:
        schedule = [replace(event, questions=()) for event in schedule]
    assert exactly(events_of(write(schedule), timezone="Pacific/Apia")) == exactly(schedule)


@settings(max_examples=sized(25, full=60))
@given(events())
def test_calendar_gives_back_all_that_a_calendar_holds(event):
    held = replace(event, all_day=False, price="free", fee="", level=None)
    held = replace(held, capacity=None, deadline=None, per_person=PER_PERSON)
    written = as_calendar([held], Publisher("", "events@example.org"), NOW)
    assert exactly(events_of(written)) == exactly([held])


def test_json_is_the_details_of_each_event_with_its_capacity():
    (event,) = events_of("id,title,start,city,seats\ntalk,Talk,2031-03-08 14:00,台北,8\n")
    (written,) = json.loads(as_json([replace(event, seats_taken=8)], NOW))
    assert (
        written.items()
        >= {
            "id": "talk",
            "title": "Talk",
            "summary": "",
            "startsAt": "2031-03-08T14:00:00+08:00",
            "endsAt": "2031-03-08T16:00:00+08:00",
            "location": "taipei",
            "venue": "",
            "price": "free",
            "level": None,
            "capacity": 8,
            "remainingCapacity": 0,
            "registrationDeadline": "2031-03-08T14:00:00+08:00",
            "state": "full",
            "url": "/events/talk",
            "registrationUrl": "/events/talk/register",
        }.items()
    )


def test_file_libraries_are_loaded_only_when_a_file_needs_them():
    code = (
        "import sys, handrail_sites.events.files.importing, handrail_sites.events.files.exporting;"
        "print(*{'icalendar', 'python_calamine', 'dateutil'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
