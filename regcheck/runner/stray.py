"""Tells an adapter's log from output that was meant as an answer and cannot be used as one."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any, NamedTuple

from regcheck.errors import RegcheckError, quoted, suggestion
from regcheck.model.quantities import fold, is_quantity
from regcheck.results.json_text import parse_json
from regcheck.store.suite import Suite

CUT_SHORT = "it is cut short, or spread over several lines"

_LOG_WORDS = {"meta", "log", "trace", "debug", "info", "warn", "warning", "error", "progress", "timing", "timings"}
_KEY_OF_OBJECT = re.compile(r"""["']([^"'{}]{1,200})["']\s*:\s*(?:\[\s*)?\{(?=\s*(?:["']([^"']{1,60}))?)""")
_CUT_IN_ID = re.compile(r'\{\s*"([^"{}:]{1,200})"?\s*:?')
_QUANTITY_KEY = re.compile(r'"([^"{}:,]{1,60})"\s*:')


class Stray(NamedTuple):
    """Something that was meant as an answer."""

    case: str | None
    problem: str
    line: str


def object_in(line: bytes) -> dict[str, Any] | None:
    with suppress(RegcheckError):
        return parse_json(line) if line[:1] == b"{" else None
    return None


def object_within(line: str) -> dict[str, Any] | None:
    return object_in(line[line.find("{") : line.rfind("}") + 1].encode())


def is_prefixed_log(line: str, suite: Suite) -> bool:
    """Text, then a whole JSON object that holds no answer."""
    inner = None if '"' in line.partition("{")[0] else object_within(line)
    if inner is None:
        return False
    if is_log_record(inner):
        return not any(suite.spelt(key) and is_answer(inner, key) for key in inner)
    return not any(map(_is_answer_key, _QUANTITY_KEY.findall(line)))


def is_answer(document: dict[str, Any], key: str) -> bool:
    """For a key that is a case id. A log record has plain fields, such as a level or a message, and no quantities."""
    values = document[key]
    return isinstance(values, dict) and (not is_log_record(document) or any(map(_is_answer_key, values)))


def is_log_record(document: dict[str, Any]) -> bool:
    return any(not isinstance(value, dict | list) for key, value in document.items() if key not in ("meta", "$schema"))


def misshapen(document: dict[str, Any], suite: Suite, line: str) -> Iterator[Stray]:
    """In a line of valid JSON: answers under a name that is no case's, or in the wrong shape."""
    shape = 'it is not of the form {"CASE": {"QUANTITY": ...}}'
    named = next((suite.spelt(str(document[key])) for key in ("case", "id") if key in document), None)
    rest = [value for key, value in document.items() if key not in ("case", "id") and not _is_answer_key(key)]
    is_flat = not rest and any(map(_is_value, document))
    if is_flat or (named and rest and all(map(_holds_quantities, rest))):
        yield Stray(named, shape, line)
        return
    is_log = is_log_record(document)
    for key, value in document.items():
        if id := suite.spelt(key):
            if isinstance(value, list) and any(map(_holds_quantities, value)):
                yield Stray(id, shape, line)
        elif not isinstance(value, dict) or fold(key) in _LOG_WORDS or (is_log and key != next(iter(document))):
            continue
        elif _holds_quantities(value):
            hint = suggestion(key, suite.ids, "")
            if hint or (not is_log and (all(map(_is_answer_key, value)) or "coefficients" in value)):
                yield Stray(None, f"there is no case {quoted(key)}. {hint}".rstrip(". "), line)
        elif not is_log:
            wrapped = (suite.spelt(inner) for inner in value if _holds_quantities(value[inner]))
            yield from (Stray(id, shape, line) for id in wrapped if id)


def garbled(lines: Sequence[str], suite: Suite) -> Iterator[Stray]:
    """In a stretch of lines that are not JSON objects. They are read end to end, since a break may fall anywhere."""
    ends, seen = list(accumulate(map(len, lines))), set()
    for match in _KEY_OF_OBJECT.finditer(text := "".join(lines)):
        number = min(bisect_right(ends, match.start()), len(lines) - 1)
        if match[0][0] == "'" and not lines[number].startswith("{"):
            continue  # a log that shows a Python dict
        is_first_key = text[max(0, match.start() - 20) : match.start()].rstrip().endswith("{")
        id = suite.spelt(match[1])
        if id or (is_first_key and _is_misspelt(match[1], match[2], suite)):
            seen.add(number)
            yield Stray(id, _problem(lines[number]), lines[number])
    for number, line in enumerate(lines):
        if number not in seen and _is_fragment(line, suite):
            yield Stray(None, _problem(line), line)


def _is_value(name: str) -> bool:
    return is_quantity(name) or fold(name) in ("slope", "intercept", "confint", "anova", "type2", "type3")


def _is_answer_key(name: str) -> bool:
    return _is_value(name) or fold(name) in ("skip", "error")


def _holds_quantities(value: object) -> bool:
    return isinstance(value, dict) and any(map(_is_value, value))


def _is_misspelt(key: str, first_name: str | None, suite: Suite) -> bool:
    if not first_name or not _is_value(first_name) or fold(key) in _LOG_WORDS | {"data", "newdata"}:
        return False
    return first_name not in ("rank", "n_obs") or bool(suggestion(key, suite.ids, ""))  # logs often show those two


def _is_fragment(line: str, suite: Suite) -> bool:
    """An answer that breaks off in its case id, one that is damaged there, or the end of one."""
    if cut := _CUT_IN_ID.fullmatch(line):
        return any(id.startswith(cut[1]) for id in suite.ids)
    surplus = line.count("}") - line.count("{")
    if line.endswith("}}") and surplus > 0:
        return any(map(_is_value, _QUANTITY_KEY.findall(line)))
    if not (line.startswith("{") or line.endswith("}}")):
        return False
    head = line[:400].partition(",")[0]
    names = _QUANTITY_KEY.findall(head)
    return any(map(_is_value, names)) and not _LOG_WORDS.intersection(map(fold, names))


def _problem(line: str) -> str:
    if line.count("{") != line.count("}") or "{" not in line or line.startswith('"'):
        return CUT_SHORT
    if not (line.startswith("{") and line.endswith("}")):
        return "it shares its line with other text"
    try:
        parse_json(line.encode())
    except RegcheckError as error:
        return "JSON needs double quotes" if line.startswith("{'") else f"{error.message}. {error.hint}".rstrip(". ")
    return CUT_SHORT
