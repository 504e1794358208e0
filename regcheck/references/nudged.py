"""The same fit in doubles, with the data moved at random by as much as rounding may move them.

A stable solver gives the exact answer for data that are off by a few roundings of each column's length. Its errors
are not independent, so they do not average out over the rows as those of single entries would. Each entry is
therefore moved by a share of its column's length, as well as of its own size.
"""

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
        self.rows, self.kept = rows, kept = exact.rows, exact.kept
        self._random, self._sign = np.random.default_rng(seed), -1.0 if seed % 2 else 1.0
        self._of_a_column = OF_A_COLUMN * (1 + np.sqrt(len(rows.y) / ROWS_TO_DOUBLE) + rows.ties / TIES_TO_DOUBLE)
        x, y, y_sizes = rows.x[:, kept], rows.y - rows.offset, np.abs(rows.y) + np.abs(rows.offset)
        scaled_x = x[rows.is_used] * rows.roots[:, None]
        scaled_y = y[rows.is_used] * rows.roots + self._nudges(y_sizes[rows.is_used] * rows.roots)
        basis, self.triangle = np.linalg.qr(scaled_x + self._nudges(scaled_x))
        self.inverse = np.asarray(np.linalg.inv(self.triangle), float)
        self.effects = scaled_y @ basis
        self.coefficients = self.inverse @ self.effects

        # The results get rounding of their own, since the fit would follow any nudge to a row of leverage near 1.
        sizes = y_sizes + np.abs(x) @ np.abs(exact.coefficients)
        own = self._up_or_down(self._sizes_for(sizes[rows.is_used] * rows.roots))
        self.shift = self._sign * float(np.median(np.abs(own)))
        self.residuals = y - x @ self.coefficients + self.blur(sizes)
        self.residuals[rows.is_used] = (scaled_y - basis @ self.effects + own) / rows.roots
        self.fitted = rows.y - self.residuals
        self.basis = basis + self._up_or_down(np.full(basis.shape, OF_AN_ENTRY + self._of_a_column))
        self.room = 1 - np.einsum("ij,ij->i", self.basis, self.basis)
        if rows.problem.new_x is not None:
            new_x = rows.problem.new_x[:, kept]
            moved = new_x @ (self.coefficients - exact.coefficients)
            self.predicted = exact.predicted + moved + self.blur(np.abs(new_x) @ np.abs(self.coefficients))
            self.new_basis = new_x @ self.inverse
        if rows.x.shape[1] <= 2:
            self.moments = self._moments(np.column_stack([rows.x[:, -1], rows.y]))

    def _moments(self, data: Array) -> Moments:
        data = data + self._nudges(data)
        means = data.mean(axis=0)
        (sxx, sxy), (_, syy) = (data - means).T @ (data - means)
        return Moments(means[0], means[1], sxx, syy, sxy)

    def _sizes_for(self, columns: Array) -> Array:
        return np.asarray(OF_AN_ENTRY * np.abs(columns) + self._of_a_column * lengths(columns))

    def _nudges(self, columns: Array) -> Array:
        return self._sizes_for(columns) * self._random.standard_normal(columns.shape)

    def _up_or_down(self, sizes: Array) -> Array:
        """By the full size, so that none among thousands of elements is left with little noise by chance."""
        return np.copysign(2 * sizes, self._random.random(sizes.shape) - 0.5)

    def blur(self, size: float | Array) -> float | Array:
        return self._sign * NOISE_FACTOR * EPSILON * size
