"""Strict input: from a request's bytes to an action's model, or a refusal that names the field."""

import json
import re
from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from typing import Any, NoReturn, TypeVar, get_args

from pydantic import AliasChoices, AliasPath, BaseModel, ValidationError
from pydantic_core import to_json, to_jsonable_python
from pydantic_core.core_schema import ErrorType

from handrail.core import refusals
from handrail.core.models import Input
from handrail.core.results import Refusal
from handrail.core.schemas import input_schema

MAX_BODY = 64 * 1024
MAX_DEPTH = 32
_LONGEST_PROBLEM = 400

Model = TypeVar("Model", bound=Input)

# The closing quote is optional so that an unterminated string is scanned once, not once a quote.
_ALL_BUT_BRACKETS = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[^\[\]{}"]+', re.DOTALL)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?[\d.]+")
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_.-]{1,40}")

# The other two carry the words of a site's own validator.
_PYDANTICS_OWN = frozenset(get_args(ErrorType)) - {"value_error", "assertion_error"}

_NO_DATE = "Enter a date that exists, as YYYY-MM-DD."
# The mistakes that people make in forms, in words that can be translated. Others keep Pydantic's.
PROBLEMS = {
    "missing": "This field is required.",
    "string_too_short": "This needs at least %(min_length)s character(s).",
    "string_too_long": "Use at most %(max_length)s characters.",
    "greater_than_equal": "This must be at least %(ge)s.",
    "less_than_equal": "This must be at most %(le)s.",
    "int_parsing": "Enter a whole number.",
    "int_parsing_size": "This number is too large.",
    "float_parsing": "Enter a number.",
    "finite_number": "Enter a number.",
    "date_parsing": _NO_DATE,
    "date_from_datetime_parsing": _NO_DATE,
    "date_from_datetime_inexact": _NO_DATE,
    # Pydantic's words for these repeat the caller's own.
    "union_tag_invalid": "This must be one of %(expected_tags)s.",
    "uuid_parsing": "This must be a UUID.",
}


class InvalidField(Refusal):
    """`problem` is kept apart from the field's name so that a page can show it by the control."""

    def __init__(self, field: str, problem: str, **limits: object) -> None:
        # An unknown field's name is the caller's own text, so only a plain one is repeated.
        self.field = field if _PLAIN_NAME.fullmatch(field) else "input"
        self.problem = problem
        self.limits = limits
        self.is_pydantics = False  # whether `problem` is in Pydantic's words, which are English
        super().__init__(
            "INVALID_INPUT",
            "INVALID_FIELD",
            f"{self.field}: {problem % limits if limits else problem}",
            "Correct that field to match the tool's schema, and call again.",
            data={"field": self.field},
        )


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
        first = error.errors(include_url=False, include_input=False)[0]
        field = ".".join(map(str, first["loc"]))
        if first["type"] in PROBLEMS:
            raise InvalidField(field, PROBLEMS[first["type"]], **first.get("ctx", {})) from None
        problem = first["msg"].removeprefix("Value error, ")
        refusal = InvalidField(field, problem[:_LONGEST_PROBLEM])
        refusal.is_pydantics = first["type"] in _PYDANTICS_OWN
        raise refusal from None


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
