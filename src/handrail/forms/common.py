"""What the adapters share: the pieces of a schema, and reading a tool's dates."""

from collections.abc import Iterable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from handrail.core.invalid import not_accepted
from handrail.core.schemas import Schema

TEXT: Schema = {"type": "string"}
INTEGER: Schema = {"type": "integer"}
NUMBER: Schema = {"type": "number"}
BOOLEAN: Schema = {"type": "boolean"}
DATE: Schema = {"type": "string", "format": "date"}
MOMENT: Schema = {"type": "string", "format": "date-time"}
# JSON Schema's own format for a time demands an offset, which no form takes.
TIME: Schema = {"type": "string", "pattern": r"^\d\d:\d\d(:\d\d)?$"}

# For a field that the form's __init__ has removed or locked, which it would otherwise ignore.
NOT_ACCEPTED = not_accepted("").problem


def first_match(field: object, kinds: Iterable[tuple[Any, Schema]]) -> Schema | None:
    return next((schema for kind, schema in kinds if isinstance(field, kind)), None)


def list_of(item: Schema | None) -> Schema | None:
    return None if item is None else {"type": "array", "items": item}


def one_of(choices: Iterable[object]) -> Schema:
    values = [choice for choice in choices if choice not in (None, "")]
    if not values:
        return TEXT
    if all(isinstance(value, bool) for value in values):
        return BOOLEAN
    if all(isinstance(value, int) for value in values):
        return INTEGER | {"enum": [int(str(value)) for value in values]}
    return TEXT | {"enum": [str(value) for value in values]}


def described(schema: Schema, words: object, default: object = None) -> Schema:
    if isinstance(default, bool | int | float | str) and default != "":
        schema = schema | {"default": default}
    return schema | {"description": str(words)}


def limited(schema: Schema, limits: Iterable[tuple[str, object]]) -> Schema:
    """With the tightest of each kind of limit that applies to its type."""
    applicable = {
        "string": ("minLength", "maxLength"),
        "integer": ("minimum", "maximum"),
        "number": ("minimum", "maximum"),
    }.get(str(schema.get("type")), ())
    schema = dict(schema)
    for keyword, limit in limits:
        if keyword in applicable and isinstance(limit, int | float | Decimal):
            tightest = max if keyword.startswith("min") else min
            number = float(limit) if isinstance(limit, Decimal) else limit
            schema[keyword] = tightest(number, schema.get(keyword, number))
    return schema


def from_iso(kind: type[date] | type[datetime] | type[time], value: Any) -> Any:
    """A tool writes ISO 8601 whatever the form's formats. A person's own text is left as it is."""
    has_separator = isinstance(value, str) and (value[4:5] == "-" or value[2:3] == ":")
    try:
        return kind.fromisoformat(value) if has_separator else value
    except ValueError:
        return value
