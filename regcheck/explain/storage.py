"""Ways in which a right value is spoilt on its way out. Needs no numpy, so accepting `rounded` stays fast."""

import math
from array import array
from decimal import Decimal

from regcheck.explain.cause import Written
from regcheck.judge.tolerance import EPSILON
from regcheck.text.cells import Bound

LOOSEST_BOUND = 1e-3


def _decimal(cell: object) -> Decimal:
    if isinstance(cell, str):
        return Decimal(cell.strip().replace("\u2212", "-"))
    return Decimal(cell) if isinstance(cell, int | Decimal) else Decimal(repr(float(cell)))  # type: ignore[arg-type]


def digits_written(cell: object) -> int:
    number = _decimal(cell)
    return len(number.as_tuple().digits) if number else 0


def is_rounded(value: Written) -> bool:
    if isinstance(value.yours, Bound):
        return value.expected < value.yours.limit <= LOOSEST_BOUND
    if not math.isfinite(value.yours):
        return False
    excess = abs(value.yours - value.expected) - value.allowed

    def covers(number: Decimal) -> bool:
        exponent = int(number.as_tuple().exponent)
        return excess <= 0.5 * 10.0 ** min(exponent, 308 if number else 0)

    # Trailing zeros only narrow the interval, so most values are settled without fetching them.
    return covers(_decimal(value.yours).normalize()) and covers(_decimal(value.cell()))


def _single(number: float) -> float:
    return array("f", [number])[0]


def _looks_single(number: float) -> bool:
    """Is it a float32, written out in full or in the nine digits at most that one needs?"""
    return _single(number) == number or float(f"{number:.9g}") == number


def is_single(value: Written) -> bool:
    low, high = _single(value.expected - value.allowed), _single(value.expected + value.allowed)
    return math.isfinite(value.yours) and low <= _single(value.yours) <= high and _looks_single(value.yours)


def is_one_minus_cdf(value: Written) -> bool:
    """A difference from 1 is a whole number of half epsilons, and off by a few of them."""
    if not (value.is_p_value and value.yours >= 0 and abs(value.yours - value.expected) <= value.allowed + 4 * EPSILON):
        return False
    units = value.yours / (EPSILON / 2)
    return math.isclose(units, round(units), rel_tol=1e-13)
