"""The output budget: a result is at most 1,500 characters as compact JSON."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic_core import to_json

from handrail.core.cutting import cut, must_stay_whole, names_a_reference
from handrail.core.results import Result

BUDGET = 1500
# Text is cut to the first length before items are dropped, and to the others only after that.
_COMFORTABLE_TEXT = 160
_SHORT_TEXT = 100
SHORTEST_TEXT = 24
# When fields have to go: the room for naming them, for all that is said of the loss, for a
# refusal's own sentences, and the least in which part of an object is worth keeping.
_NAMES_ROOM = 120
_NOTES_ROOM = _NAMES_ROOM + 180
_SENTENCE_ROOM = 400
_USEFUL_ROOM = 40
_CONTAINERS = (dict, list)
# The fields of `data` that say what was left out, with their JSON types.
NOTES = {"nextOffset": "integer", "omitted": "integer", "omittedFields": "array"}

_NEXT_PAGE = "For more, call again with offset set to nextOffset."
_ITEMS_OMITTED = "For the rest, narrow the request or see the page."
_FIELDS_OMITTED = "Some values were too long to include, so see the page for them."


def fit(result: Result, offset: int | None = None) -> Result:
    """Cut long text and drop whole items until the result fits; failing that, leave out fields.

    `offset` is given for an action that pages, whose result then says where to go on.
    """
    written = to_json(result)
    if b"NaN" in written or b"Infinity" in written:
        # JSON has no such numbers. They become null, as they do in JavaScript.
        result = json.loads(written, parse_constant=lambda _: None)
        written = to_json(result)
    # No character is less than a byte, so this settles most results at once.
    if len(written) <= BUDGET or _size(result) <= BUDGET:
        return result
    if not isinstance(result.get("data", {}), dict):
        # A `RootModel` may be a bare list, in which only `nextAction` can tell of the loss.
        boxed = fit({**result, "data": {"root": result["data"]}})
        return {**boxed, "data": boxed["data"].get("root")}
    draft = _Draft(result, offset)
    draft.shorten()
    if draft.excess() > 0:
        # Start again, so that no text or item is lost for the sake of a value that goes anyway.
        draft = _Draft(result, offset)
        draft.leave_out_what_cannot_fit()
        draft.shorten()
    return draft.result


class _Draft:
    """A copy of a result that is being made smaller, and says what it has lost."""

    def __init__(self, result: Result, offset: int | None) -> None:
        self.result: Result = json.loads(to_json(result))
        self._data: dict[str, Any] = self.result.get("data", {})
        self._offset = offset or 0
        self._page = None if offset is None else _page_of(self._data, offset)
        # The handler may have left some out itself.
        omitted = self._data.get("omitted")
        self._omitted = omitted if isinstance(omitted, int) else 0
        self._omitted_fields: list[str] = []

    def excess(self) -> int:
        return _size(self.result) - BUDGET

    def shorten(self) -> None:
        self._cut_text(down_to=_COMFORTABLE_TEXT)
        self._drop_items()
        self._cut_text(down_to=_SHORT_TEXT)
        self._cut_text(down_to=SHORTEST_TEXT)

    def leave_out_what_cannot_fit(self) -> None:
        """Afterwards `shorten` is sure to succeed."""
        for field in self.result.keys() & {"message", "nextAction"}:
            self.result[field] = _cut_to_size(self.result[field], _SENTENCE_ROOM, SHORTEST_TEXT)
        # The way on is kept whatever else goes: the page's own field, and nextOffset.
        kept: dict[str, Any] = {
            field: [] for field, value in self._data.items() if self._is_page(value)
        }
        room = BUDGET - _size({**self.result, "data": kept}) - _NOTES_ROOM
        self._keep_fields(self._data, room, path="")
        self._say_what_is_omitted()

    def _cut_text(self, down_to: int) -> None:
        excess = self.excess()
        if excess <= 0:
            return
        texts = [
            (box, key)
            for box, key, field in _long_texts(self._data, down_to)
            if box is not self._omitted_fields and not must_stay_whole(field, box[key])
        ]
        for box, key in sorted(texts, key=lambda place: -len(place[0][place[1]])):
            before = _size(box[key])
            box[key] = _cut_to_size(box[key], before - excess, down_to)
            excess -= before - _size(box[key])

    def _drop_items(self) -> None:
        """Every list keeps its first item, so a page always moves on."""
        for items in _lists(self._data):
            if items is self._omitted_fields:
                continue
            while len(items) > 1 and (excess := self.excess()) > 0:
                before = len(items)
                while len(items) > 1 and excess > 0:
                    excess -= _size(items.pop()) + 1
                if self._is_page(items):
                    self._go_on_after(len(items))
                else:
                    self._omitted += before - len(items)
                    self._say_what_is_omitted()
            if self.excess() <= 0:
                return

    def _keep_fields(self, fields: dict[str, Any], room: int, path: str) -> None:
        """Keep the fields that fit in `room` at their shortest: IDs first, then the smallest."""
        sizes = {field: _least_size(field, value) for field, value in fields.items()}

        def turn(field: str) -> tuple[bool, int]:
            is_vital = names_a_reference(field) or self._is_page(fields[field])
            return not (is_vital and sizes[field] < BUDGET / 2), sizes[field]

        room -= len("{}")
        for field in sorted(fields, key=turn):
            if path + field == "nextOffset" and isinstance(fields[field], int):
                continue
            value, left = fields[field], room - _size(field) - len(":,")
            if sizes[field] <= left or self._keep_part(value, left, path + field):
                room = left - _least_size(field, value)
            else:
                del fields[field]
                self._omitted += 1
                if _size([*self._omitted_fields, path + field]) <= _NAMES_ROOM:
                    self._omitted_fields.append(path + field)

    def _keep_part(self, value: Any, room: int, path: str) -> bool:
        """Make a value that is too large fit in `room`, or say that it has to go."""
        is_page = self._is_page(value)
        if not isinstance(value, dict | list) or (room < _USEFUL_ROOM and not is_page):
            return False
        if isinstance(value, dict):
            self._keep_fields(value, room, f"{path}/")
        elif value and not self._keep_part(value[0], room - len("[]"), f"{path}/0"):
            # A page steps over the one item that can never be shown.
            self._omitted += 1 if is_page else len(value)
            if is_page and len(value) > 1:
                self._go_on_after(1)
            value.clear()
        return True

    def _is_page(self, value: Any) -> bool:
        return isinstance(value, list) and value is self._page

    def _go_on_after(self, count: int) -> None:
        self._data["nextOffset"] = self._offset + count
        self.result["nextAction"] = _NEXT_PAGE

    def _say_what_is_omitted(self) -> None:
        if self._omitted_fields:
            self._data["omittedFields"] = self._omitted_fields
            self.result.setdefault("nextAction", _FIELDS_OMITTED)
        if self._omitted:
            self._data["omitted"] = self._omitted
            self.result.setdefault("nextAction", _ITEMS_OMITTED)


def _size(value: object) -> int:
    # Browsers count UTF-16 units, in which an emoji is two characters.
    return len(to_json(value).decode().encode("utf-16-le")) // 2


def _least_size(field: str, value: Any) -> int:
    return _size(_at_its_shortest(field, value))


def _at_its_shortest(field: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _at_its_shortest(name, member) for name, member in value.items()}
    if isinstance(value, list):
        return [_at_its_shortest(field, item) for item in value[:1]]
    if isinstance(value, str) and not must_stay_whole(field, value):
        return cut(value, SHORTEST_TEXT)
    return value


def _cut_to_size(text: str, size: int, down_to: int) -> str:
    while len(text) > down_to and _size(text) > size:
        # Escapes make some characters wider than one, so cut in proportion.
        text = cut(text, max(len(text) * size // _size(text), down_to))
    return text


def _page_of(data: dict[str, Any], offset: int) -> list[Any] | None:
    """The list that `offset` counts in. Past the total, any list with items is something else."""
    if isinstance(data.get("total"), int) and data["total"] <= offset:
        return None
    lists = [value for value in data.values() if isinstance(value, list)]
    return lists[0] if len(lists) == 1 else max(lists, key=_size, default=None)


def _long_texts(box: Any, length: int, field: str = "") -> Iterator[tuple[Any, Any, str]]:
    """The container and key of each longer text, with the name of the field that holds it."""
    is_object = isinstance(box, dict)
    for key, member in box.items() if is_object else enumerate(box):
        if isinstance(member, str):
            if len(member) > length:
                yield box, key, str(key) if is_object else field
        elif isinstance(member, _CONTAINERS):
            yield from _long_texts(member, length, str(key) if is_object else field)


def _lists(value: Any) -> Iterator[list[Any]]:
    """Outer before inner, and largest first. Items that were dropped meanwhile are not entered."""
    if isinstance(value, list):
        yield value
    if isinstance(value, _CONTAINERS):
        members = value.values() if isinstance(value, dict) else value
        parts = [member for member in members if isinstance(member, _CONTAINERS)]
        for part in sorted(parts, key=_size, reverse=True):
            yield from _lists(part)
