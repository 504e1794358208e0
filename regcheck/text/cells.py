"""What one written value means."""

import math
import re
from numbers import Number

import jiter

from regcheck.errors import RegcheckError, quoted

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,4})?")
NO_NUMBER = ("na", "nan", "-nan", "n/a", "#n/a", "null")
WORDS = dict.fromkeys(NO_NUMBER, math.nan)
WORDS |= {sign + word: float(sign + "inf") for sign in ("", "+", "-") for word in ("inf", "infinity")}
_DIGITS_ALIKE = bytes.maketrans(b"123456789E", b"000000000e")


class Bound(float):
    """A p-value written as "<2e-16". As a float it is -1, which no p-value matches."""

    limit: float

    def __new__(cls, limit: float) -> "Bound":
        bound = super().__new__(cls, -1.0)
        bound.limit = limit
        return bound

    def __getnewargs__(self) -> tuple[float]:
        return (self.limit,)


def number_in(cell: object, is_p_value: bool) -> float:
    if type(cell) is float:
        return cell
    if cell is None:
        return math.nan
    if isinstance(cell, str):
        text = cell.strip().replace("\u2212", "-")
        if NUMBER.fullmatch(text):
            return float(text)
        if text.casefold() in WORDS:
            return WORDS[text.casefold()]
        if is_p_value and text[:1] == "<" and NUMBER.fullmatch(text[1:].lstrip()):
            return Bound(float(text[1:]))
    elif isinstance(cell, Number) and not isinstance(cell, bool | complex):
        try:
            return float(cell)  # type: ignore[arg-type]
        except OverflowError:
            raise RegcheckError("a number is too large for a double") from None
    hint = 'Write a number with a decimal point, or null or "NA" where there is none.'
    if isinstance(cell, list | dict):
        hint = "A vector is a flat list, or an object keyed by label."
    raise RegcheckError(f"{quoted(cell)} is not a number", hint)


def plain_numbers(cells: list[str]) -> list[float] | None:
    """What `number_in` gives for each cell, but at once. None where some cell needs a closer look."""
    text = ",".join(cells).encode(errors="replace").replace(b"NA", b"NaN")
    marks = text.translate(_DIGITS_ALIKE, b"+-")
    if marks.translate(None, b"0.e,Na") or b"e00000" in marks:
        return None
    try:
        numbers = list(map(float, jiter.from_json(b"[%b]" % text)))  # several times as fast as float alone
    except (ValueError, OverflowError):
        return None
    return numbers if len(numbers) == len(cells) else None


def holds_number(value: object) -> bool:
    """Of a cell, or of any cell in a row of them."""
    if isinstance(value, list | dict):
        return any(map(holds_number, value.values() if isinstance(value, dict) else value))
    if isinstance(value, str):
        return value.strip().casefold() not in NO_NUMBER
    return value is not None and value == value


def as_json(value: float) -> float | str | None:
    """The value as strict JSON holds it, and as `number_in` reads it back."""
    if isinstance(value, Bound):
        return f"<{value.limit:g}"
    if math.isfinite(value):
        return value
    return None if math.isnan(value) else "Inf" if value > 0 else "-Inf"
