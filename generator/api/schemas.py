"""JSON Schemas made from the library's fields."""

from collections.abc import Iterable

from mldatagen.inputs.fields import Fields, json_values
from mldatagen.inputs.rules import one_or_more
from mldatagen.support.types import Json


def object_schema(properties: Json, required: Iterable[str] = ()) -> Json:
    rules = {"required": list(required), "additionalProperties": False}
    return {"type": "object", "properties": properties, **rules}


def fields_schema(fields: Fields, *, sweep: bool = False) -> Json:
    properties = {}
    for name, field in fields.items():
        schema = field.rule.schema()
        properties[name] = {
            **(one_or_more(schema) if sweep and field.sweepable else schema),
            **json_values(
                {"title": field.title, "description": field.help or None, "default": field.default}
            ),
        }
    return object_schema(properties, [name for name, field in fields.items() if field.required])
