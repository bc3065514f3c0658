"""What only the demo has: its sample events, and the three journeys that its console plays."""

import tomllib
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from handrail.ledgers.sqlalchemy import lock
from handrail_sites.events import event_store
from handrail_sites.events.event import Event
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
    if event_store.get_many(db, samples):
        return
    taken = {id: sample.pop("taken", 0) for id, sample in samples.items()}
    event_store.put(db, [_sample_event(id, sample, now) for id, sample in samples.items()])
    for event_id, count in taken.items():
        for number in range(1, count + 1):
            registration = Registration(
                id=registrations.new_id(),
                event_id=event_id,
                person=registrations.SAMPLE_PERSON,
                attendee_name=f"Sample attendee {number}",
                email=f"sample{number}@example.com",
                language="en",
                created_at=now.timestamp(),
                made_by=None,
            )
            registrations.add(db, registration)


def _sample_event(id: str, sample: dict[str, Any], now: datetime) -> Event:
    day = now.astimezone(ZoneInfo(_ZONE)).date() + timedelta(days=sample.pop("in_days"))
    start = datetime.combine(day, sample.pop("at"), ZoneInfo(_ZONE))
    end = start + timedelta(hours=sample.pop("hours", 2))
    sample["topics"] = tuple(sample["topics"])
    sample["price"] = "paid" if "fee" in sample else "free"
    return Event(id, starts_at=start, ends_at=end, timezone=_ZONE, **sample)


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
