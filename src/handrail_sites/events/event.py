"""An event as its organiser describes it."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from handrail_sites.events.questions import EventQuestion
from handrail_sites.text import fold

Price = Literal["free", "paid"]
Level = Literal["beginner", "intermediate", "advanced"]
Status = Literal["draft", "published", "cancelled"]
State = Literal["upcoming", "open", "full", "closed", "cancelled"]
SummaryFormat = Literal["plain", "markdown"]

# IDs appear in URLs and tool results, so they are short and need no escaping.
ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"
MAX_TITLE = 200
MAX_SUMMARY = 20_000
MAX_VENUE = 300
MAX_LOCATION = 80
MAX_FEE = 60
MAX_CAPACITY = 1_000_000
MAX_TOPICS = 30
MAX_TOPIC = 100
MAX_ATTENDEE_INFO = 2000
MAX_HOST = 120
MAX_CONTACT = 254
MAX_URL = 2000

PER_PERSON = 10  # seats, for a new event

# A hash begins a tag only after a space, so C# keeps its own.
_BETWEEN_TOPICS = re.compile(r"[,，、;；|\n]|(?<![^\s,，、;；|])[#＃]")


@dataclass(frozen=True, slots=True)
class Event:
    """Every time is in whole seconds and carries the zone that `timezone` names."""

    id: str
    title: str
    starts_at: datetime
    ends_at: datetime
    timezone: str
    summary: str = ""
    location: str | None = None  # see vocabulary.location_key
    venue: str = ""
    price: Price = "free"
    fee: str = ""  # as the organiser wrote it, such as "NT$1,200"
    level: Level | None = None
    capacity: int | None = None  # None is no limit
    deadline: datetime | None = None  # None is the start
    all_day: bool = False
    status: Status = "published"
    seats_taken: int = 0  # active registrations and open waiting-list offers
    topics: tuple[str, ...] = ()  # see read_topics
    summary_format: SummaryFormat = "plain"
    slug: str | None = None
    cover: str | None = None  # a picture's ID
    map_url: str = ""
    host: str = ""
    contact: str = ""
    attendee_info: str = field(default="", repr=False)  # shown only by Booking.attendee_info
    opens_at: datetime | None = None  # None is as soon as it is published
    questions: tuple[EventQuestion, ...] = ()
    per_person: int | None = None  # None is no limit
    confirm_address: bool = False
    # The store keeps these two, by which a calendar tells the newer of two entries.
    revision: int = field(default=0, compare=False)
    modified_at: datetime | None = field(default=None, compare=False)

    @property
    def path(self) -> str:
        return f"/events/{self.slug or self.id}"

    @property
    def closes_at(self) -> datetime:
        return self.deadline or self.starts_at

    @property
    def seats_left(self) -> int | None:
        return None if self.capacity is None else self.capacity - self.seats_taken

    def state(self, now: datetime) -> State:
        if self.status == "cancelled":
            return "cancelled"
        if now > self.closes_at or now >= self.ends_at:
            return "closed"
        if self.opens_at and now < self.opens_at:
            return "upcoming"
        return "full" if self.seats_left == 0 else "open"


def read_topics(text: str) -> tuple[str, ...]:
    """In the order given, and each once. None holds a comma, so `write_topics` loses nothing."""
    topics: dict[str, str] = {}
    for part in _BETWEEN_TOPICS.split(text):
        topic = " ".join(part.split()).lstrip("#＃ ")
        if topic:
            topics.setdefault(fold(topic), topic)
    return tuple(topics.values())


def write_topics(topics: tuple[str, ...]) -> str:
    return ", ".join(topics)


def too_many_topics(topics: tuple[str, ...]) -> bool:
    return len(topics) > MAX_TOPICS or any(len(topic) > MAX_TOPIC for topic in topics)
