"""Text, numbers, prices and choices as people write them."""

import re
import unicodedata
from collections.abc import Callable
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import cache, lru_cache, partial
from typing import Any

from handrail_sites.events import event, vocabulary
from handrail_sites.events.files.importing.problems import N_, Unreadable, two_values
from handrail_sites.events.files.importing.row import derived_id
from handrail_sites.events.files.importing.zones import zone_name
from handrail_sites.text import fold

NOT_CALCULATED = "#NOT CALCULATED"
KEPT_PRIVATE = N_("Private entries become drafts, which visitors cannot see. Rows: %(rows)s")

_ID = re.compile(event.ID_PATTERN)
_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|#{3,})")
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\ufeff]")
_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_COUNT = re.compile(
    r"(?:(?P<plain>\d{1,12})(?:[.,]00?)?"
    r"|(?P<grouped>[1-9]\d{0,2}(?P<mark>[ ,.'’])\d{3}(?:(?P=mark)\d{3})*)(?:(?!(?P=mark))[.,]00?)?)"
    r" ?(?:人|名|位|席|seats?|people|persons?|places|pax)?"
)
_EXPONENT = re.compile(r"\d(?:\.\d{1,20})?e[+-]?\d\d?", re.IGNORECASE)
_NEGATIVE = re.compile(r"^\D*[-−]\D{0,3}\d|^\([^()]*\)$")

_WORDS: dict[str, dict[Any, str]] = {
    "capacity": {None: "unlimited, no limit, none, ∞, 不限, 無上限, 無限制, 不限人數, 無"},
    "price": {"free": "free of charge, gratis, gratuit, kostenlos, no charge, 無"},
    "level": {None: "any, all, all levels, none, 不限, 無"},
    "all_day": {True: "true, yes, y, 1, 是", False: "false, no, n, 0, 否"},
    "status": {
        "draft": "draft, 草稿",
        "published": "published, 已發布, 已發佈",
        "cancelled": "cancelled, canceled, 已取消, 取消",
        # An organiser's own notes on progress neither publish nor cancel.
        "": "open, full, closed, confirmed, active, scheduled, 報名中, 額滿, 已額滿, 已截止",
    },
}


def read(field: str, text: str) -> dict[str, Any]:
    """What one cell states: its field and value, or nothing."""
    value = _READERS[field](text)
    return {} if value == "" else {field: value}


