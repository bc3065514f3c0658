"""An input model as the plain JSON Schema that agents read best."""

from functools import cache
from typing import Any, cast

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from handrail.core.cutting import cut
from handrail.core.models import Input
from handrail.core.names import accepted_names, wire_names

Schema = dict[str, Any]

# In characters: Chrome's budget.
MAX_FIELD_DESCRIPTION = 150
_HOW_TO_EMPTY = "null empties it."


class _Plain(GenerateJsonSchema):
    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        # An optional field is simply left out; `anyOf` with null only invites agents to send it.
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        generated = super().default_schema(schema)
        if generated.get("default") in (None, ""):
            generated.pop("default", None)
        return generated

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: JsonSchemaValue, parent_key: str | None = None) -> JsonSchemaValue:
        return value


class _WithEverySpelling(_Plain):
    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        generated = super().model_schema(schema)
        model: Any = schema["cls"]
        properties = generated.get("properties", {})
        for name, wire_name in wire_names(model).items():
            if wire_name in properties:
                properties |= dict.fromkeys(accepted_names(model, name), properties[wire_name])
        return generated


def input_schema(
    model: type[Input], without: frozenset[str] = frozenset(), require: frozenset[str] = frozenset()
) -> Schema:
    whole = schema_of(model)
    properties = {name: part for name, part in whole["properties"].items() if name not in without}
    required = [name for name in properties if name in require or name in whole.get("required", ())]
    return {
        "type": "object",
        "properties": properties,
        **({"required": required} if required else {}),
        "additionalProperties": False,
        **({"$defs": whole["$defs"]} if "$defs" in whole else {}),
    }


def schema_of(model: type[BaseModel]) -> Schema:
    return _with_fields_on_top(model.model_json_schema(schema_generator=_Plain))


@cache
def schema_to_check(model: type[BaseModel]) -> Schema:
    """The same, with each field under every name that Pydantic takes for it."""
    return _with_fields_on_top(model.model_json_schema(schema_generator=_WithEverySpelling))


def types_of(schema: Schema) -> list[str]:
    kinds = schema.get("type", [])
    return [kinds] if isinstance(kinds, str) else kinds


def within_budget(schema: Schema) -> Schema:
    """For a field whose description was not written for agents, and may not be the site's."""
    if "description" not in schema:
        return schema
    words = " ".join(schema["description"].split())
    return schema | {"description": cut(words, MAX_FIELD_DESCRIPTION)}


def as_clearable(schema: Schema) -> Schema:
    room = MAX_FIELD_DESCRIPTION - len(_HOW_TO_EMPTY) - len(". ")
    words = cut(schema.get("description", ""), room)
    if words[-1:].isalnum():
        words += "."
    described = {"description": f"{words} {_HOW_TO_EMPTY}".lstrip()}
    if "type" not in schema:
        rest = {key: value for key, value in schema.items() if key != "description"}
        return {"anyOf": [*rest.get("anyOf", [rest]), {"type": "null"}]} | described
    choices = {"enum": [*schema["enum"], None]} if "enum" in schema else {}
    return schema | {"type": [*types_of(schema), "null"]} | choices | described


def referred_to(schema: Schema, definitions: Schema) -> Schema:
    # Before 2.9, Pydantic wraps a reference that has a description.
    schema = cast(Schema, schema.get("allOf", [schema])[0])
    if "$ref" not in schema:
        return schema
    return cast(Schema, definitions[schema["$ref"].rpartition("/")[2]])


def _with_fields_on_top(whole: Schema) -> Schema:
    """A model that contains itself is only referred to there."""
    if "$defs" not in whole:
        return whole
    return referred_to(whole, whole["$defs"]) | {"$defs": whole["$defs"]}
