"""The demo's events, dated from the day on which it first starts."""

import tomllib
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from handrail.ledgers.sqlalchemy import lock
from handrail_sites.events.event import Event
from handrail_sites.events.store import events, registrations
from handrail_sites.events.store.registrations import SAMPLE_PERSON, Registration

_ZONE = "Asia/Taipei"


def add_samples(db: Connection, now: datetime) -> None:
    """Does nothing if they were added before."""
    lock(db, "samples")
    samples = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    if events.get_many(db, samples):
        return
    taken = {id: sample.pop("taken", 0) for id, sample in samples.items()}
    events.put(db, [_event(id, sample, now) for id, sample in samples.items()])
    for event_id, count in taken.items():
        for number in range(1, count + 1):
            name, email = f"Sample attendee {number}", f"sample{number}@example.com"
            id, at = registrations.new_id(), now.timestamp()
            registrations.add(
                db, Registration(id, event_id, SAMPLE_PERSON, name, email, "en", at, None)
            )


def _event(id: str, sample: dict[str, Any], now: datetime) -> Event:
    day = now.astimezone(ZoneInfo(_ZONE)).date() + timedelta(days=sample.pop("in_days"))
    start = datetime.combine(day, sample.pop("at"), ZoneInfo(_ZONE))
    end = start + timedelta(hours=sample.pop("hours", 2))
    sample["topics"] = tuple(sample["topics"])
    price = "paid" if "fee" in sample else "free"
    return Event(id, starts_at=start, ends_at=end, timezone=_ZONE, price=price, **sample)  # type: ignore[arg-type]
