"""A JSON Schema for results files, generated from the table of quantities."""

from typing import Any

from regcheck.model.quantities import QUANTITIES, Quantity
from regcheck.text.cells import NUMBER


def results_schema() -> dict[str, Any]:
    """It knows each name and alias as the table spells it. regcheck itself also ignores case and separators."""
    properties: dict[str, Any] = {
        "skip": {"type": ["string", "boolean", "null"], "description": "Why the case is not attempted"},
        "error": {"type": ["string", "boolean", "null"], "description": "What went wrong"},
        "fstatistic": {"description": "R's triple of value, numdf and dendf", **_ref("vector")},
    }
    for quantity in QUANTITIES.values():
        for name in (quantity.name, *quantity.aliases.split()):
            properties[name] = {"description": quantity.meaning, **_shape(quantity)}
    words = f"^({NUMBER.pattern}|NA|NaN|[+-]?Inf(inity)?|< *{NUMBER.pattern})$"
    boxed = {"type": "array", "items": _ref("value"), "minItems": 1, "maxItems": 1}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "regcheck results",
        "type": "object",
        "properties": {"meta": {"description": "Free-form. Reports show its name and version."}},
        "additionalProperties": {"type": "object", "properties": properties, "additionalProperties": False},
        "$defs": {
            "value": {"anyOf": [{"type": ["number", "null"]}, {"type": "string", "pattern": words}, boxed]},
            "vector": _many("value"),
            "matrix": _many("vector"),
        },
    }


def _shape(quantity: Quantity) -> dict[str, str]:
    return _ref({"scalar": "value", "matrix": "matrix"}.get(quantity.axis.name, "vector"))


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _many(item: str) -> dict[str, Any]:
    as_list, by_label = {"type": "array", "items": _ref(item)}, {"type": "object", "additionalProperties": _ref(item)}
    return {"anyOf": [_ref(item), as_list, by_label]}
