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


def digits_needed(value: float) -> int:
    return len(_decimal(value).normalize().as_tuple().digits)


def may_be_rounded(value: float) -> bool:
    """A double that nothing has rounded needs some 16 digits."""
    return float(f"{value:.12g}") == value


def by_rounding(value: Written) -> float | None:
    if isinstance(value.yours, Bound):
        return value.yours.limit if value.expected < value.yours.limit <= LOOSEST_BOUND else None
    if not math.isfinite(value.yours):
        return None
    excess = abs(value.yours - value.expected) - value.allowed
    if excess > 1e-11 * abs(value.yours) and not may_be_rounded(value.yours):
        return None
    # Trailing zeros only narrow the interval, so most values are settled without fetching them.
    if excess > half_unit(_decimal(value.yours).normalize()):
        return None
    reach = half_unit(_decimal(value.cell()))
    return reach if excess <= reach else None


def half_unit(cell: object) -> float:
    """Of the last digit written."""
    number = _decimal(cell)
    return max(0.5 * 10.0 ** min(int(number.as_tuple().exponent), 308 if number else 0), math.ulp(0))


def _single(number: float) -> float:
    return array("f", [number])[0]


def _looks_single(number: float) -> bool:
    """Is it a float32, written out in full or in the nine digits at most that one needs?"""
    return _single(number) == number or float(f"{number:.9g}") == number


def as_single(value: Written) -> float | None:
    if not (math.isfinite(value.yours) and _looks_single(value.yours)):
        return None
    fits = _single(value.expected - value.allowed) <= _single(value.yours) <= _single(value.expected + value.allowed)
    return max(abs(value.yours) * 2.0**-24, 2.0**-149) if fits else None


def as_one_minus_cdf(value: Written) -> float | None:
    """A difference from 1 is a whole number of half epsilons, and off by a few of them."""
    if not (value.is_p_value and value.yours >= 0 and abs(value.yours - value.expected) <= value.allowed + 4 * EPSILON):
        return None
    units = value.yours / (EPSILON / 2)
    # Landing on that grid is itself the sign, so the evidence is as fine as the test.
    return 1e-13 * (value.yours or EPSILON) if math.isclose(units, round(units), rel_tol=1e-13) else None
