"""An event as its organiser describes it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Price = Literal["free", "paid"]
Level = Literal["beginner", "intermediate", "advanced"]
Status = Literal["draft", "published", "cancelled"]
State = Literal["open", "full", "closed", "cancelled"]

# IDs appear in URLs and tool results, so they are short and need no escaping.
ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"
MAX_TITLE = 200
MAX_SUMMARY = 20_000
MAX_VENUE = 300
MAX_LOCATION = 80
MAX_FEE = 60
MAX_CAPACITY = 1_000_000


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
    topics: tuple[str, ...] = ()  # see topics.read_topics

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
        return "full" if self.seats_left == 0 else "open"
