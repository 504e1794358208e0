"""What is notable about a problem, in words. Faults with one symptom are told apart by the traits that they need."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from regcheck.fuzz.draft import CLUSTER, WEIGHTS, Draft
from regcheck.model.model import DEFAULT_LEVEL, Kept
from regcheck.model.problem import Array, Problem

NO_SPARE_ROW = "no residual degree of freedom"
ALIASED = "an aliased column"
WIDE = "more columns than rows"
PERFECT = "a perfect fit"
CONSTANT_Y = "a constant y"
ZERO_Y = "a y of all zeros"
CONSTANT_X = "a constant column"
ZERO_X = "a column of zeros"
ZERO_WEIGHT = "a weight of 0"
DEGENERATE = frozenset({NO_SPARE_ROW, ALIASED, WIDE, PERFECT, CONSTANT_Y, ZERO_Y, CONSTANT_X, ZERO_X, ZERO_WEIGHT})
"""These have faults of their own in many libraries, so a smaller problem that gains one may show another fault."""

_ROWS = (3, 4, 8, 16, 32, 64, 100, 250, 500, 1000, 2000, 4000)

Facts = Iterator[tuple[str, object]]


@np.errstate(all="ignore")
def traits_of(draft: Draft, problem: Problem, kept: Kept) -> frozenset[str]:
    complete, used = np.asarray(kept.complete), np.asarray(kept.used)
    weights = None if problem.weights is None else problem.weights[~np.isnan(problem.weights)]
    predictors = problem.x[complete, int(problem.intercept) :]
    facts = (
        *_of_the_model(draft, problem, kept),
        *_of_the_fit(problem, used, np.asarray(kept.columns)),
        *_of_numbers(problem.y[complete, None], "y", CONSTANT_Y, ZERO_Y),
        *_of_numbers(predictors, "column", CONSTANT_X, ZERO_X),
        *_of_rows(draft, problem, predictors),
        *(() if weights is None else _of_weights(weights)),
        *(() if problem.new_x is None else _of_new_rows(problem.new_x, problem.x[complete])),
    )
    return frozenset(trait for trait, holds in facts if holds)


def _of_the_model(draft: Draft, problem: Problem, kept: Kept) -> Facts:
    n, p, rank = len(kept.used), len(problem.columns), len(kept.columns)
    yield "an intercept" if draft.intercept else "no intercept", True
    yield "weights" if WEIGHTS in draft.data else "no weights", True
    yield "clusters", CLUSTER in draft.data
    yield "new rows", draft.new
    yield "a factor", draft.factors
    yield "two factors or more", len(draft.factors) > 1
    yield "an interaction", any(len(term) > 1 for term in draft.terms)
    yield "a predictor" if draft.terms else "no predictor", True
    yield "one predictor" if p - draft.intercept == 1 else "several predictors", draft.terms
    yield f"a level {'above' if draft.level > DEFAULT_LEVEL else 'below'} 0.95", draft.level != DEFAULT_LEVEL
    yield "a level other than 0.95", draft.level != DEFAULT_LEVEL
    yield "a level above 0.99", draft.level > 0.99
    yield f"a level of {draft.level:g}", draft.level != DEFAULT_LEVEL
    yield "a level of 0.5 or less", draft.level <= 0.5
    yield NO_SPARE_ROW, n == rank
    yield "one residual degree of freedom", n == rank + 1
    yield "as many rows as columns", n == p
    yield WIDE, n < p
    yield ALIASED, rank < p
    yield "one row", n == 1
    yield "two rows", n == 2
    yield from ((f"at most {most} rows", n <= most) for most in (3, 5, 10))
    yield from ((f"{least:,} rows or more", draft.n_rows >= least) for least in _ROWS)
    yield from ((f"{least} columns or more", p >= least) for least in (4, 8, 16, 32, 64))


def _of_the_fit(problem: Problem, used: NDArray[np.intp], kept: NDArray[np.intp]) -> Facts:
    roots = 1.0 if problem.weights is None else np.sqrt(problem.weights[used, None])
    x, y = problem.x[used][:, kept] * roots, problem.y[used, None] * roots
    lengths = np.linalg.norm(x, axis=0)
    basis, triangle = np.linalg.qr(x / lengths)
    unexplained = np.linalg.norm(y - basis @ (basis.T @ y))
    has_spare_row = len(used) > len(kept)
    yield PERFECT, has_spare_row and unexplained <= 1e-12 * np.linalg.norm(y)
    yield "residuals far smaller than y", has_spare_row and unexplained <= 1e-3 * np.linalg.norm(y)
    yield "a row of leverage 1", has_spare_row and (basis**2).sum(axis=1).max() > 1 - 1e-9
    yield "nearly dependent columns", np.abs(triangle.diagonal()).min() < 1e-2
    yield "columns of very different sizes", lengths.max() > 1e3 * lengths.min()


def _of_numbers(columns: Array, noun: str, constant: str, zero: str) -> Facts:
    low, high = columns.min(axis=0), columns.max(axis=0)
    size, steps = np.maximum(high, -low), np.diff(columns, axis=0)
    varies = low < high
    facts = {
        constant: ~varies & (len(columns) > 1),
        zero: size == 0,
        f"a {noun} of ones": ~varies & (low == 1),
        f"a {noun} of 0 and 1": varies & ((columns == 0) | (columns == 1)).all(axis=0),
        f"a {noun} of whole numbers": (columns == columns.round()).all(axis=0),
        f"a {noun} with a 0": (columns == 0).any(axis=0),
        f"a {noun} with ties": varies & (np.diff(np.sort(columns, axis=0), axis=0) == 0).any(axis=0),
        f"a {noun} with a negative value": low < 0,
        f"a negative {noun}": high < 0,
        f"a {noun} that sums to 0": varies & (columns.sum(axis=0) == 0),
        f"an ascending {noun}": varies & (steps >= 0).all(axis=0),
        f"a descending {noun}": varies & (steps <= 0).all(axis=0),
        f"a {noun} far from 0": varies & (size > 100 * (high - low)),
        **{f"a {noun} above 1e{power}": size > 10.0**power for power in (3, 6, 9, 12, 15)},
        **{f"a {noun} below 1e{power}": (size > 0) & (size < 10.0**power) for power in (-3, -6, -9, -12, -15)},
    }
    return ((trait, where.any()) for trait, where in facts.items())


def _of_rows(draft: Draft, problem: Problem, predictors: Array) -> Facts:
    complete = draft.complete_rows()
    yield "a missing value" if not complete.all() else "no missing value", True
    yield "a missing value in the first row", not complete[0]
    yield "a missing value in the last row", not complete[-1]
    yield "a missing predictor", np.isnan(problem.x).any()
    yield "a missing y", np.isnan(problem.y).any()
    yield "a missing weight", problem.weights is not None and np.isnan(problem.weights).any()
    rows = np.column_stack([predictors, problem.y[complete]])
    yield "repeated rows", len(set(map(bytes, rows))) < len(rows)
    for term in filter(draft.factors.issuperset, draft.terms):
        cells = np.column_stack([draft.data[name][complete] for name in term])
        yield "an empty cell", len(set(map(bytes, cells))) < math.prod(len(set(codes)) for codes in cells.T.tolist())
    for name in draft.factors:
        codes = draft.data[name]
        sizes = np.bincount(codes[complete].astype(int))
        yield "a level with one row", (sizes == 1).any()
        yield "a level with no complete row", not np.isin(codes[codes == codes], np.flatnonzero(sizes)).all()
        yield from (
            (f"a factor of {least} levels or more", np.count_nonzero(sizes) >= least) for least in (3, 6, 12, 24)
        )


def _of_weights(weights: Array) -> Facts:
    positive = weights[weights > 0]
    yield ZERO_WEIGHT, len(positive) < len(weights)
    yield "equal weights" if np.ptp(weights) == 0 else "unequal weights", True
    yield "whole weights", (weights == weights.round()).all()
    yield "weights that sum to 1", abs(weights.sum() - 1) < 1e-9
    yield "weights other than 1", (weights != 1).any()
    yield "a weight of 0 in the first row", weights[0] == 0
    yield "a weight of 0 in the last row", weights[-1] == 0
    for power in (3, 6, 9, 12):
        yield f"a weight below 1e-{power}", positive.min() < 10.0**-power
        yield f"a weight above 1e{power}", positive.max() > 10.0**power


def _of_new_rows(new_x: Array, x: Array) -> Facts:
    yield "one new row" if len(new_x) == 1 else "several new rows", True
    yield "a missing value in a new row", np.isnan(new_x).any()
    yield "a new row beyond the data", ((new_x < x.min(axis=0)) | (new_x > x.max(axis=0))).any()
