"""The JSON Schema of scenario files, for editors and for the reference."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from .model import Scenario


class _ForYamlEditors(GenerateJsonSchema):
    """An editor reads `user: 7` as a number, where the loader reads every scalar as text."""

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def scenario_schema() -> dict[str, Any]:
    return {"$schema": _ForYamlEditors.schema_dialect} | Scenario.model_json_schema(schema_generator=_ForYamlEditors)
