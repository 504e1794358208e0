"""Which numbers are the plainest to read, and ways to make a column plainer that each keep something of it."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from regcheck.fuzz.chance import Chance
from regcheck.fuzz.design import distinct
from regcheck.fuzz.draft import CLUSTER, RESPONSE, WEIGHTS, Draft
from regcheck.model.problem import Array

_PATTERNS = {RESPONSE: (1, 3, 2, 5, 4, 9, 6), WEIGHTS: (1, 2, 3, 2), CLUSTER: (1, 2)}

Rewrite = Callable[[Array, Array], Array]
"""Takes a column and its plainest form."""


def plainest(draft: Draft, name: str, n: int) -> Array:
    """Digits with nothing special about them: no such column depends on the others, and no fit is perfect."""
    if name in draft.factors:
        levels = max(2, len(distinct(draft.data[name])))
        return np.arange(float(n)) // (1 + sorted(draft.factors).index(name)) % levels
    pattern = _PATTERNS.get(name) or _digits(draft.numeric.index(name))
    return np.resize(np.array(pattern, float), n)


@cache
def _digits(place: int) -> tuple[int, ...]:
    if place < 2:
        return ((1, 2, 3, 4, 5, 6, 7, 8, 9), (2, 1, 5, 3, 3, 8, 1, 4, 9, 6, 7))[place]
    return tuple(Chance(0, place).randint(1, 10, 101).tolist())


def clutter(column: Array) -> float:
    """Grows with the digits, signs and exponents that a reader must take in. 1 to 9 count for nothing."""
    return sum(map(_clutter, column.tolist()))


def _clutter(value: float) -> float:
    if not 0 < abs(value) < math.inf:
        return 0.5 if value == 0 else 40
    digits = len(repr(abs(value)).partition("e")[0].replace(".", "").strip("0"))
    exponent = math.floor(math.log10(abs(value)))
    return 2 * (digits - 1) + (value < 0) + (exponent < 0) + abs(exponent) / 4


def rounded(column: Array, digits: int) -> Array:
    return np.array([float(f"{value:.{digits}g}") for value in column.tolist()])


def _unit(column: Array) -> int:
    """The power of ten of the largest value."""
    largest = np.abs(np.nan_to_num(column)).max()
    return math.floor(math.log10(largest)) if largest else 0


def _times_ten_to(exponent: int, column: Array) -> Array:
    return rounded(column * 10.0**exponent, 15)


def _ranks(column: Array, _: Array) -> Array:
    """Keeps order and ties."""
    return np.searchsorted(distinct(column), column) + 1 + 0 * column


def _signed_ranks(column: Array, plain: Array) -> Array:
    """Keeps signs and zeros too."""
    return np.asarray(np.sign(column) * (_ranks(np.abs(column), plain) - (column == 0).any()))


def _about_its_offset(column: Array, plain: Array, nearer: int = 0) -> Array:
    low = np.nanmin(column, keepdims=True)
    offset = rounded(low, 1) / 10.0**nearer
    return rounded(offset + _times_ten_to(_unit(column - low), _ranks(column, plain) - 1), 15)


def _extremes_alone(column: Array, plain: Array) -> Array:
    return np.where((np.abs(column) >= 0.01) & (np.abs(column) < 100), plain, rounded(column, 1))


REWRITES: list[Rewrite] = [
    lambda _, plain: plain,
    lambda column, plain: np.where(np.isnan(column) | (column == 0), column, plain),
    _ranks,
    _signed_ranks,
    lambda column, plain: _times_ten_to(_unit(column), plain + 0 * column),
    _extremes_alone,
    *(partial(_about_its_offset, nearer=nearer) for nearer in (0, 1)),
    *(partial(lambda digits, column, _: rounded(column, digits), digits) for digits in (1, 2, 4, 8)),
    lambda column, _: np.floor(column) + 0.5,
    lambda column, _: _times_ten_to(-_unit(column), column),
    lambda column, _: _times_ten_to(-int(_unit(column) / 2), column),
    lambda column, _: _times_ten_to(-int(np.sign(_unit(column))), column),
    lambda column, _: np.abs(column),
    lambda column, plain: np.where(np.isnan(column), plain, column),
]

FACTOR_REWRITES: list[Rewrite] = [
    lambda _, plain: plain,
    lambda column, plain: np.where(np.isnan(column), plain, column),
]
