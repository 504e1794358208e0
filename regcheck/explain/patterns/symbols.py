"""The symbols of which a factor or an offset is made, and the search for a few of them that give a number.

A product is a sum of logarithms, so one search serves both: which signed symbols, at most four, add up to a target?
All sums of two are sorted once for a fit, and four are found as two pairs that meet in the middle.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from regcheck.explain.trial import NO_ANSWER, Trial
from regcheck.model.problem import Array

Choices = NDArray[np.intp]
"""A row for each expression, of four indexes into the signed symbols: nothing, then each symbol, then each inverse."""

_MOST_PAIRS = 3000


class Symbol(NamedTuple):
    text: str
    price: float
    """Of two expressions that both hold, the one that costs less is stated."""
    value: Callable[[Trial], Any]


def _n(fit: Trial) -> float:
    return len(fit.case.kept.used)


def _p(fit: Trial) -> float:
    return len(fit.case.kept.columns)


def _plus(text: str, price: float, value: Callable[[Trial], float], shifts: Sequence[int]) -> list[Symbol]:
    def shifted(shift: int) -> Symbol:
        tail = f" {'+' if shift > 0 else '-'} {abs(shift)}" if shift else ""
        extra = 0.1 + 0.1 * abs(shift) + 0.05 * (shift > 0) if shift else 0
        return Symbol(text + tail, price + extra, lambda fit: value(fit) + shift)

    return [shifted(shift) for shift in shifts]


def _constant(number: int) -> Symbol:
    return Symbol(str(number), 1.25 if number in (1, 2) else 1.6, lambda _: number)


def _variance_of_y(fit: Trial) -> float:
    return float(np.var(fit.y, ddof=1)) if len(fit.y) > 1 else np.nan


COUNTS = [
    *_plus("n", 1, _n, [0, -1, -2, -3, -4, 1, 2, 3]),
    *_plus("n - p", 1, lambda fit: _n(fit) - _p(fit), [0, -1, -2, -3, -4, -5, 1, 2, 3]),
    *_plus("p", 1.1, _p, [0, -1, 1, 2]),
    Symbol("df_model", 1.5, lambda fit: _p(fit) - fit.case.intercept),
    Symbol("n - intercept", 1.5, lambda fit: _n(fit) - fit.case.intercept),
    Symbol("n - df_model - 1", 1.6, lambda fit: _n(fit) - _p(fit) + fit.case.intercept - 1),
    Symbol("n - df_model", 1.6, lambda fit: _n(fit) - _p(fit) + fit.case.intercept),
    Symbol("n + p", 1.5, lambda fit: _n(fit) + _p(fit)),
    Symbol("n - 2 * p", 1.7, lambda fit: _n(fit) - 2 * _p(fit)),
    Symbol("nrow(data)", 1.7, lambda fit: fit.case.n_rows),
    Symbol("nrow(data) - p", 1.7, lambda fit: fit.case.n_rows - _p(fit)),
    Symbol("ncol(x)", 1.7, lambda fit: len(fit.case.columns)),
    *_plus("sum(w)", 1.4, lambda fit: fit.weights.sum(), [0, -1]),
    Symbol("sum(w) - p", 1.6, lambda fit: fit.weights.sum() - _p(fit)),
    *_plus("G", 1.2, lambda fit: fit.n_clusters, [0, -1]),
]

_FACTORS = [
    *COUNTS,
    *map(_constant, [2, 3, 4, 5, 10, 100, 1000]),
    Symbol("mean(w)", 1.4, lambda fit: fit.weights.mean()),
    Symbol("max(w)", 1.8, lambda fit: fit.weights.max()),
    Symbol("sum(w^2)", 1.8, lambda fit: fit.weights @ fit.weights),
    Symbol("sigma", 1.3, lambda fit: fit.sigma),
    Symbol("sigma^2", 1.3, lambda fit: fit.variance),
    Symbol("RSS", 1.4, lambda fit: fit.ss_residual),
    Symbol("TSS", 1.4, lambda fit: fit.ss_total),
    Symbol("var(y)", 1.6, _variance_of_y),
    Symbol("sd(y)", 1.6, lambda fit: np.sqrt(_variance_of_y(fit))),
    Symbol("sum(y^2)", 1.7, lambda fit: fit.y @ fit.y),
    Symbol("mean(y)", 1.7, lambda fit: fit.y.mean()),
    Symbol("t_critical", 1.6, lambda fit: fit.t_critical),
    Symbol("log(10)", 1.8, lambda _: np.log(10)),
    Symbol("log(2)", 1.8, lambda _: np.log(2)),
    Symbol("pi", 1.8, lambda _: np.pi),
]


def _multiples(text: str, price: float, value: Callable[[float, float], float]) -> list[Symbol]:
    return [
        Symbol(text, price, lambda fit: value(np.float64(_n(fit)), _p(fit))),
        Symbol(f"2 * {text}", price + 0.2, lambda fit: 2 * value(np.float64(_n(fit)), _p(fit))),
        Symbol(f"{text} / 2", price + 0.3, lambda fit: value(np.float64(_n(fit)), _p(fit)) / 2),
    ]


_TERMS = [
    *map(_constant, [1, 2, 3, 4]),
    *_multiples("n", 1.2, lambda n, p: n),
    *_multiples("p", 1.3, lambda n, p: p),
    *_multiples("log(n)", 1.2, lambda n, p: np.log(n)),
    *_multiples("p * log(n)", 1.3, lambda n, p: p * np.log(n)),
    *_multiples("n * log(n)", 1.4, lambda n, p: n * np.log(n)),
    *_multiples("n * log(2 * pi)", 1.2, lambda n, p: n * np.log(2 * np.pi)),
    *_multiples("n * log(n / (n - p))", 1.4, lambda n, p: n * np.log(n / (n - p))),
    *_multiples("n * log(n / (n - 1))", 1.5, lambda n, p: n * np.log(n / (n - 1))),
    *_multiples("log(log(n))", 1.6, lambda n, p: np.log(np.log(n))),
    *_multiples("p * log(log(n))", 1.6, lambda n, p: p * np.log(np.log(n))),
    *_multiples("p * (p + 1) / (n - p - 1)", 1.5, lambda n, p: p * (p + 1) / (n - p - 1)),
    *_multiples("(p + 1) * (p + 2) / (n - p - 2)", 1.5, lambda n, p: (p + 1) * (p + 2) / (n - p - 2)),
    Symbol("intercept", 1.7, lambda fit: fit.case.intercept),
    Symbol("sum(log(w))", 1.5, lambda fit: fit.log_weights),
    Symbol("sum(log(w)) / 2", 1.5, lambda fit: fit.log_weights / 2),
]


def value_of(symbol: Symbol, fit: Trial) -> float:
    try:
        return float(symbol.value(fit))
    except NO_ANSWER:
        return np.nan


class Table:
    def __init__(self, symbols: Sequence[Symbol], is_product: bool) -> None:
        self._symbols, self.is_product = symbols, is_product
        self._prices = np.array([0, *[symbol.price for symbol in symbols] * 2])
        self._pairs = np.column_stack(np.triu_indices(len(self._prices)))
        self._values: WeakKeyDictionary[Trial, Array] = WeakKeyDictionary()
        self._sorted: WeakKeyDictionary[Trial, tuple[Array, Choices]] = WeakKeyDictionary()

    def values(self, fit: Trial) -> Array:
        """Of the signed symbols: their logarithms, for a product."""
        if fit not in self._values:
            values = np.array([value_of(symbol, fit) for symbol in self._symbols])
            values = np.log(values) if self.is_product else values
            self._values[fit] = np.concatenate([[0], values, -values])
        return self._values[fit]

    def _pairs_in_order(self, fit: Trial) -> tuple[Array, Choices]:
        if fit not in self._sorted:
            sums = self.values(fit)[self._pairs].sum(axis=1)
            order = np.argsort(sums)[: np.count_nonzero(~np.isnan(sums))]
            self._sorted[fit] = sums[order], self._pairs[order]
        return self._sorted[fit]

    def has_pair(self, fit: Trial, targets: Array, within: Array) -> NDArray[np.bool_]:
        sums = self._pairs_in_order(fit)[0]
        return sums.searchsorted(targets + within, "right") > sums.searchsorted(targets - within)

    def matches(self, fit: Trial, target: float, within: float, most: int) -> Choices:
        """The expressions of at most two, or at most four, symbols that give the target on this fit."""
        sums, pairs = self._pairs_in_order(fit)
        first, offsets = (pairs[::-1], sums[::-1]) if most > 2 else (np.zeros((1, 2), np.intp), np.zeros(1))
        low, high = sums.searchsorted(target - offsets - within), sums.searchsorted(target - offsets + within, "right")
        hits = np.flatnonzero((high > low) & np.isfinite(offsets))
        counts = (high - low)[hits]
        rows = np.repeat(hits, counts)
        columns = np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts - low[hits], counts)
        found = np.hstack([first[rows], pairs[columns]])
        found = found[found[:, 1] <= found[:, 2]]  # each set of symbols once
        return found[np.argsort(self.price(found), kind="stable")[:_MOST_PAIRS]]

    def price(self, choices: Choices) -> Array:
        return np.asarray(self._prices[choices].sum(axis=-1))

    def evaluate(self, choice: Choices, fit: Trial) -> float:
        total = self.values(fit)[choice].sum()
        return float(np.exp(total) if self.is_product else total)

    def write(self, choice: Choices, first: str = "") -> str:
        """The expression, applied to `first` if there is one."""
        count, indexes = len(self._symbols), [int(index) for index in choice]
        plain = [self._symbols[index - 1].text for index in indexes if 0 < index <= count]
        inverse = [self._symbols[index - 1 - count].text for index in indexes if index > count]
        if not self.is_product:
            return " - ".join([" + ".join(filter(None, [first, *plain])) or "0", *inverse])
        if not (first or inverse) and len(plain) == 1:
            return plain[0]
        above = " * ".join(filter(None, [first, *map(bracketed, plain)])) or "1"
        below = " * ".join(map(bracketed, inverse))
        return above if not inverse else f"{above} / {below if len(inverse) == 1 else f'({below})'}"


def bracketed(text: str) -> str:
    """If it is a sum."""
    depth = 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if not depth and text[at : at + 3] in (" + ", " - "):
            return f"({text})"
    return text


FACTORS, TERMS = Table(_FACTORS, is_product=True), Table(_TERMS, is_product=False)
