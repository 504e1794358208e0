"""The same fit in doubles, with the data moved at random by as much as rounding may move them.

A stable solver gives the exact answer for data that are off by a few roundings of each column's length. Its errors
are not independent, so they do not average out over the rows as those of single entries would. Each entry is
therefore moved by a share of its column's length, as well as of its own size.
"""

from functools import cached_property

import numpy as np

from regcheck.judge.tolerance import EPSILON, NOISE_FACTOR
from regcheck.model.problem import Array
from regcheck.references.solution import Moments, Solution, lengths

# The nudges are of the full size that the tolerance allows, so that it also holds for squares of values near 0.
OF_AN_ENTRY = NOISE_FACTOR * EPSILON / 2
OF_A_COLUMN = 8 * EPSILON
# The error of a long sum grows with the root of its length. Where its terms are equal, or one dwarfs the rest,
# every rounding may go the same way, and the error grows with their count.
ROWS_TO_DOUBLE = 250
TIES_TO_DOUBLE = 200


class NudgedSolution(Solution):
    def __init__(self, exact: Solution, seed: int) -> None:
        rows, self.kept, self._exact = exact.rows, exact.kept, exact
        self.rows, self._random, self._sign = rows, np.random.default_rng(seed), (-1) ** seed
        self._of_a_column = OF_A_COLUMN * (1 + np.sqrt(len(rows.y) / ROWS_TO_DOUBLE) + rows.ties / TIES_TO_DOUBLE)
        x = rows.x[:, self.kept]
        self._sizes = np.abs(rows.y) + np.abs(rows.offset) + np.abs(x) @ np.abs(exact.coefficients)
        scaled, y = x[rows.is_used] * rows.roots[:, None], (rows.y - rows.offset)[rows.is_used] * rows.roots
        self._x = scaled + self._nudges(scaled)
        self._y = y + self._nudges((np.abs(rows.y) + np.abs(rows.offset))[rows.is_used] * rows.roots)
        basis, triangle = np.linalg.qr(self._x)
        signs = np.where(triangle.diagonal() < 0, -1.0, 1.0)
        self._basis, self.triangle = basis * signs, triangle * signs[:, None]
        self.inverse = np.linalg.inv(self.triangle)
        self.effects = self._y @ self._basis
        self.coefficients = self.inverse @ self.effects

    def _sizes_for(self, columns: Array) -> Array:
        return np.asarray(OF_AN_ENTRY * np.abs(columns) + self._of_a_column * lengths(columns))

    def _nudges(self, columns: Array) -> Array:
        return self._sizes_for(columns) * self._random.standard_normal(columns.shape)

    def _up_or_down(self, sizes: Array) -> Array:
        """By the full size, so that none among thousands of elements is left with little noise by chance."""
        return np.copysign(2 * sizes, self._random.random(sizes.shape) - 0.5)

    def blur(self, size: float | Array) -> float | Array:
        return self._sign * NOISE_FACTOR * EPSILON * size

    @cached_property
    def _outputs(self) -> tuple[Array, Array]:
        """The basis and the residuals, with rounding of their own: a fit would follow a row of leverage near 1."""
        rows = self.rows
        basis = self._basis + self._up_or_down(np.full(self._basis.shape, OF_AN_ENTRY + self._of_a_column))
        residuals = rows.y - rows.offset - rows.x[:, self.kept] @ self.coefficients + self.blur(self._sizes)
        own = self._up_or_down(self._sizes_for(self._sizes[rows.is_used] * rows.roots))
        residuals[rows.is_used] = (self._y - self._basis @ self.effects + own) / rows.roots
        return basis, residuals

    @cached_property
    def basis(self) -> Array:
        return self._outputs[0]

    @cached_property
    def residuals(self) -> Array:
        return self._outputs[1]

    @cached_property
    def fitted(self) -> Array:
        return self.rows.y - self.residuals

    @cached_property
    def room(self) -> Array:
        return np.asarray(1 - (self.basis**2).sum(axis=1))

    @cached_property
    def _new_x(self) -> Array:
        assert self.rows.problem.new_x is not None
        return self.rows.problem.new_x[:, self.kept]

    @cached_property
    def predicted(self) -> Array:
        moved = self._new_x @ (self.coefficients - self._exact.coefficients)
        return np.asarray(self._exact.predicted + moved + self.blur(np.abs(self._new_x) @ np.abs(self.coefficients)))

    @cached_property
    def new_basis(self) -> Array:
        return self._new_x @ self.inverse

    @cached_property
    def moments(self) -> Moments:
        data = np.column_stack([self.rows.x[:, -1], self.rows.y])
        _ = self._outputs  # the random numbers are drawn in one order, whatever is asked for first
        data += self._nudges(data)
        means = data.mean(axis=0)
        (sxx, sxy), (_, syy) = (data - means).T @ (data - means)
        return Moments(means[0], means[1], sxx, syy, sxy)