def cell_text(value: object) -> str:
    """A typed value of a workbook or of JSON, written so that it can be read only one way."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        text = f"{value:.15g}"
        return text + "0" if re.search(r"\.\d{3}$", text) else text  # 1.234 is no thousand
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min  # noqa: DTZ901
    # Spreadsheets keep times as fractions of a day, which can fall just short of the second.
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime) and value.year in range(1900, 9999):
        return (value + timedelta(seconds=0.5)).isoformat(timespec="seconds")
    return str(value)


def check_is_no_error(text: str) -> None:
    if text == NOT_CALCULATED:
        raise Unreadable(
            N_("The cell holds a formula with no result. Open the workbook and save it again.")
        )
    if text[0] == "#" and _ERROR.fullmatch(text):
        raise Unreadable(N_("The cell holds the spreadsheet error %(value)s."), value=text)


def _text(text: str, *, limit: int, one_line: bool = True) -> str:
    if not text.isprintable():
        if _SURROGATE.search(text):
            raise Unreadable(N_("The text has half of a character, so it is damaged."))
        text = _LINE_BREAK.sub("\n", _UNSEEN.sub("", text)).replace("\xa0", " ")
        if one_line:
            pieces = (piece.strip() for piece in re.split(r"[\n\t]", text))
            text = " ".join(piece for piece in pieces if piece)
    text = text.strip()
    # Composing shortens a text by three quarters at most, and is slow on a huge one.
    text = unicodedata.normalize("NFC", text) if len(text) <= limit * 4 else text
    if len(text) > limit:
        raise Unreadable(
            N_("The text is too long: %(length)s characters, and the limit is %(limit)s."),
            length=f"{len(text):,}",
            limit=f"{limit:,}",
        )
    return text


@cache
def _meanings(field: str) -> dict[str, Any]:
    known = {"price": vocabulary.PRICES, "level": vocabulary.LEVELS}.get(field, {})
    listed = [(key, (*names[:2], *names.others)) for key, names in known.items()]
    listed += [(key, tuple(names.split(", "))) for key, names in _WORDS[field].items()]
    return {fold(word): key for key, names in listed for word in names}


def _choice(field: str, template: str, text: str) -> Any:
    try:
        return _meanings(field)[_folded(text[:80])]
    except KeyError:
        raise Unreadable(template, value=text) from None


@lru_cache(maxsize=1024)
def _folded(text: str) -> str:
    return " ".join(fold(text).split())


def _id(text: str) -> str:
    text = _text(text, limit=1000)
    # An ID that could not stand in a URL still identifies its event from one import to the next.
    return text if not text or _ID.fullmatch(text) else derived_id(text)


def _topics(text: str) -> tuple[str, ...]:
    listed = event.read_topics(_text(text, limit=event.MAX_SUMMARY, one_line=False))
    if event.too_many_topics(listed):
        raise Unreadable(
            N_("Give at most %(count)s topics of %(length)s characters, with commas between."),
            count=event.MAX_TOPICS,
            length=event.MAX_TOPIC,
        )
    return listed


def _location(text: str) -> str:
    return _location_key(_text(text, limit=event.MAX_LOCATION))


@lru_cache(maxsize=1024)
def _location_key(name: str) -> str:
    return name and vocabulary.location_key(name)


@lru_cache(maxsize=1024)
def _capacity(text: str) -> int | None:
    folded = _folded(text) if len(text) <= 80 else ""
    if folded in _meanings("capacity"):
        return None
    count = _COUNT.fullmatch(_without_exponent(folded))
    seats = int(re.sub(r"\D", "", count["plain"] or count["grouped"])) if count else -1
    if not 0 <= seats <= event.MAX_CAPACITY:
        raise Unreadable(
            N_('"%(value)s" is not a whole number of seats from 0 to %(limit)s, or "unlimited".'),
            value=text,
            limit=f"{event.MAX_CAPACITY:,}",
        )
    return seats


def _without_exponent(text: str) -> str:
    if not _EXPONENT.fullmatch(text):
        return text
    return cell_text(float(Decimal(text)))


def read_cost(price: str | None, fee: str | None) -> dict[str, str]:
    """Either cell alone may hold a word or an amount. Beside a price, the fee is any text."""
    field, written = ("price", price) if price else ("fee", fee)
    try:
        cost = _cost(written) if written else {}
        if price and fee is not None:
            field = "fee"
            fee = _text(fee, limit=event.MAX_FEE)
            if fee and cost.get("fee") not in (None, "", fee):
                raise two_values(field, price, fee)
            cost["fee"] = fee or cost.get("fee", "")
    except Unreadable as fault:
        fault.field = field
        raise
    return cost


def _cost(text: str) -> dict[str, str]:
    text = _without_exponent(_text(text, limit=event.MAX_FEE))
    folded = _folded(text)
    price = _meanings("price").get(folded)
    if price == "paid":
        return {"price": "paid"}
    digits = {int(digit) for digit in re.findall(r"\d", folded)}
    if price == "free" or digits == {0}:
        return {"price": "free", "fee": ""}
    # "Free for the first 20" has a number, but that is no amount.
    starts_free = _meanings("price").get(re.split(r"[\W\d]", folded)[0]) == "free"
    if not digits or starts_free or _NEGATIVE.search(folded):
        raise Unreadable(
            N_('"%(value)s" is not a price. Write free, paid, or an amount such as NT$300.'),
            value=text,
        )
    # The fee is shown as written and never added up, so "1.200" need not be settled.
    return {"price": "paid", "fee": text}


_READERS: dict[str, Callable[[str], Any]] = {
    "id": _id,
    "title": partial(_text, limit=event.MAX_TITLE),
    "summary": partial(_text, limit=event.MAX_SUMMARY, one_line=False),
    "venue": partial(_text, limit=event.MAX_VENUE),
    "location": _location,
    "topics": _topics,
    "timezone": zone_name,
    "capacity": _capacity,
    "level": partial(
        _choice, "level", N_('"%(value)s" is not a level: beginner, intermediate or advanced.')
    ),
    "status": partial(
        _choice, "status", N_('"%(value)s" is not a status: draft, published or cancelled.')
    ),
    "all_day": partial(_choice, "all_day", N_('"%(value)s" is neither yes nor no.')),
}
