"""What only the demo has: its sample events, and the three journeys that its console plays."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from handrail.ledgers.sqlalchemy import lock
from handrail_sites.events import branding, event_store, pictures, slugs
from handrail_sites.events.event import Event
from handrail_sites.events.questions import EventQuestion
from handrail_sites.events.registering import registrations
from handrail_sites.events.registering.registrations import Registration
from handrail_sites.events.site import FOLDER, EventsCall

Step = dict[str, Any]

_ZONE = "Asia/Taipei"
_EVENT = {"event_id": "$event"}


def add_samples(db: Connection, now: datetime) -> None:
    """They are dated from the day of the first start, and a later start adds nothing."""
    lock(db, "samples")
    samples = tomllib.loads((FOLDER / "samples.toml").read_text("utf-8"))
    site = samples.pop("site")
    if event_store.get_many(db, samples):
        return
    if not any(branding.stored(db)):
        branding.store(db, **site)
    taken = {id: sample.pop("taken", 0) for id, sample in samples.items()}
    events = [_sample_event(db, id, sample, now) for id, sample in samples.items()]
    # The demo may be started on a database whose own events have these slugs.
    events = [
        replace(each, slug=None) if each.slug and slugs.problem(db, each.slug, each.id) else each
        for each in events
    ]
    event_store.put(db, events)
    slugs.keep(db, events)
    for event_id, count in taken.items():
        for attendee in _sample_attendees(event_id, count, now):
            registrations.add(db, attendee)


def _sample_event(db: Connection, id: str, sample: dict[str, Any], now: datetime) -> Event:
    today = now.astimezone(ZoneInfo(_ZONE)).date()

    def moment(in_days: int, at: time) -> datetime:
        return datetime.combine(today + timedelta(days=in_days), at, ZoneInfo(_ZONE))

    start = moment(sample.pop("in_days"), sample.pop("at"))
    end = start + timedelta(hours=sample.pop("hours", 2))
    if "opens_in_days" in sample:
        sample["opens_at"] = moment(sample.pop("opens_in_days"), time(12))
    if "cover" in sample:
        sample["cover"] = _sample_cover(db, id, *sample["cover"])
    sample["topics"] = tuple(sample["topics"])
    sample["price"] = "paid" if "fee" in sample else "free"
    sample["questions"] = tuple(
        EventQuestion(**each | {"options": tuple(each.get("options", ()))})
        for each in sample.get("questions", ())
    )
    return Event(id, starts_at=start, ends_at=end, timezone=_ZONE, **sample)


def _sample_cover(db: Connection, event_id: str, motif: str, palette: str) -> str:
    from handrail_sites.events.demo import covers  # brings Pillow, which only a first start needs

    return pictures.add(db, covers.draw(motif, palette, seed=event_id), "cover")


def _sample_attendees(event_id: str, count: int, now: datetime) -> Iterator[Registration]:
    """They came over the last twelve days: most of them at first, as people do."""
    for number in range(1, count + 1):
        days_ago = 12 * (1 - (number / count) ** 2)
        yield Registration(
            id=registrations.new_id(),
            event_id=event_id,
            person=registrations.SAMPLE_PERSON,
            attendee_name=f"Sample attendee {number}",
            email=f"sample{number}@example.com",
            language="en",
            created_at=(now - timedelta(days=days_ago)).timestamp(),
            made_by=None,
        )


def journeys(call: EventsCall) -> list[dict[str, Any]]:
    decide = {"say": call.say("Your turn: only you can confirm.")}
    search, show, save = _find_and_save(call)
    save_again = save | {"say": call.say("Save it again: nothing changes.")}
    return [
        {
            "title": call.say("Find a free beginner event in Taipei, save it and sign me up"),
            "steps": [search, show, save, _register(call), decide],
        },
        {"title": call.say("Cancel my seat"), "steps": [_cancel(call), decide]},
        {"title": call.say("Save an event twice"), "steps": [search, show, save, save_again]},
    ]


def _find_and_save(call: EventsCall) -> list[Step]:
    return [
        {
            "say": call.say("Search for free beginner events in Taipei."),
            "tool": "search_events",
            "input": {"location": "taipei", "price": "free", "level": "beginner"},
            "keep": {"$event": "events.0.id"},
            "page": "/events",
            "otherwise": call.say("No such event is planned."),
        },
        {
            "say": call.say("Show the first one."),
            "tool": "get_event_details",
            "input": _EVENT,
            "page": "/events",
        },
        {
            "say": call.say("Save it."),
            "tool": "save_event",
            "input": _EVENT,
            "page": "/events/$event",
        },
    ]


def _register(call: EventsCall) -> Step:
    # An address registers once for an event, so each visitor gets their own.
    tag = call.sign("demo attendee", call.person)[-6:]
    attendee = {"attendeeName": call.say("Demo attendee"), "email": f"demo-{tag}@example.com"}
    return {
        "say": call.say("Fill in its form. No seat is taken yet."),
        "tool": "prepare_event_registration",
        "input": _EVENT | attendee if call.settings.catalog == "journey" else attendee,
        "page": "/events/$event/register",
        "otherwise": call.say("You have a seat already, or none is left. Try cancelling yours."),
    }


def _cancel(call: EventsCall) -> Step:
    return {
        "say": call.say("Prepare the cancellation."),
        "tool": "prepare_registration_cancellation",
        "page": "/registrations",
        "otherwise": call.say(
            "With no seat, play the first journey. With several, choose one on the page."
        ),
    }
