"""Which field a column's name stands for."""

import re
from functools import cache, lru_cache

from handrail_sites.text import fold

NAMES = {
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

_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_SCRIPTS = re.compile(r"[a-z]+|[^a-z]+")


def _key(name: str) -> str:
    return _NOT_A_LETTER.sub("", fold(name))


@cache
def _fields() -> dict[str, str]:
    return {_key(name): field for field, names in NAMES.items() for name in names.split(",")}


def field_named(name: str) -> str | None:
    """Case, spacing and punctuation don't matter, nor a remark, as in "Fee (NT$)"."""
    return _field_named(name) if 0 < len(name) <= 80 else None


@lru_cache(maxsize=512)
def _field_named(name: str) -> str | None:
    if field := _fields().get(_key(name)):
        return field
    # "活動名稱 Title" names its field in both languages.
    parts = _SCRIPTS.findall(_key(_REMARK.sub("", fold(name))))
    fields = [_fields().get(part) for part in parts]
    return fields[0] if 1 <= len(fields) <= 2 and all(fields) else None
