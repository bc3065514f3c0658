"""Strict input whatever a model's own settings: no unknown field, no coercion and no NaN.

An `Input` has those settings. For any other model the values are held against its schema first,
since Pydantic's strict mode reaches neither a nested model's `extra` nor, in SQLModel, its types.
"""

import json
import math
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from handrail.core.invalid import InvalidField, faults_in, not_accepted
from handrail.core.models import Input
from handrail.core.schemas import Schema, referred_to, schema_to_check, types_of

Model = TypeVar("Model", bound=BaseModel)

_KINDS: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
    "null": (),
}
_DATES = {
    "date": re.compile(r"\d{4}-\d\d-\d\d"),
    "date-time": re.compile(r"\d{4}-\d\d-\d\d[Tt ]\d.*"),
}


def read_input(
    model: type[Model], source: str, faults: list[InvalidField], *, strict: bool
) -> Model | None:
    """An `Input`, or None if it is wrong. Adds what is wrong to `faults`."""
    if _would_ignore_fields(model):
        schema = schema_to_check(model)
        check = StrictReader(schema["$defs"], types=False, keeps_allowed=True)
        faults += check.faults(schema, json.loads(source))
    try:
        return model.model_validate_json(source, strict=strict)
    except ValidationError as error:
        faults += faults_in(error)
        return None


def read_model(
    model: type[Model], values: Mapping[str, Any], faults: list[InvalidField], *, strict: bool
) -> Model | None:
    """The same for any model."""
    if issubclass(model, Input):
        return read_input(model, json.dumps(values), faults, strict=strict)
    schema = schema_to_check(model)
    faults += StrictReader(schema.get("$defs", {}), types=strict).faults(schema, values)
    try:
        # From Python's values, as FastAPI does it. Only so does SQLModel validate a table's model.
        return model.model_validate(values, strict=False)
    except ValidationError as error:
        faults += faults_in(error)
        return None


class StrictReader(NamedTuple):
    """Finds what a lenient reader would let by. Limits and missing fields are left to that."""

    definitions: Schema
    types: bool  # False for a person's form, whose values are all text
    keeps_allowed: bool = False  # whether a model with extra="allow" is taken at its word

    def faults(self, schema: Schema, value: Any, path: str = "") -> Iterator[InvalidField]:
        schema = referred_to(schema, self.definitions)
        branches = schema.get("anyOf") or schema.get("oneOf")
        if value is None:
            return
        if branches:
            yield from self._in_nearest(branches, value, path)
        elif self.types and not _has_type(schema, value):
            yield wrong_type(path, schema)
        elif _is_not_finite(schema, value):
            yield InvalidField(path, "Enter a number.")
        elif self.types and _is_other_date(schema, value):
            yield _not_a_date(path, schema["format"])
        elif isinstance(value, dict):
            yield from self._in_object(schema, value, f"{path}." if path else "")
        elif isinstance(value, list):
            places = schema.get("prefixItems", [])
            for index, item in enumerate(value):
                part = places[index] if index < len(places) else schema.get("items", {})
                yield from self.faults(part, item, f"{path}.{index}")

    def _in_object(
        self, schema: Schema, value: dict[str, Any], prefix: str
    ) -> Iterator[InvalidField]:
        properties, others = schema.get("properties"), schema.get("additionalProperties")
        is_open = properties is None or (self.keeps_allowed and bool(others))
        if not isinstance(others, dict):
            others = next(iter(schema.get("patternProperties", {}).values()), {})
        for name, member in value.items():
            if properties and name in properties:
                yield from self.faults(properties[name], member, prefix + name)
            elif is_open:
                yield from self.faults(others, member, prefix + name)
            else:
                yield not_accepted(prefix + name)

    def _in_nearest(self, branches: list[Schema], value: Any, path: str) -> list[InvalidField]:
        resolved = [referred_to(branch, self.definitions) for branch in branches]
        of_its_type = [branch for branch in resolved if _has_type(branch, value)]
        possible = [branch for branch in of_its_type if _may_be(branch, value)]
        nearest: list[list[InvalidField]] = []
        for branch in possible or of_its_type[:1] or resolved:
            nearest.append(list(self.faults(branch, value, path)))
            if not nearest[-1]:
                break
        return min(nearest, key=len)


def wrong_type(path: str, schema: Schema) -> InvalidField:
    kinds = " or ".join(types_of(schema))
    return InvalidField(path, "This must be of the type %(type)s.", type=kinds)


def _not_a_date(path: str, form: str) -> InvalidField:
    if form == "date":
        return InvalidField(path, "Write the date as YYYY-MM-DD.")
    return InvalidField(path, "Write the time as YYYY-MM-DDThh:mm:ss.")


def _has_type(schema: Schema, value: object) -> bool:
    # By `type`, since to `isinstance` True is an integer.
    return "type" not in schema or any(type(value) in _KINDS[kind] for kind in types_of(schema))


def _may_be(branch: Schema, value: Any) -> bool:
    """Whether Pydantic could choose this member of a union, by its tags and required fields."""
    if not isinstance(value, dict):
        return True
    for name, part in branch.get("properties", {}).items():
        tags = [part["const"]] if "const" in part else part.get("enum")
        if tags and name in value and value[name] not in tags:
            return False
    return value.keys() >= set(branch.get("required", ()))


def _is_not_finite(schema: Schema, value: object) -> bool:
    if isinstance(value, str) and "number" in types_of(schema):
        try:
            value = float(value)
        except ValueError:
            return False
    return isinstance(value, float) and not math.isfinite(value)


def _is_other_date(schema: Schema, value: object) -> bool:
    pattern = _DATES.get(schema.get("format", ""))
    return pattern is not None and isinstance(value, str) and not pattern.fullmatch(value)


@cache
def _would_ignore_fields(model: type[BaseModel]) -> bool:
    nested = schema_to_check(model).get("$defs", {}).values()
    return any("properties" in part and "additionalProperties" not in part for part in nested)
