"""The field that each column's name stands for."""

import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from handrail_sites.text import fold

_NAMES = {
    "id": "id, event id, 編號, 活動編號",
    "title": "title, name, event, event name, event title, subject, 活動名稱, 標題, 名稱, 活動",
    "starts_at": "starts at, start, starts, begins, date time, when, 開始時間, 開始, 日期時間",
    "date": "date, start date, event date, 日期, 開始日期, 活動日期",
    "time": "time, start time, 時間, 活動時間",
    "ends_at": "ends at, end, ends, 結束時間, 結束",
    "end_date": "end date, 結束日期",
    "end_time": "end time",
    "duration": "duration, duration minutes, duration min, duration hours, 時長, 時數, 活動長度",
    "timezone": "timezone, tz, 時區",
    "summary": "summary, description, details, 簡介, 說明, 活動簡介, 活動說明",
    "location": "location",
    "city": "city, 城市, 地區, 縣市",
    "venue": "venue, place, 地點, 場地, 活動地點",
    "address": "address, 地址",
    "price": "price, cost, 票價, 價格",
    "fee": "fee, 費用, 報名費",
    "level": "level, 程度, 難度",
    "topics": "topics, topic, tags, tag, categories, 主題, 標籤",
    "capacity": "capacity, seats, max attendees, 名額, 人數上限",
    "deadline": "deadline, registration deadline, 報名截止, 報名截止日, 報名截止日期, 報名截止時間",
    "opens_at": "opens at",
    "summary_format": "summary format",
    "attendee_info": "attendee info",
    "all_day": "all day, all day event, 全天",
    "status": "status, 狀態",
    "private": "private, is private, confidential, 私人, 不公開, 私密, privat, privé",
    "visibility": "visibility, sensitivity, privacy, 敏感度, vertraulichkeit",
}
# These serve only where no other column names their field.
_LOOSER_NAMES = {
    "title": "主旨, 課程名稱, 講座名稱, 講題, 節目名稱, 展覽名稱, 課程, 件名, イベント名, session, "
    "session title, session name, talk title, course, course name, course title, activity, "
    "activity name, workshop, conference, titel, betreff, veranstaltung, titre, objet, nom, "
    "título, asunto, nombre, evento, titolo",
    "starts_at": "date and time, start date time, start date and time, start at, starting, "
    "begin, dtstart, start local, from, 日期與時間, 日期及時間, 日期和時間, 起始時間, "
    "開始日期時間, 日時, beginn, début, inicio",
    "date": "dates, day, date start, begin date, from date, date from, 起始日期, 開始日, 期間, "
    "展期, 起訖日期, 上課日期, datum, beginnt am, date de début, fecha, fecha de inicio",
    "time": "times, time start, begin time, time string, time slot, 時段, 上課時間, 起訖時間, "
    "uhrzeit, zeit, beginnt um, heure, heure de début, hora",
    "ends_at": "end date time, end date and time, end at, finish, dtend, end local, to, until, "
    "結束日期時間, ende, fin",
    "end_date": "date end, to date, date to, 結束日, endet am, date de fin",
    "end_time": "time end, finish time, endet um, heure de fin",
    "summary": "desc, about, abstract, 描述, 內容, 介紹, 課程簡介, beschreibung, descripción",
    "location": "where, location name, 位置, ort, lieu, lugar, ubicación",
    "city": "location city, venue city, town, stadt, ville, ciudad",
    "venue": "venue name, place name, room, 上課地點, 場所, 會場, 教室, 場地名稱",
    "address": "venue address, location address, street address, adresse",
    "price": "ticket price, admission, entry fee, 售價, 門票, 收費, preis, eintritt, prix, precio",
    "topics": "category, keywords, 類別, 分類, 關鍵字, kategorien",
    "capacity": "max participants, max capacity, spots, attendee limit, 人數限制, 招生人數, plätze",
    "deadline": "register by, rsvp by, registration closes, 截止日期, anmeldeschluss",
    "public": "public, is public, published, is published, visible, 公開, 是否公開",
    "draft": "draft, is draft, hidden, 草稿",
    "cancelled": "cancelled, canceled, is cancelled, is canceled, 已取消, 是否取消",
    "paid": "paid, is paid, 是否收費",
    "free": "free, is free, is accessible for free, 免費, 是否免費",
    "all_day": "is all day, 全天事件, 全天活動, 全日, ganztägiges ereignis",
}
# These never refuse a file: see `optional`. A bare "Contact" is not among them, since in a planning
# sheet it is someone's private number.
_OPTIONAL_NAMES = {
    "opens_at": "registration opens, registration opens at, 開放報名時間, 報名開始, 報名開始時間, "
    "報名開始日期",
    "attendee_info": "for attendees only, 僅限參加者",
    "slug": "slug, short address, 短網址",
    "map_url": "map url, map link, 地圖連結",
    "host": "host, hosted by, 主辦, 主辦人, 主辦單位",
    "contact": "public contact, 公開聯絡方式",
    "per_person": "per person, limit per person, seats per person, 每人上限, 每人限額",
    "confirm_address": "confirm address",
}
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_SCRIPTS = re.compile(r"[a-z]+|[^a-z]+")
_OF_THE_EVENT = re.compile(r"^(?:event|活动)")
# A looser name yields to these too: "Day" beside "Start" holds weekdays.
_RIVALS = {
    "starts_at": ("date",),
    "date": ("starts_at",),
    "time": ("starts_at",),
    "ends_at": ("end_date", "end_time"),
    "end_date": ("ends_at",),
    "end_time": ("ends_at",),
    "price": ("fee",),
    "fee": ("price",),
    "paid": ("price", "fee"),
    "free": ("price", "fee"),
}


