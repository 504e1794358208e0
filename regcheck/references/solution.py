"""The linear algebra of one fit, from which every statistic follows with no further cancellation."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regcheck.model.problem import Array, Problem


class Rows:
    """A problem's complete rows."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.complete = np.flatnonzero(problem.complete_rows())
        self.x, self.y = problem.x[self.complete], problem.y[self.complete]
        self.weights = np.ones_like(self.y) if problem.weights is None else problem.weights[self.complete]
        self.offset = np.zeros_like(self.y) if problem.offset is None else problem.offset[self.complete]
        self.is_used = self.weights > 0
        self.used = self.complete[self.is_used]
        self.roots = np.sqrt(self.weights[self.is_used])

    @cached_property
    def ties(self) -> float:
        """How many responses repeat an earlier one, or are dwarfed by the heaviest row."""
        return max(len(self.y) - len(np.unique(self.y)), 3 * float(self.weights.max() / self.weights.mean()))


class Moments(NamedTuple):
    """Of the last column and the response. The sums are about the means."""

    x_mean: float
    y_mean: float
    sxx: float
    syy: float
    sxy: float


class Solution:
    """On the kept columns, with each used row scaled by the root of its weight, x = basis @ triangle."""

    rows: Rows
    kept: NDArray[np.intp]
    coefficients: Array
    basis: Array
    triangle: Array
    inverse: Array
    """Of the triangle."""
    effects: Array
    """The scaled response's coordinates in the basis."""
    fitted: Array
    residuals: Array
    """Like the fitted values: unweighted, and for every complete row."""
    room: Array
    """1 less the leverage."""
    predicted: Array
    new_basis: Array
    """The new rows times the inverse."""
    moments: Moments
    shift = 0.0
    """How far rounding may move a weighted residual, up or down."""

    def blur(self, size: float | Array) -> float | Array:
        """What a subtraction of numbers of this size adds to its result. Nothing, in exact arithmetic."""
        return 0.0


def lengths(matrix: Array, axis: int = 0) -> Array:
    """Euclidean lengths, with no overflow or underflow from the squares."""
    largest = np.abs(matrix).max(axis=axis, keepdims=True, initial=np.finfo(float).tiny)
    return np.asarray(largest.squeeze(axis) * np.sqrt(((matrix / largest) ** 2).sum(axis=axis)))
