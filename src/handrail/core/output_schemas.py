"""A JSON Schema that is true of every result of an action, whatever the budget has cut."""

from functools import lru_cache
from inspect import isclass
from typing import Any, get_args, get_origin

from pydantic import BaseModel, PydanticUndefinedAnnotation, PydanticUserError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from handrail.core.actions import Action
from handrail.core.budget import NOTES, SHORTEST_TEXT
from handrail.core.dependencies import returned_by
from handrail.core.models import Shown
from handrail.core.schemas import Schema, referred_to, types_of

_NULL = {"type": "null"}


def output_schema(on_success: Schema | None, always: Schema | None = None) -> Schema:
    """The whole result, around these schemas of its `data`. `static/definition.js` is its twin."""
    text, flag = {"type": "string"}, {"type": "boolean"}
    schema: Schema = {
        "type": "object",
        "properties": {
            "ok": flag,
            **dict.fromkeys(("code", "reason", "message", "nextAction"), text),
            "retryable": flag,
            "data": always or {},  # not always an object: a `RootModel` may be a list
            "uiUpdated": flag,
        },
        "required": ["ok", "code"],
    }
    if on_success is None:
        return schema
    data = {"type": "object", **on_success}
    definitions = {"$defs": data.pop("$defs")} if "$defs" in data else {}
    # A refusal has data of its own.
    condition = {"if": {"properties": {"ok": {"const": True}}}}
    return schema | condition | {"then": {"properties": {"data": data}}} | definitions


@lru_cache(maxsize=512)
def data_schema(action: Action) -> Schema | None:
    """The `data` of a success, if the handler's annotation tells it."""
    # A consequential action's data may come from either half, or from its effect.
    if action.risk == "consequential":
        return None
    whole = _declared_by(action)
    if whole is None:
        return None
    definitions = whole.get("$defs", {})
    fields = _loosened(referred_to(whole, definitions)).get("properties", {})
    # The budget writes its notes over any fields of the same names.
    kept = {
        name: field
        for name, field in fields.items()
        if name not in NOTES or (NOTES[name] == "integer" and "integer" in types_of(field))
    }
    if not kept:
        return None
    parts = {name: _loosened(part) for name, part in definitions.items()}
    return {"properties": kept, **({"$defs": parts} if parts else {})}


def _declared_by(action: Action) -> Schema | None:
    kind = returned_by(action.handler)
    if get_origin(kind) is Shown:
        kind = get_args(kind)[0]
    if not (isclass(kind) and issubclass(kind, BaseModel)):
        return None
    try:
        return kind.model_json_schema(mode="serialization", schema_generator=_AsSerialized)
    except (PydanticUserError, PydanticUndefinedAnnotation):
        return None  # a model can be dumped without having a schema


class _AsSerialized(GenerateJsonSchema):
    def ser_schema(self, schema: Any) -> JsonSchemaValue | None:
        # Pydantic would assume that a serializer with no annotation keeps the field's type.
        is_unknown = schema["type"].startswith("function") and "return_schema" not in schema
        return {} if is_unknown else super().ser_schema(schema)

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        # A default is not validated, so `id: int = None` does give null.
        inner = schema["schema"]
        if schema.get("default", ...) is None and inner["type"] != "nullable":
            inner = core_schema.nullable_schema(inner)
        return self.generate_inner(inner)

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


def _loosened(schema: Any) -> Schema:
    """Only what still holds once text is cut, and items and fields are left out."""
    if not isinstance(schema, dict):
        return {}
    loose = {keyword: schema[keyword] for keyword in ("type", "$ref") if keyword in schema}
    choices = [schema["const"]] if "const" in schema else schema.get("enum")
    if choices and all(map(_is_never_cut, choices)):
        loose["enum"] = choices
    if "properties" in schema:
        loose["properties"] = {name: _field(part) for name, part in schema["properties"].items()}
    for keyword in ("items", "additionalProperties"):
        part = _loosened(schema.get(keyword))
        if part:
            loose[keyword] = part
    for keyword in ("prefixItems", "allOf"):
        if keyword in schema:
            loose[keyword] = list(map(_loosened, schema[keyword]))
    # Without the field that tells them apart, a value may match more than one.
    options = schema.get("anyOf") or schema.get("oneOf")
    if options:
        return loose | _any_of(list(map(_loosened, options)))
    # NaN and the infinities go out as null.
    return _any_of([loose, _NULL]) if loose == {"type": "number"} else loose


def _field(schema: Any) -> Schema:
    """A field's description is kept. A class's docstring was not written for agents."""
    words = schema.get("description") if isinstance(schema, dict) else None
    return _loosened(schema) | ({"description": words} if words else {})


def _any_of(options: list[Schema]) -> Schema:
    """An optional value is written the short way, since a manifest travels with many replies."""
    first = options[0]
    if options[1:] != [_NULL] or "type" not in first:
        return {"anyOf": options}
    kinds = [kind for kind in types_of(first) if kind != "null"]
    choices = {"enum": list(dict.fromkeys([*first["enum"], None]))} if "enum" in first else {}
    return first | {"type": [*kinds, "null"]} | choices


def _is_never_cut(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= SHORTEST_TEXT
    return not isinstance(value, dict | list)
