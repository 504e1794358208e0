"""The kinds of column that real data have, degenerate ones included. Each table gives a kind's share of the draws."""

from collections.abc import Callable, Sequence

import numpy as np

from regcheck.fuzz.chance import Chance
from regcheck.model.problem import Array

Kind = Callable[[Chance, int], Array]


def measured(chance: Chance, n: int) -> Array:
    return chance.standard_normal(n).round(2)


def _whole(chance: Chance, n: int, low: int, high: int) -> Array:
    return np.floor(chance.uniform(low, high + 1, n))


def _one_apart(chance: Chance, column: Array, value: float) -> Array:
    column[chance.one_of(0, -1, int(chance.uniform(len(column))) - 1)] = value
    return column


def _symmetric(_: Chance, n: int) -> Array:
    return np.arange(1.0 - n, n, 2)


NUMBERS: dict[Kind, float] = {
    measured: 16,
    lambda chance, n: chance.standard_normal(n): 6,
    lambda chance, n: chance.uniform(0, 1, n).round(3): 6,
    lambda chance, n: chance.lognormal(1, chance.one_of(1, 1, 4), n).round(4): 6,
    lambda chance, n: -chance.uniform(1, 100, n).round(1): 7,
    lambda chance, n: _whole(chance, n, -9, 9): 8,
    lambda chance, n: _whole(chance, n, 1, chance.one_of(3, 5, 100, 100_000, 2**33)): 9,
    lambda chance, n: chance.poisson(chance.one_of(0.3, 2), n).astype(float): 4,
    lambda chance, n: _whole(chance, n, 0, 1): 7,
    lambda chance, n: 2 * _whole(chance, n, 0, 1) - 1: 2,
    lambda chance, n: np.arange(float(n)) + chance.one_of(0, 1, 1, 1990): 6,
    lambda chance, n: np.arange(n) / 10: 1.5,
    lambda chance, n: 1.7e9 + 86_400 * np.cumsum(_whole(chance, n, 1, 30)): 1.5,
    _symmetric: 3,
    lambda chance, n: np.cumsum(measured(chance, n)).round(2): 2,
    lambda chance, n: _one_apart(chance, measured(chance, n), chance.one_of(50, -1e3, 1e5)): 4,
    lambda chance, n: _one_apart(chance, np.zeros(n), 1): 2,
    lambda chance, n: np.full(n, chance.one_of(0.1, 2.0, 5.0, -3.0, 19.99)): 4,
    lambda chance, n: np.ones(n): 3,
    lambda chance, n: np.zeros(n): 3,
}

DERIVED: dict[Callable[[Chance, Array, Array], Array], float] = {
    lambda chance, a, b: a.copy(): 3,
    lambda chance, a, b: a * chance.one_of(2, -1, 0.5, 10): 2,
    lambda chance, a, b: a + b: 2,
    lambda chance, a, b: 1 - a: 2,
    lambda chance, a, b: a * a: 2,
    lambda chance, a, b: a * b: 1,
    lambda chance, a, b: a + np.abs(a).max() * chance.one_of(1e-1, 1e-2, 1e-3, 1e-4) * measured(chance, len(a)): 4,
}


def _positive(chance: Chance, n: int) -> Array:
    return chance.uniform(0.2, 5, n).round(2)


WEIGHTS: dict[Kind, float] = {
    _positive: 5,
    lambda chance, n: _whole(chance, n, 1, chance.one_of(2, 5, 5, 1000)): 5,
    lambda chance, n: np.full(n, chance.one_of(2.0, 0.5, 3.0, 0.1, 100.0)): 2.5,
    lambda chance, n: np.ones(n): 1.5,
    lambda chance, n: (shares := _positive(chance, n)) / shares.sum(): 1.5,
    lambda chance, n: chance.uniform(0.01, 1, n).round(2): 1,
    lambda chance, n: 10.0 ** _whole(chance, n, -4, 4): 1.5,
    lambda chance, n: _positive(chance, n) * 10.0 ** chance.one_of(-20, -12, -9, -6, 6, 9, 12): 2,
    lambda chance, n: _one_apart(chance, _positive(chance, n), 10.0 ** chance.one_of(-16, -13, -10, -7, 4, 7)): 2.5,
}

GROUPS: dict[Callable[[Chance, int, int], Array], float] = {
    lambda chance, n, k: np.arange(float(n)) % k: 2,
    lambda chance, n, k: np.arange(float(n)) * k // n: 2,
    lambda chance, n, k: chance.permutation(np.arange(float(n)) % k): 2,
    lambda chance, n, k: _whole(chance, n, 0, k - 1): 2,
    lambda chance, n, k: np.floor(k * chance.uniform(0, 1, n) ** 2): 1,
    lambda chance, n, k: _one_apart(chance, _whole(chance, n, 0, k - 2), chance.one_of(-1, k - 1)): 2,
}


def groups(chance: Chance, n: int, count: int) -> Array:
    codes = chance.weighted(GROUPS)(chance, n, count)
    return np.asarray(codes - codes.min())


def moved(chance: Chance, column: Array) -> Array:
    """Sometimes far from 0, and sometimes in other units."""
    if chance.happens(0.12):
        column = column + chance.one_of(10, 100, 1e3, 1e4, 1e5, 1e6, -100, -1e4)
    if chance.happens(0.16):
        column = column * 10.0 ** (chance.one_of(-1, 1) * chance.one_of(2, 3, 4, 6, 7, 9, 10, 12, 13, 16, 20, 40))
    return column


def response(chance: Chance, predictors: Sequence[Array], n: int) -> Array:
    """One that depends on the predictors: loosely, closely or exactly."""
    if chance.happens(0.13):
        return sum((chance.one_of(1, 2, -1, 3) * each for each in predictors), np.full(n, chance.one_of(0.0, 1.0, 5.0)))
    signal = np.zeros(n)
    for column in predictors[:6]:
        signal += chance.one_of(-3, -1, 0, 1, 2, 5) * (column - column[0]) / (np.ptp(column) or 1)
    digits = chance.one_of(0, 0, 0, 0, 0, 1, 1, 2, 4, 7)
    noise = chance.standard_normal(n) * 10.0**-digits
    if chance.happens(0.4):  # autocorrelated, fanning out, or heavy-tailed
        noise = chance.one_of(np.cumsum(noise), noise * np.arange(1, n + 1) / n, noise**3 * 100**digits)
    return (signal + noise).round(digits + chance.one_of(0, 2, 2, 3, 12))


def some_rows(chance: Chance, n: int) -> list[int]:
    """The first, the last, any one, or several."""
    several = chance.permutation(n)[: chance.between(1, max(2, chance.one_of(n // 4, n // 2, n - 2)))].tolist()
    return chance.one_of([0], [n - 1], several[:1], several, several)
