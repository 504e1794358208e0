"""JSON and JSON Lines. What is wrong with a text is found from the text, and jiter's own words are only passed on."""

import re
from contextlib import suppress
from typing import Any

import jiter

from regcheck.errors import RegcheckError, quoted

_DEEPEST = 200
_TOKEN = rb'"(?:[^"\\]|\\.)*+"?|[\[\]{}]|(?P<bare>[^\s"\[\]{},:]+)'
_BARE = rb"true|false|null|NaN|-?Infinity|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"
_HINT = "Besides strict JSON, only NaN and Infinity may stand unquoted."


def parse_json(content: bytes, as_written: bool = False) -> Any:
    """With `as_written`, numbers keep their trailing zeros, which is slower."""
    try:
        return _parse(content, as_written)
    except ValueError as error:
        raise _refusal(content, error) from None
    except ArithmeticError:
        raise RegcheckError("a number has an exponent too large to read") from None


def json_documents(content: bytes, as_written: bool) -> list[tuple[int | None, Any]]:
    """The one document, or each line's with its number."""
    with suppress(ValueError, ArithmeticError):
        return [(None, _parse(content, as_written))]
    first, *rest = re.split(rb"[\r\n]", content.strip(), maxsplit=1)
    if not (rest and _is_json(first)):
        return [(None, parse_json(content, as_written))]
    documents: list[tuple[int | None, Any]] = []
    for number, line in enumerate(content.splitlines(), 1):
        if line.strip():
            try:
                documents.append((number, parse_json(line, as_written)))
            except RegcheckError:
                parse_json(b"\n" * (number - 1) + line, as_written)  # fails again, now with the file's line number
    return documents


def _parse(content: bytes, as_written: bool) -> Any:
    return jiter.from_json(content, catch_duplicate_keys=True, float_mode="decimal" if as_written else "float")


def _is_json(content: bytes) -> bool:
    try:
        jiter.from_json(content)
    except ValueError:
        return False
    return True


def _refusal(content: bytes, problem: ValueError) -> RegcheckError:
    if _is_json(content):
        return RegcheckError(f"a value is given twice: {problem}", "Keep one of them.")
    depth, is_bare = 0, re.compile(_BARE).fullmatch
    for token in re.finditer(_TOKEN, content):
        if token["bare"] and not is_bare(token[0]):
            word = quoted(token[0].decode(errors="replace"))
            return RegcheckError(f"not valid JSON: it holds the bare word {word} ({problem})", _HINT)
        depth += (token[0] in b"[{") - (token[0] in b"]}")
        if depth > _DEEPEST:
            return RegcheckError(f"it is nested deeper than the limit of {_DEEPEST} levels")
    return RegcheckError(f"not valid JSON: {problem}", "Write one JSON object in all, or a whole one on each line.")
