"""The JSON Schema of a scenario file, made from the models that check one."""

from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from fracas.scenario.plan import Plan

_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum"}


class _ForToml(GenerateJsonSchema):
    """Describes what is written in the file, which is not quite what the models hold."""

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        # Pydantic leaves its own names on bounds that are put round a validator.
        described = super().generate_inner(schema)
        return {_BOUNDS.get(key, key): value for key, value in described.items()}

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])  # TOML has no null.

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if value is not None}

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().function_before_schema(schema)
        if "items" in described:  # These are the lists for which one item may stand alone.
            return {"anyOf": [described, described["items"]]}
        return described

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> dict[str, Any]:
    """For editors, which can then complete, explain and check the keys."""
    schema = TypeAdapter(Plan).json_schema(schema_generator=_ForToml)
    unit_type = schema["$defs"]["UnitType"]
    del unit_type["required"]
    unit_type["properties"]["name"]["description"] = "By default the name of its table."
    return {"$schema": _ForToml.schema_dialect, **schema, "title": "fracas scenario"}
