"""What every reader gives back, whatever the format."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal

DayOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True, slots=True)
class Row:
    """What a file states about one event.

    `stated` is keyed by the fields of `Event`. A time in it is a `date` for a bare day, and a
    naive `datetime` where the file gives no offset: its zone may be that of an existing event.
    """

    number: int
    stated: dict[str, Any]
    default_zone: str
    columns: Mapping[str, str]  # the file's name for each field
    only_if_known: bool = False  # an occurrence struck from a series makes no new event

    @property
    def is_whole(self) -> bool:
        """Whether it could make a new event. A row with an ID may state only what it changes."""
        return "title" in self.stated and "starts_at" in self.stated


def derived_id(*parts: object) -> str:
    return "evt-" + sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]
