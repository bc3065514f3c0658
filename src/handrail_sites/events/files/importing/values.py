"""Numbers and choices as people write them."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

from handrail_sites.events import event, vocabulary
from handrail_sites.events.files.importing.problems import N_, Unreadable
from handrail_sites.events.files.importing.row import derived_id
from handrail_sites.events.files.importing.text import clean_text, folded, without_exponent
from handrail_sites.events.files.importing.zones import zone_name
from handrail_sites.text import fold

KEPT_PRIVATE = N_("Private entries become drafts, which visitors cannot see. Rows: %(rows)s")

_ID = re.compile(event.ID_PATTERN)
_COUNT = re.compile(
    r"(?:(?:max(?:imum)?\.?|up to|limited to|limit|限额?|上限|最多):? ?)?"
    r"(?:(?P<plain>\d{1,12})(?:[.,]00?)?"
    r"|(?P<grouped>[1-9]\d{0,2}(?P<mark>[ ,.'’])\d{3}(?:(?P=mark)\d{3})*)(?:(?!(?P=mark))[.,]00?)?)"
    r" ?(?:人|名|位|席|seats?|people|persons?|places|pax|spots|participants|attendees)?"
    r"(?: max\.?|为限)?"
)

_YES_OR_NO = {
    True: "true, yes, y, 1, x, ✓, wahr, ja, ein, vrai, oui, 是",
    False: "false, no, n, 0, falsch, nein, aus, faux, non, 否",
}
_PRIVATE = (
    "private, confidential, personal, unlisted, hidden, internal, members, privat, vertraulich, "
    "私人, 機密, 個人, 不公開"
)
_PUBLIC = "public, normal, default, open, visible, 公開, 一般, 普通"
_WORDS: dict[str, dict[Any, str]] = {
    "capacity": {
        None: "unlimited, no limit, no limits, no cap, no max, none, open, ∞, unbegrenzt, "
        "illimité, 不限, 無上限, 無限制, 無限, 不限制, 不限人數, 人數不限, 不限名額, 名額不限, 無"
    },
    "summary_format": {"plain": "plain, plain text, text, 純文字", "markdown": "markdown, md"},
    "level": {None: "any, all, all levels, none, 不限, 無"},
    "all_day": _YES_OR_NO,
    "private": {
        True: _YES_OR_NO[True] + ", " + _PRIVATE,
        False: _YES_OR_NO[False] + ", " + _PUBLIC,
    },
    "visibility": {True: _PRIVATE, False: _PUBLIC},
    "status": {
        "draft": "draft, unpublished, private, 草稿, 未發布",
        "published": "published, 已發布, 已發佈",
        "cancelled": "cancelled, canceled, eventcancelled, 已取消, 取消",
        # An organiser's own notes on progress neither publish nor cancel.
        "": "open, full, closed, confirmed, active, scheduled, upcoming, sold out, past, "
        "tentative, eventscheduled, eventrescheduled, eventmovedonline, "
        "completed, ended, finished, 報名中, 開放報名, 額滿, 已額滿, 已截止, 已結束",
    },
}


def read(field: str, text: str) -> dict[str, Any]:
    """What one cell states: its field and value, or nothing."""
    value = _READERS[field](text)
    return {} if value == "" else {field: value}


def yes_or_no(text: str) -> bool | None:
    return _meanings("all_day").get(folded(text[:80]))


@cache
def _meanings(field: str) -> dict[str, Any]:
    known = vocabulary.LEVELS if field == "level" else {}
    listed = [(key, (*names[:2], *names.others)) for key, names in known.items()]
    listed += [(key, tuple(names.split(", "))) for key, names in _WORDS[field].items()]
    return {fold(word): key for key, names in listed for word in names}


def _choice(field: str, template: str, text: str) -> Any:
    try:
        return _meanings(field)[folded(text[:80])]
    except KeyError:
        raise Unreadable(template, value=text) from None


def _id(text: str) -> str:
    text = clean_text(text, limit=1000)
    # An ID that could not stand in a URL still identifies its event from one import to the next.
    return text if not text or _ID.fullmatch(text) else derived_id(text)


def _topics(text: str) -> tuple[str, ...]:
    listed = event.read_topics(clean_text(text, limit=event.MAX_SUMMARY, between_lines="\n"))
    if event.too_many_topics(listed):
        raise Unreadable(
            N_("Give at most %(count)s topics of %(length)s characters, with commas between."),
            count=event.MAX_TOPICS,
            length=event.MAX_TOPIC,
        )
    return listed


def _location(text: str) -> str:
    return _location_key(clean_text(text, limit=event.MAX_LOCATION))


@lru_cache(maxsize=1024)
def _location_key(name: str) -> str:
    return name and vocabulary.location_key(name)


@lru_cache(maxsize=1024)
def _seats(text: str, least: int) -> int | None:
    words = folded(text) if len(text) <= 80 else ""
    if words in _meanings("capacity"):
        return None
    count = _COUNT.fullmatch(without_exponent(words))
    seats = int(re.sub(r"\D", "", count["plain"] or count["grouped"])) if count else -1
    if not least <= seats <= event.MAX_CAPACITY:
        raise Unreadable(
            N_(
                '"%(value)s" is not a whole number of seats from %(least)s to %(limit)s, '
                'or "unlimited".'
            ),
            value=text,
            least=least,
            limit=f"{event.MAX_CAPACITY:,}",
        )
    return seats


_READERS: dict[str, Callable[[str], Any]] = {
    "id": _id,
    "title": partial(clean_text, limit=event.MAX_TITLE),
    "summary": partial(clean_text, limit=event.MAX_SUMMARY, between_lines="\n"),
    "venue": partial(clean_text, limit=event.MAX_VENUE, between_lines=", "),
    "location": _location,
    "topics": _topics,
    "timezone": zone_name,
    "capacity": partial(_seats, least=0),
    "per_person": partial(_seats, least=1),
    "slug": lambda text: clean_text(text, limit=event.MAX_URL).lower(),
    "map_url": partial(clean_text, limit=event.MAX_URL),
    "host": partial(clean_text, limit=event.MAX_HOST),
    "contact": partial(clean_text, limit=event.MAX_CONTACT),
    "attendee_info": partial(clean_text, limit=event.MAX_ATTENDEE_INFO, between_lines="\n"),
    "summary_format": partial(
        _choice, "summary_format", N_('"%(value)s" is not a kind of text: plain or markdown.')
    ),
    "confirm_address": partial(_choice, "all_day", N_('"%(value)s" is neither yes nor no.')),
    "level": partial(
        _choice, "level", N_('"%(value)s" is not a level: beginner, intermediate or advanced.')
    ),
    "status": partial(
        _choice, "status", N_('"%(value)s" is not a status: draft, published or cancelled.')
    ),
    "all_day": partial(_choice, "all_day", N_('"%(value)s" is neither yes nor no.')),
    "private": partial(_choice, "private", N_('"%(value)s" is neither yes nor no.')),
    "visibility": partial(_choice, "visibility", N_('"%(value)s" is neither public nor private.')),
}
