"""Put what a person typed back into the controls that a site's template wrote."""

from collections import defaultdict
from collections.abc import Mapping
from html import escape, unescape
from html.parser import HTMLParser
from typing import Any

from handrail.core.turns import Refill

Attributes = dict[str, str | None]

_CONTROLS = ("input", "textarea", "select")
_NOT_TYPED = ("hidden", "password", "file", "submit", "button", "reset", "image")
# Among a refill's values, the errors of its further fields. No field starts with an underscore.
_OTHER_ERRORS = "_errors"


def with_errors(typed: Refill, errors: Mapping[str, str]) -> Refill:
    others = {field: words for field, words in errors.items() if field != typed.field}
    values = {**typed.values, _OTHER_ERRORS: others}
    return typed._replace(values=values, message=errors.get(typed.field, typed.message))


def errors_of(typed: Refill) -> dict[str, str]:
    """Why each field was refused."""
    return (
        {typed.field: typed.message, **typed.values.get(_OTHER_ERRORS, {})} if typed.field else {}
    )


def refill(controls: str, values: Mapping[str, Any], errors: Mapping[str, str] = {}) -> str:
    """`controls` with the values in them, unless a hidden one names another item.

    Each error's markup goes after the control of its name, or first if there is no such control.
    """
    refiller = _Refiller({name: _as_texts(value) for name, value in values.items()})
    refiller.feed(controls)
    refiller.close()
    # The hidden value that goes before a checkbox names no item.
    if refiller.other_items.difference(refiller.names["checkbox"]):
        return controls
    in_order = sorted(errors, key=lambda field: refiller.after.get(field, 0))
    for inserted, field in enumerate(in_order):
        refiller.parts.insert(refiller.after.get(field, 0) + inserted, errors[field])
    return "".join(refiller.parts)


def password_names(controls: str) -> list[str]:
    if "password" not in controls.lower():
        return []
    return _read(controls).names["password"]


def box_names(controls: str) -> list[str]:
    """The controls for which a browser sends nothing when nothing is chosen."""
    return list(dict.fromkeys(_read(controls).boxes))


def _read(controls: str) -> "_Refiller":
    reader = _Refiller({})
    reader.feed(controls)
    return reader


def _as_texts(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item).lower() if isinstance(item, bool) else str(item) for item in items]


def _tag(name: str, attributes: Attributes) -> str:
    pairs = (key if text is None else f'{key}="{escape(text)}"' for key, text in attributes.items())
    return f"<{' '.join([name, *pairs])}>"


def _toggled(attributes: Attributes, name: str, on: bool) -> Attributes:
    others = {key: value for key, value in attributes.items() if key != name}
    return others | {name: None} if on else others


class _Refiller(HTMLParser):
    def __init__(self, values: dict[str, list[str]]) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.names: dict[str, list[str]] = defaultdict(list)  # of the inputs, by their type
        self.boxes: list[str] = []
        self.other_items: set[str] = set()  # hidden inputs whose value is not the one that was sent
        self.after: dict[str, int] = {}  # the place in `parts` that follows a field's last control
        self._values = values
        self._field = ""  # whose control is being read, unless that is hidden
        self._chosen: list[str] | None = None  # in a select that is being refilled
        # The option or textarea whose content is being read: its place in `parts`, and attributes.
        self._option: tuple[int, Attributes] | None = None
        self._textarea: tuple[int, str] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._end_option()
        attributes, written = dict(attrs), self.get_starttag_text() or ""
        name, kind = attributes.get("name") or "", (attributes.get("type") or "").lower()
        self.names[kind].append(name)
        is_box = kind == "checkbox" or (tag == "select" and "multiple" in attributes)
        if is_box and name and "disabled" not in attributes:
            self.boxes.append(name)
        typed = self._values.get(name)
        if tag == "input" and typed is not None:
            written = self._input(kind, attributes, typed) or written
        elif tag == "textarea" and typed is not None:
            self._textarea = (len(self.parts), typed.pop(0) if typed else "")
        elif tag == "select":
            self._chosen = typed
        elif tag == "option":
            self._option = (len(self.parts), attributes)
        self.parts.append(written)
        if tag in _CONTROLS:
            self._field = "" if kind == "hidden" else name
        if tag == "input" and self._field:
            self.after[self._field] = len(self.parts)

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        self._end_option()
        if tag == "textarea" and self._textarea:
            place, text = self._textarea
            # A browser drops the first line break in a textarea.
            self.parts[place + 1 :] = ["\n", escape(text)]
            self._textarea = None
        elif tag == "select":
            self._chosen = None
        self.parts.append(f"</{tag}>")
        if tag in _CONTROLS and self._field:
            self.after[self._field] = len(self.parts)

    def handle_data(self, data: str) -> None:
        is_code = self.cdata_elem in ("script", "style")
        self.parts.append(data if is_code else escape(data, quote=False))

    def _input(self, kind: str, attributes: Attributes, typed: list[str]) -> str | None:
        value = attributes.get("value")
        if kind == "hidden" and "data-refill" in attributes:
            kind = "text"  # it belongs with what was typed, such as the version that was edited
        if kind == "hidden" and value and value not in typed and any(typed):
            self.other_items.add(attributes["name"] or "")
        if kind in _NOT_TYPED or "disabled" in attributes:
            return None
        if kind in ("checkbox", "radio"):
            is_flag = (
                kind == "checkbox" and typed == ["true"] and "." not in str(attributes["name"])
            )
            checked = is_flag or (value or "on") in typed
            return _tag("input", _toggled(attributes, "checked", checked))
        return _tag("input", attributes | {"value": typed.pop(0) if typed else ""})

    def _end_option(self) -> None:
        if self._option and self._chosen is not None:
            place, attributes = self._option
            label = unescape("".join(self.parts[place + 1 :])).strip()
            selected = attributes.get("value", label) in self._chosen
            self.parts[place] = _tag("option", _toggled(attributes, "selected", selected))
        self._option = None
