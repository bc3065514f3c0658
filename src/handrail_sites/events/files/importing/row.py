"""What every reader gives back, whatever the format."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from handrail_sites.events.event import SummaryFormat

DayOrder = Literal["dmy", "mdy"]

# Longer numbers, such as 20310405, are no position in a sheet.
_ROW_NUMBER = re.compile(
    r"(?:[#'(第]|n[or°]\.?)? ?(?:0*\d{1,6}|\d{1,3},\d{3}|[一二三四五六七八九十]{1,3})"
    r"(?:[.,]0+)? ?[.)、場號]?",
    re.IGNORECASE,
)
_FORMATTED_NUMBER = re.compile(r"#?0*([0-9]{1,6})(?:\.0+)?")


class EarlierSeries(NamedTuple):
    uid: str
    until: datetime | None  # where its rule ends, if known; naive on its own clocks
    sign: Literal["uid", "title", "habit"]  # what both share; a habit is an hour or a place


class Split(NamedTuple):
    """A calendar's series that may carry on where others were cut off."""

    uid: str
    begins: date
    earlier: tuple[EarlierSeries, ...]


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
    written_id: str = ""  # the cell, where the ID may have been derived from it
    split: Split | None = None
    assumed_format: SummaryFormat = "plain"  # of a new description, where none is stated
    optional: frozenset[str] = frozenset()  # fields to do without, rather than refuse the file

    @property
    def is_numbered(self) -> bool:
        """Whether its ID is a bare row number, which any other sheet may use too."""
        return _ROW_NUMBER.fullmatch(self._plain_id) is not None

    @property
    def other_spellings(self) -> list[str]:
        """The IDs that its number would be, had a spreadsheet formatted it otherwise."""
        found = _FORMATTED_NUMBER.fullmatch(self._plain_id)
        if found is None:
            return []
        number = found[1]
        padded = (number.zfill(width) for width in range(1, 5))
        spellings = {*padded, f"{number}.0", derived_id(f"#{number}")}
        return sorted(spellings - {self.stated["id"]})

    @property
    def _plain_id(self) -> str:
        return unicodedata.normalize("NFKC", self.written_id or self.stated.get("id", "")).strip()

    @property
    def is_whole(self) -> bool:
        """Whether it could make a new event. A row with an ID may state only what it changes."""
        return "title" in self.stated and "starts_at" in self.stated


def derived_id(*parts: object) -> str:
    return "evt-" + sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]
