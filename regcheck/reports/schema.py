"""A JSON Schema for results files, generated from the table of quantities."""

import re
from collections.abc import Iterable
from typing import Any

from regcheck.model import axes
from regcheck.model.quantities import QUANTITIES, Quantity, fold
from regcheck.text.cells import NUMBER, WORDS

_OTHER_NAMES = {
    "skip": ("reason", "Why the case is not attempted"),
    "error": ("reason", "What went wrong"),
    "slope": ("scalar", "The coefficient of a model's only predictor"),
    "intercept": ("scalar", "The coefficient of the column of ones"),
    "fstatistic": ("vector", "R's triple of value, numdf and dendf"),
    "conf_int": ("matrix", "A lower and an upper confidence limit for each coefficient"),
    **dict.fromkeys(["anova", "anova_lm"], ("table", "The sequential (type I) ANOVA table")),
    "type2": ("table", "The type II ANOVA table"),
    "type3": ("table", "The type III ANOVA table"),
}


def results_schema() -> dict[str, Any]:
    """Its properties give editors the names to offer, and its patterns take every other spelling of them."""
    names = _OTHER_NAMES | {
        name: (_shape(quantity), quantity.meaning)
        for quantity in QUANTITIES.values()
        for name in (quantity.name, *quantity.aliases.split())
    }
    names["f_statistic"] = ("vector", QUANTITIES["f_statistic"].meaning)  # the triple's name, spelt another way
    spellings: dict[str, list[str]] = {}
    for name, (shape, _) in names.items():
        spellings.setdefault(shape, []).append(fold(name))
    case = {
        "type": "object",
        "properties": {name: {"description": meaning, **_ref(shape)} for name, (shape, meaning) in names.items()},
        "patternProperties": {_any_spelling(folded): _ref(shape) for shape, folded in spellings.items()},
        "additionalProperties": False,
    }
    number = NUMBER.pattern.replace("[+-]", "[+\u2212-]")
    text = f"^\\s*((<\\s*)?{number}|{'|'.join(''.join(map(_any_case, word)) for word in WORDS)})\\s*$"
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "regcheck results",
        "type": "object",
        "properties": {
            "$schema": {"type": "string"},
            "meta": {"description": "Free-form. Reports show its name and version."},
        },
        "patternProperties": {f"^{''.join(map(_any_case, 'meta'))}$": {}},
        "additionalProperties": case,
        "$defs": {
            "reason": {"anyOf": [{"type": ["string", "boolean", "null"]}, _many("reason", 1)]},
            "value": {"anyOf": [{"type": ["number", "null"]}, {"type": "string", "pattern": text}, _boxed("value")]},
            "scalar": {"anyOf": [_ref("value"), _many("value", 1)]},
            "vector": {"anyOf": [_ref("value"), _many("value"), _boxed("vector")]},
            "matrix": {"anyOf": [_ref("vector"), _many("vector"), _boxed("matrix")]},
            "table": {"type": ["array", "object"]},
        },
    }


def _shape(quantity: Quantity) -> str:
    return "scalar" if quantity.axis is axes.SCALAR else "matrix" if isinstance(quantity.axis, axes.Grid) else "vector"


def _any_case(letter: str) -> str:
    return f"[{letter}{letter.upper()}]" if letter.isalpha() else re.sub(r"\+", r"\\+", letter)


def _any_spelling(names: Iterable[str]) -> str:
    gap = "[ ._-]*"
    return f"^{gap}({'|'.join(gap.join(map(_any_case, name)) for name in dict.fromkeys(names))}){gap}$"


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _boxed(item: str) -> dict[str, Any]:
    return {"type": "array", "items": _ref(item), "minItems": 1, "maxItems": 1}


def _many(item: str, most: int | None = None) -> dict[str, Any]:
    limit = {"maxItems": most, "maxProperties": most} if most else {}
    return {"type": ["array", "object"], "items": _ref(item), "additionalProperties": _ref(item), **limit}
