"""The output budget: a result is at most 1,500 characters as compact JSON."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from pydantic_core import to_json

from handrail.core.results import Result

BUDGET = 1500
# Text is cut to the first length before items are dropped. IDs and URLs fit in the second.
_COMFORTABLE_TEXT = 160
_SHORTEST_TEXT = 100


def fit(result: Result, offset: int | None = None) -> Result:
    """Cut long text and drop whole items until the result fits.

    `offset` is given for an action that pages, whose result then says where to go on.
    """
    # No character is less than a byte, so this settles most results at once.
    if len(to_json(result)) <= BUDGET or _excess(result) <= 0:
        return result
    result = deepcopy(result)
    lists = [value for value in result.get("data", {}).values() if isinstance(value, list)]
    paged = max(lists, key=_size) if lists and offset is not None else None
    _cut_text(result, down_to=_COMFORTABLE_TEXT)
    _drop_items(result, paged, offset or 0, down_to=1)
    _cut_text(result, down_to=_SHORTEST_TEXT)
    _drop_items(result, paged, offset or 0, down_to=0)
    _cut_text(result, down_to=1)
    if _excess(result) > 0:
        raise ValueError("The result has too many fields to fit in 1,500 characters")
    return result


def _size(value: object) -> int:
    # Browsers count UTF-16 units, in which an emoji is two characters.
    return len(to_json(value).decode().encode("utf-16-le")) // 2


def _excess(result: Result) -> int:
    return _size(result) - BUDGET


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    """Every container and key under a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _lists(value: Any) -> Iterator[list[Any]]:
    """Outer before inner, and largest first. Items that were dropped meanwhile are not entered."""
    if isinstance(value, list):
        yield value
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        for part in sorted(parts, key=_size, reverse=True):
            yield from _lists(part)


def _cut_text(result: Result, down_to: int) -> None:
    texts = [(box, key) for box, key in _places(result.get("data")) if isinstance(box[key], str)]
    for box, key in sorted(texts, key=lambda place: -len(place[0][place[1]])):
        while len(box[key]) > down_to and (excess := _excess(result)) > 0:
            text = box[key]
            # Escapes make some characters wider than one, so cut in proportion.
            keep = len(text) * (_size(text) - excess) // _size(text)
            box[key] = text[: max(keep, down_to) - 1] + "…"


def _drop_items(result: Result, paged: list[Any] | None, offset: int, down_to: int) -> None:
    data = result.get("data", {})
    for items in _lists(data):
        while len(items) > down_to and (excess := _excess(result)) > 0:
            before = len(items)
            while len(items) > down_to and excess > 0:
                excess -= _size(items.pop()) + 1
            if items is not paged:
                data["omitted"] = data.get("omitted", 0) + before - len(items)
                result.setdefault("nextAction", "For the rest, narrow the request or see the page.")
            else:
                data["nextOffset"] = offset + len(items)
                result["nextAction"] = "For more, call again with offset set to nextOffset."
