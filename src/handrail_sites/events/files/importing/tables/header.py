"""The row that names a table's columns, and the field that each name stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from handrail_sites.events.files.importing.problems import N_, refusal
from handrail_sites.text import fold

Line = tuple[int, Sequence[str]]  # a row's number and its cells

_NAMES = {
    "id": "id, event id, 編號, 活動編號",
    "title": "title, name, event, event name, event title, subject, 活動名稱, 標題, 名稱, 活動",
    "starts_at": "starts at, start, starts, begins, date time, when, 開始時間, 開始, 日期時間",
    "date": "date, start date, event date, 日期, 開始日期, 活動日期",
    "time": "time, start time, 時間, 活動時間",
    "ends_at": "ends at, end, ends, 結束時間, 結束",
    "end_date": "end date, 結束日期",
    "end_time": "end time",
    "timezone": "timezone, tz, 時區",
    "summary": "summary, description, details, 簡介, 說明, 活動簡介, 活動說明",
    "location": "location, city, 城市, 地區, 縣市",
    "venue": "venue, place, address, 地點, 場地, 地址, 活動地點",
    "price": "price, cost, 票價, 價格",
    "fee": "fee, 費用, 報名費",
    "level": "level, 程度, 難度",
    "topics": "topics, topic, tags, tag, categories, 主題, 標籤",
    "capacity": "capacity, seats, max attendees, 名額, 人數上限",
    "deadline": "deadline, registration deadline, 報名截止, 報名截止日, 報名截止日期, 報名截止時間",
    "all_day": "all day, all day event, 全天",
    "status": "status, 狀態",
}
START_FIELDS = ("starts_at", "date", "time")
END_FIELDS = ("ends_at", "end_date", "end_time")

_HEADER_WITHIN = 50
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_SCRIPTS = re.compile(r"[a-z]+|[^a-z]+")


def _key(name: str) -> str:
    return _NOT_A_LETTER.sub("", fold(name))


@cache
def _fields() -> dict[str, str]:
    return {_key(name): field for field, names in _NAMES.items() for name in names.split(",")}


def field_named(name: str) -> str | None:
    """Case, spacing and punctuation don't matter, nor a remark, as in "Fee (NT$)"."""
    return _field_named(name) if 0 < len(name) <= 80 else None


@lru_cache(maxsize=512)
def _field_named(name: str) -> str | None:
    if _key(name) in _fields():
        return _fields()[_key(name)]
    # "活動名稱 Title" names its field in both languages.
    bare = _key(_REMARK.sub("", fold(name)))
    fields = [_fields().get(part) for part in _SCRIPTS.findall(bare)]
    return fields[0] if 1 <= len(fields) <= 2 and all(fields) else None


@dataclass(frozen=True)
class Header:
    number: int
    names: Sequence[str]
    positions: dict[str, list[int]]

    @property
    def missing(self) -> str | None:
        """The column without which no row could be imported."""
        if "id" in self.positions and len(self.positions) > 1:
            return None
        if "title" not in self.positions:
            return "title"
        return None if self.positions.keys() & START_FIELDS else "starts_at"

    @property
    def merit(self) -> tuple[bool, int]:
        return self.missing is None, len(self.positions)


def best_header(lines: Iterable[Line]) -> Header:
    """Of the first rows, the one that names most fields: a title may stand above it."""
    best = Header(0, (), {})
    for number, cells in islice(lines, _HEADER_WITHIN):
        positions = defaultdict(list)
        for position, field in enumerate(map(field_named, cells)):
            if field:
                positions[field].append(position)
        header = Header(number, cells, dict(positions))
        if header.merit > best.merit or not best.names:
            best = header
    return best


def no_header(header: Header) -> Exception:
    return refusal(
        N_('No column is named "title" (or name, event, 活動名稱, 標題). Found: %(found)s')
        if header.missing == "title"
        else N_('No column is named "starts_at" (or start, date, 開始時間). Found: %(found)s'),
        row=header.number or None,
        found=", ".join(name.strip() for name in header.names[:40] if name.strip()),
    )
