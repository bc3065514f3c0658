"""Strict input: from a request's bytes to an action's model, or a refusal that names the field."""

import json
import re
from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from typing import Any, NoReturn, TypeVar, cast

from pydantic_core import to_json

from handrail.core import refusals
from handrail.core.assembled import Assembled, layout_of
from handrail.core.cleaned import from_stored
from handrail.core.invalid import PROBLEMS as PROBLEMS
from handrail.core.invalid import InvalidField as InvalidField
from handrail.core.invalid import all_of, not_accepted
from handrail.core.invalid import invalid_fields as invalid_fields
from handrail.core.models import Input
from handrail.core.names import accepted_names
from handrail.core.names import as_given as as_given
from handrail.core.names import wire_names as wire_names
from handrail.core.schemas import input_schema, types_of
from handrail.core.strictness import read_input

MAX_BODY = 64 * 1024
MAX_DEPTH = 32
# A browser sends nothing for a box that is not ticked, so a form lists its boxes under this name.
BOXES_FIELD = "_boxes"

Model = TypeVar("Model", bound=Input)

# The closing quote is optional so that an unterminated string is scanned once, not once a quote.
_ALL_BUT_BRACKETS = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[^\[\]{}"]+', re.DOTALL)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?[\d.]+")


def _no_constant(name: str) -> NoReturn:
    raise ValueError(name)


_decode = json.JSONDecoder(parse_constant=_no_constant).decode


def parse_json(body: bytes) -> dict[str, Any]:
    if too_deep(body):
        raise refusals.too_large()
    try:
        parsed = _decode(body.decode())
    except ValueError:
        raise refusals.malformed_json() from None
    if not isinstance(parsed, dict):
        raise refusals.malformed_json()
    return parsed


def gather(
    model: type[Model], given: Mapping[str, Any], bound: Mapping[str, Any], *, strict: bool
) -> tuple[str, Model]:
    """The caller's fields and the page's as one JSON text, and the valid input that it holds.

    The text is what is stored and compared. A model's own dump would not do: it masks secrets,
    and its validators would be applied twice.
    """
    required, spellings, layout = fields_of(model), _spellings(model), layout_of(model)
    values = {spellings.get(name, name): value for name, value in bound.items()}
    faults = []
    for spelling, value in given.items():
        name = spellings.get(spelling)
        if name is None and layout and (spelling == BOXES_FIELD or layout.ignores(spelling, value)):
            if strict:  # only a person's form may send it
                faults.append(not_accepted(spelling))
        elif name is None or name in values:
            faults.append(not_accepted(spelling))
        elif _unstorable(value):
            faults.append(InvalidField(name, "This contains a character that is not allowed."))
        # Pydantic would read digits as seconds since 1970, even in strict mode.
        elif name in _date_fields(model) and _NUMBER.fullmatch(str(value)):
            faults.append(InvalidField(name, "Write the date as YYYY-MM-DD."))
        elif layout and name in layout.emptied and value in (None, ""):
            values[name] = layout.emptied[name]
        elif required[name] or value not in (None, "") or (layout and name in layout.controls):
            values[name] = value
    if layout:
        for name in layout.unticked.keys() & str(given.get(BOXES_FIELD, "")).split():
            values.setdefault(name, layout.unticked[name])
    source = to_json({name: values[name] for name in sorted(values)}).decode()
    return source, _read(model, source, faults, strict=strict)


def validate(model: type[Model], source: str, *, strict: bool) -> Model:
    """A tool's values must have the right type. A form's are all text, so they are converted."""
    return _read(model, source, [], strict=strict)


def _read(model: type[Model], source: str, faults: list[InvalidField], *, strict: bool) -> Model:
    """`faults` were found already, and one refusal tells of them and of the rest."""
    given: Input | None
    if issubclass(model, Assembled):
        given = model.__layout__.read(model, source, faults, strict=strict)
    else:
        given = read_input(model, source, faults, strict=strict)
    if faults:
        raise all_of(faults)
    return cast(Model, given)


def with_lists(model: type[Input], given: Mapping[str, Any]) -> Mapping[str, Any]:
    """A framework's query parameters, which as a mapping have only one value for each name."""
    getlist = getattr(given, "getlist", None)
    if getlist is None:
        return given
    values = {name: given[name] for name in given}
    for name in values:
        if _spellings(model).get(name) in list_fields(model):
            values[name] = [item for item in getlist(name) if item != ""] or ""
    return values


def carried_over(given: Input, model: type[Input]) -> dict[str, Any]:
    """The values that one action's input has for another's fields, as for its Undo.

    A default goes along only where the other would come to something else without it. As if it
    had been given, it would overwrite what a partial update is to leave alone.
    """
    values = {name: value for name, value in given if name in model.model_fields}
    if not (isinstance(given, Assembled) or layout_of(model)):
        return values
    for name in values.keys() - given.model_fields_set:
        if not model.model_fields[name].is_required():
            if values[name] is None or values[name] == _default_of(model, name):
                del values[name]
        elif isinstance(given, Assembled) and (stored := given.stored_form()):
            values[name] = from_stored(stored).get(name, values[name])
    return values


@cache
def fields_of(model: type[Input]) -> dict[str, bool]:
    """Each field's name on the wire, and whether it is required."""
    names = wire_names(model)
    return {names[name]: info.is_required() for name, info in model.model_fields.items()}


def offset_of(given: Input) -> int | None:
    """Where the caller's page starts, or None if the action's input has no whole `offset`."""
    for name, wire_name in wire_names(type(given)).items():
        if wire_name == "offset":
            offset = getattr(given, name) or 0
            return offset if isinstance(offset, int) else None
    return None


@cache
def list_fields(model: type[Input]) -> frozenset[str]:
    """The fields that a form may repeat."""
    properties = input_schema(model)["properties"]
    return frozenset(name for name, schema in properties.items() if "array" in types_of(schema))


@cache
def _date_fields(model: type[Input]) -> frozenset[str]:
    """Those that Pydantic reads. A form has its own formats."""
    layout, properties = layout_of(model), input_schema(model)["properties"]
    dates = {name for name in properties if properties[name].get("format") in ("date", "date-time")}
    return frozenset(dates.difference(layout.controls if layout else ()))


@cache
def _spellings(model: type[Input]) -> dict[str, str]:
    """Each field's name on the wire, by every name that it is accepted under."""
    names = wire_names(model)
    others = {key: names[name] for name in names for key in accepted_names(model, name)}
    return others | {wire_name: wire_name for wire_name in names.values()}


def _default_of(model: type[Input], name: str) -> object:
    layout = layout_of(model)
    for owner in (layout.beside, layout.body) if layout else (model,):
        if owner and name in owner.model_fields:
            info = owner.model_fields[name]
            factory: Any = info.default_factory
            # Any other factory may give something new each time.
            return factory() if factory in (list, dict, set) else info.default
    return None


def too_deep(body: bytes) -> bool:
    if body.count(b"[") + body.count(b"{") <= MAX_DEPTH:
        return False
    steps = (1 if bracket in b"[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub(b"", body))
    return max(accumulate(steps), default=0) > MAX_DEPTH


def _unstorable(value: object) -> bool:
    if isinstance(value, str):
        return _UNSTORABLE.search(value) is not None
    if isinstance(value, dict):
        return any(map(_unstorable, (*value, *value.values())))
    return isinstance(value, list) and any(map(_unstorable, value))
