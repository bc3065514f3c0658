"""Strict input: from a request's bytes to an action's model, or a refusal that names the field."""

import json
import re
from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from typing import Any, NoReturn, TypeVar

from pydantic import AliasChoices, AliasPath, BaseModel, ValidationError
from pydantic_core import to_json, to_jsonable_python

from handrail.core import refusals
from handrail.core.invalid import PROBLEMS as PROBLEMS
from handrail.core.invalid import InvalidField as InvalidField
from handrail.core.invalid import all_of, faults_in
from handrail.core.invalid import invalid_fields as invalid_fields
from handrail.core.models import Input
from handrail.core.schemas import input_schema

MAX_BODY = 64 * 1024
MAX_DEPTH = 32

Model = TypeVar("Model", bound=Input)

# The closing quote is optional so that an unterminated string is scanned once, not once a quote.
_ALL_BUT_BRACKETS = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[^\[\]{}"]+', re.DOTALL)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?[\d.]+")


def _no_constant(name: str) -> NoReturn:
    raise ValueError(name)


_decode = json.JSONDecoder(parse_constant=_no_constant).decode


def parse_json(body: bytes) -> dict[str, Any]:
    if _too_deep(body):
        raise refusals.too_large()
    try:
        parsed = _decode(body.decode())
    except ValueError:
        raise refusals.malformed_json() from None
    if not isinstance(parsed, dict):
        raise refusals.malformed_json()
    return parsed


def gather(model: type[Input], given: Mapping[str, Any], bound: Mapping[str, Any]) -> str:
    """The caller's fields and the page's, as one JSON text.

    This is what is stored and compared. A model's own dump would not do: it masks secrets, and
    its validators would be applied twice.
    """
    required, spellings = fields_of(model), _spellings(model)
    values = {spellings.get(name, name): value for name, value in bound.items()}
    for spelling, value in given.items():
        name = spellings.get(spelling)
        if name is None or name in values:
            raise InvalidField(spelling, "This field is not accepted here.")
        if _unstorable(value):
            raise InvalidField(name, "This contains a character that is not allowed.")
        # Pydantic would read digits as seconds since 1970, even in strict mode.
        if name in _date_fields(model) and _NUMBER.fullmatch(str(value)):
            raise InvalidField(name, "Write the date as YYYY-MM-DD.")
        if required[name] or value not in (None, ""):
            values[name] = value
    return to_json({name: values[name] for name in sorted(values)}).decode()


def validate(model: type[Model], source: str, *, strict: bool) -> Model:
    """A tool's values must have the right type. A form's are all text, so they are converted."""
    try:
        return model.model_validate_json(source, strict=strict)
    except ValidationError as error:
        raise all_of(faults_in(error)) from None


def as_given(value: object) -> Any:
    """An input or a part of one as a caller would send it. A dump's aliases are for going out."""
    return _with_wire_names(value, to_jsonable_python(value, by_alias=False, round_trip=True))


@cache
def wire_names(model: type[BaseModel]) -> dict[str, str]:
    """Each field's name on the wire, by its name in Python. It is the one that the schema shows."""
    return {name: [*accepted_names(model, name), name][0] for name in model.model_fields}


def accepted_names(model: type[BaseModel], name: str) -> list[str]:
    """The keys under which Pydantic looks for this field. A longer `AliasPath` is none of them."""
    config, alias = model.model_config, model.model_fields[name].validation_alias
    if alias is None or not config.get("validate_by_alias", True):
        return [name]
    choices = alias.choices if isinstance(alias, AliasChoices) else [alias]
    paths = [choice.path if isinstance(choice, AliasPath) else [choice] for choice in choices]
    keys = [str(path[0]) for path in paths if len(path) == 1]
    by_name = config.get("validate_by_name") or config.get("populate_by_name")
    return [*keys, name] if by_name else keys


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
    return _fields_where(model, "type", "array")


@cache
def _date_fields(model: type[Input]) -> frozenset[str]:
    return _fields_where(model, "format", "date", "date-time")


def _fields_where(model: type[Input], keyword: str, *values: str) -> frozenset[str]:
    properties = input_schema(model)["properties"]
    return frozenset(name for name, schema in properties.items() if schema.get(keyword) in values)


@cache
def _spellings(model: type[Input]) -> dict[str, str]:
    """Each field's name on the wire, by every name that it is accepted under."""
    names = wire_names(model)
    others = {key: names[name] for name in names for key in accepted_names(model, name)}
    return others | {wire_name: wire_name for wire_name in names.values()}


def _with_wire_names(value: object, dumped: Any) -> Any:
    if isinstance(value, BaseModel) and isinstance(dumped, dict):
        names = wire_names(type(value))
        return {
            names.get(name, name): _with_wire_names(getattr(value, name, None), part)
            for name, part in dumped.items()
        }
    if isinstance(value, dict) and isinstance(dumped, dict):
        parts = map(_with_wire_names, value.values(), dumped.values())
        return dict(zip(dumped, parts, strict=False))
    if isinstance(value, list | tuple) and isinstance(dumped, list):
        return list(map(_with_wire_names, value, dumped))
    return dumped


def _too_deep(body: bytes) -> bool:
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
