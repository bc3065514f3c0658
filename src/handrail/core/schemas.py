"""An input model as the plain JSON Schema that agents read best."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from handrail.core.models import Input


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


def input_schema(
    model: type[Input], without: frozenset[str] = frozenset(), require: frozenset[str] = frozenset()
) -> dict[str, Any]:
    whole = model.model_json_schema(schema_generator=_Plain)
    properties = {name: part for name, part in whole["properties"].items() if name not in without}
    required = [name for name in properties if name in require or name in whole.get("required", ())]
    return {
        "type": "object",
        "properties": properties,
        **({"required": required} if required else {}),
        "additionalProperties": False,
        **({"$defs": whole["$defs"]} if "$defs" in whole else {}),
    }