def fields_named(names: Sequence[str]) -> list[str | None]:
    """Case, spacing and punctuation don't matter, nor a remark, as in "Fee (NT$)"."""
    fields = [_field(name, loosely=False) for name in names]
    surely = set(fields)
    for position, name in enumerate(names):
        field = None if fields[position] else _field(name, loosely=True)
        if field and field not in fields and surely.isdisjoint(_RIVALS.get(field, ())):
            fields[position] = field
    # As in iCalendar, a summary beside a description is the title.
    keys = [_key(name) if field else "" for name, field in zip(names, fields, strict=True)]
    if "title" not in fields and {"summary", "description"} <= set(keys):
        fields[keys.index("summary")] = "title"
    return fields


def with_optional(
    names: Sequence[str], given_up: Collection[str]
) -> tuple[list[str | None], list[int]]:
    """The field of each name, and the positions of those among them that are optional."""
    fields = fields_named(names)
    barred, optional = {*fields, *given_up, None}, []
    for position, name in enumerate(names):
        if fields[position] is None and optional_field(name) not in barred:
            fields[position] = optional_field(name)
            optional.append(position)
    return fields, optional


def optional_field(name: str) -> str | None:
    if not 0 < len(name) <= 80:
        return None
    return _optional_fields().get(_key(_REMARK.sub("", fold(name))))


def _field(name: str, *, loosely: bool) -> str | None:
    return _short_name_field(name, loosely) if 0 < len(name) <= 80 else None


@lru_cache(maxsize=1024)
def _short_name_field(name: str, loosely: bool) -> str | None:
    known = _fields(loosely)
    bare = _key(_REMARK.sub("", fold(name)))
    for key in (_key(name), bare, _OF_THE_EVENT.sub("", bare) if loosely else bare):
        if key in known:
            return known[key]
    # "活動名稱 Title" names its field in both languages.
    fields = [known.get(part) for part in _SCRIPTS.findall(bare)]
    return fields[0] if len(fields) == 2 and all(fields) else None


def _key(name: str) -> str:
    return _NOT_A_LETTER.sub("", fold(name))


@cache
def _fields(loosely: bool) -> dict[str, str]:
    listed = [*_NAMES.items(), *(_LOOSER_NAMES.items() if loosely else ())]
    return {_key(name): field for field, names in listed for name in names.split(",")}


@cache
def _optional_fields() -> dict[str, str]:
    listed = _OPTIONAL_NAMES.items()
    return {_key(name): field for field, names in listed for name in names.split(",")}
