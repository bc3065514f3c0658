"""Where other programs' JSON keeps its events, and their nested values."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

from handrail_sites.events.files.importing import markup
from handrail_sites.events.files.importing.tables.column_names import fields_named
from handrail_sites.events.files.importing.tables.header import START_FIELDS, TIME_FIELDS

_DEEPEST = 4
_WRAPPERS = ("event", "fields", "attributes", "properties", "node")
# An object that stands for one value has it under the first of these keys.
_VALUE_KEYS = ("dateTime", "local", "date", "utc", "text", "rendered", "html", "name", "en")
_ADDRESS_KEYS = ("streetAddress", "addressLocality", "addressRegion", "postalCode")
_UNIX_SECONDS = range(10**9, 7 * 10**9)


def event_lists(holder: dict[str, Any], path: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Each list of events in an object, by its path. An event's own lists are not searched."""
    if path.count(".") == _DEEPEST or ("events" not in holder and _is_event(holder)):
        return
    for name, value in holder.items():
        if isinstance(value, list) and any(map(_is_event, value[:50])):
            yield path + name, value
        elif isinstance(value, dict) and value and all(map(_is_event, value.values())):
            yield path + name, list(value.values())
        elif isinstance(value, dict):
            yield from event_lists(value, f"{path}{name}.")


def flattened(item: dict[str, Any]) -> dict[str, Any]:
    """With a plain value for each known key. What is left over keeps a dotted name."""
    for name in _WRAPPERS:
        if isinstance(item.get(name), dict):
            outer = dict(item)
            item = outer.pop(name)
            item = outer | item
    flat: dict[str, Any] = {}
    for name, value in item.items():
        field = _field(name)
        if isinstance(value, dict) and field:
            flat |= _parts(name, field, value)
        elif isinstance(value, list) and field == "topics":
            named: list[Any] = [
                each.get("name") if isinstance(each, dict) else each for each in value
            ]
            flat[name] = ", ".join(named) if all(isinstance(n, str) for n in named) else value
        elif isinstance(value, int) and field in TIME_FIELDS:
            flat[name] = _from_unix(value)
        else:
            flat[name] = value
    is_google = item.get("kind") == "calendar#event"
    if is_google:
        _as_google_means(item, flat)
    # A calendar's description is no Markdown, nor is one that has a form in HTML.
    if is_google or any(
        isinstance(item[name], dict) and _field(name) == "summary" for name in item
    ):
        flat.setdefault("summaryFormat", "plain")
    if "@type" in item:
        _as_schema_org_means(item, flat)
    return flat


def _parts(name: str, field: str, value: dict[str, Any]) -> dict[str, Any]:
    rest = {key: each for key, each in value.items() if not key.startswith("@")}
    parts = {}
    taken = next((key for key in _VALUE_KEYS if key in rest), None)
    if taken and not (field in TIME_FIELDS and "time" in rest):
        parts[name] = rest.pop(taken)
    if taken in ("rendered", "html") and isinstance(parts.get(name), str):
        parts[name] = markup.plain_text(parts[name])
    lifted: dict[str, str]
    if field in ("location", "venue"):
        lifted = {key: key for key in ("venue", "address", "city") if key in rest}
    elif field in START_FIELDS:
        lifted = {key: key for key in rest if _field(key) in (*TIME_FIELDS, "timezone")}
    else:
        lifted = {"date": "end_date", "time": "end_time"} if field == "ends_at" else {}
    parts |= {new: rest.pop(key) for key, new in lifted.items() if key in rest}
    if isinstance(parts.get("address"), dict):
        written = [str(parts["address"][key]) for key in _ADDRESS_KEYS if key in parts["address"]]
        parts["address"] = ", ".join(written) or parts["address"]
    # With nothing taken, the object itself stays, and is refused by its name.
    return parts | {f"{name}.{key}": None for key in rest} if parts else {name: value}


def _as_google_means(item: dict[str, Any], flat: dict[str, Any]) -> None:
    """Its summary is the title, and an all-day event ends with the day before its `end`."""
    if "summary" in flat:
        flat["title"] = flat.pop("summary")
    with suppress(LookupError, TypeError, ValueError, OverflowError):
        flat["end"] = str(date.fromisoformat(item["end"]["date"]) - timedelta(days=1))


def _as_schema_org_means(item: dict[str, Any], flat: dict[str, Any]) -> None:
    """Its status is a link, and its prices are in its offers."""
    if isinstance(item.get("eventStatus"), str):
        flat["eventStatus"] = item["eventStatus"].rpartition("/")[2]
    offers = item.get("offers")
    amounts = [
        f"{offer.get('priceCurrency') or ''} {offer['price']}".strip()
        for offer in (offers if isinstance(offers, list) else [offers])
        if isinstance(offer, dict) and re.fullmatch(r"[\d.]+", str(offer.get("price")))
    ]
    if amounts and "price" not in flat:
        flat["price"] = " / ".join(dict.fromkeys(amounts))
        del flat["offers"]


def _from_unix(number: int) -> object:
    for seconds in (number, number // 1000):
        if seconds in _UNIX_SECONDS:
            return datetime.fromtimestamp(seconds, UTC)
    return number


def _is_event(item: object) -> bool:
    if not isinstance(item, dict):
        return False
    fields = set(fields_named(list(flattened(item))))
    return "title" in fields and not fields.isdisjoint(START_FIELDS)


@lru_cache(maxsize=512)
def _field(name: str) -> str | None:
    return fields_named([name])[0]
