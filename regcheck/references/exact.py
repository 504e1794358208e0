"""Least squares in 120 digits, rounded to doubles only at the end."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from operator import mul
from typing import Any, TypeVar

import numpy as np
from flint import arb, arb_mat, ctx

from regcheck.model.problem import Array
from regcheck.references.solution import Moments, Rows, Solution, lengths

T = TypeVar("T")
Cells = list[list[Any]]

BITS = 400
_NOTHING = 1e-70
"""Relative to what it came from, anything smaller is an exact 0 that the last of the bits missed."""
_BLOCK_CELLS = 100_000
_precision_lock = threading.RLock()


@contextmanager
def _precisely() -> Iterator[None]:
    with _precision_lock:  # the precision is one setting for the whole process
        before, ctx.prec = ctx.prec, BITS
        try:
            yield
        finally:
            ctx.prec = before


def _exactly(formula: Callable[[Any], T]) -> "cached_property[T]":
    return cached_property(_precisely()(formula))


class ExactSolution(Solution):
    def __init__(self, rows: Rows, kept: Sequence[int] | None = None) -> None:
        """Without `kept`, the columns are chosen by R's rule, with nothing left to rounding."""
        self.rows = rows
        self._width = rows.x.shape[1]
        self._blocks = _blocks(np.column_stack([rows.x, rows.y, rows.offset]))
        self._wanted, self._chosen = kept, list[int]()
        self.remainders = np.zeros(self._width)
        """What the columns kept before it leave of each column, as a share of its length."""
        with _precisely():
            self._products = self._gram().tolist()
            *of_x, of_y, of_offset = self._products
            self._triangle, inverse = self._factor([row[:-2] for row in of_x], 0)
            self._inverse = arb_mat([*inverse, *[[0] * self._width] * 2])  # y and the offset take no part
            with_response = arb_mat([[y - offset for y, offset in zip(of_y, of_offset, strict=True)]])
            self._effects = (with_response * self._inverse).mid().transpose()
            self._coefficients = (self._inverse * self._effects).mid()
            self._size = float(of_y[-2].sqrt() + of_offset[-1].sqrt())
        self.kept = np.array(self._chosen, np.intp)

    def _gram(self) -> Any:
        gram, weights = arb_mat(self._width + 2, self._width + 2), iter(self.rows.weights.tolist())
        for block in self._blocks:
            weighted = block
            if self.rows.problem.weights is not None:
                by_cell = np.repeat(np.array([*map(arb, islice(weights, block.nrows()))]), block.ncols())
                weighted = arb_mat(block.nrows(), block.ncols(), list(map(mul, block.entries(), by_cell)))
            gram += block.transpose() * weighted
        return gram.mid()

    def _factor(self, gram: Cells, first: int) -> tuple[Cells, Cells]:
        """Cholesky's triangle and its inverse, half by half. A column that is dropped has zeros in the inverse."""
        if len(self._chosen) == len(self.rows.used):  # nothing can remain of any further column
            zeros = [[0] * len(gram)] * len(gram)
            return zeros, zeros
        if len(gram) == 1:
            [[rest]] = gram
            share = self.remainders[first] = float((rest / self._products[first][first]).sqrt()) if rest > 0 else 0.0
            is_wanted = share > self.rows.problem.tol if self._wanted is None else first in self._wanted
            if not (is_wanted and share**2 > _NOTHING):
                return [[0]], [[0]]
            self._chosen.append(first)
            return [[rest.sqrt().mid()]], [[rest.rsqrt().mid()]]
        half = len(gram) // 2
        left, left_inverse = self._factor([row[:half] for row in gram[:half]], first)
        across = (arb_mat(left_inverse).transpose() * arb_mat([row[half:] for row in gram[:half]])).mid()
        rest = arb_mat([row[half:] for row in gram[half:]]) - across.transpose() * across
        right, right_inverse = self._factor(rest.mid().tolist(), first + half)
        corner = -(arb_mat(left_inverse) * across * arb_mat(right_inverse)).mid()
        return _joined(left, across, right), _joined(left_inverse, corner, right_inverse)

    def _per_row(self, y: int, offset: int, fit: int) -> Array:
        """A sum of multiples of the response, the offset and the columns' part of the fitted value."""
        parts = self._coefficients * fit
        parts[self._width, 0], parts[self._width + 1, 0] = y, offset
        return _snapped(_product(self._blocks, parts)[:, 0], np.abs(self.rows.y).max() + np.abs(self.rows.offset).max())

    @_exactly
    def inverse(self) -> Array:
        return _doubles(self._inverse)[self.kept][:, self.kept]

    @_exactly
    def triangle(self) -> Array:
        return np.array(self._triangle, float)[self.kept][:, self.kept]

    @_exactly
    def effects(self) -> Array:
        return _snapped(_doubles(self._effects)[self.kept, 0], self._size)

    @_exactly
    def coefficients(self) -> Array:
        return _snapped(_doubles(self._coefficients)[self.kept, 0], self._size * np.abs(self.inverse).max(axis=1))

    @_exactly
    def fitted(self) -> Array:
        return self._per_row(y=0, offset=1, fit=1)

    @_exactly
    def residuals(self) -> Array:
        return self._per_row(y=1, offset=-1, fit=-1)

    @_exactly
    def basis(self) -> Array:
        unweighted = _product(self._blocks, self._inverse)[self.rows.is_used][:, self.kept]
        return _snapped(unweighted * self.rows.roots[:, None], 1.0)

    @_exactly
    def room(self) -> Array:
        room = 1 - (self.basis**2).sum(axis=1)
        close = np.flatnonzero(room < 1e-3)
        rows = np.flatnonzero(self.rows.is_used)[close]
        if len(rows):
            vectors = (arb_mat(np.pad(self.rows.x[rows], ((0, 0), (0, 2))).tolist()) * self._inverse).tolist()
            for place, weight, vector in zip(close, self.rows.weights[rows].tolist(), vectors, strict=True):
                room[place] = float(1 - weight * sum(part * part for part in vector))
        return _snapped(room, 1.0)

    def _at_new_rows(self, matrix: Any) -> Array:
        new_x = self.rows.problem.new_x
        assert new_x is not None
        product = _product(_blocks(np.pad(np.nan_to_num(new_x), ((0, 0), (0, 2)))), matrix)
        product[np.isnan(new_x[:, self.kept]).any(axis=1)] = np.nan
        return product

    @_exactly
    def predicted(self) -> Array:
        offset = self.rows.problem.new_offset
        plain = _snapped(self._at_new_rows(self._coefficients)[:, 0], np.abs(self.rows.y).max())
        return plain if offset is None else plain + offset

    @_exactly
    def new_basis(self) -> Array:
        return self._at_new_rows(self._inverse)[:, self.kept]

    @_exactly
    def moments(self) -> Moments:
        n = len(self.rows.y)
        data = arb_mat(np.column_stack([np.ones(n), self.rows.x[:, -1], self.rows.y]).tolist())
        (_, x, y), (_, xx, xy), (*_, yy) = (data.transpose() * data).tolist()
        sums = ((n * xx - x * x) / n, (n * yy - y * y) / n, (n * xy - x * y) / n)
        return Moments(*map(float, (x / n, y / n, *sums)))

    def doubts(self) -> Array:
        """For each column, by how much rounding in doubles could move its entry in `remainders`."""
        x = self.rows.x[self.rows.is_used] * self.rows.roots[:, None]
        sizes = lengths(x)
        # How much of the earlier columns has to cancel, to leave the remainder.
        before = self.kept[:, None] < np.arange(self._width)
        multiples = self.inverse @ (self.inverse.T @ (x[:, self.kept].T @ x) * before)
        cancelled = sizes[self.kept] @ np.abs(multiples) / np.where(sizes > 0, sizes, 1)
        return np.asarray(np.finfo(float).eps * cancelled)


def _joined(left: Cells, corner: Any, right: Cells) -> Cells:
    zeros = [0] * len(left)
    return [*(row + rest for row, rest in zip(left, corner.tolist(), strict=True)), *(zeros + row for row in right)]


def _blocks(matrix: Array) -> list[Any]:
    """In parts, so that few long numbers exist at once."""
    height = max(_BLOCK_CELLS // matrix.shape[1], matrix.shape[1])
    return [arb_mat(matrix[start : start + height].tolist()) for start in range(0, len(matrix), height)]


def _product(blocks: list[Any], matrix: Any) -> Array:
    return np.concatenate([_doubles(block * matrix) for block in blocks])


def _doubles(matrix: Any) -> Array:
    return np.array(list(map(float, matrix.entries()))).reshape(matrix.nrows(), matrix.ncols())


def _snapped(values: Array, size: float | Array) -> Array:
    return np.where(np.abs(values) < _NOTHING * size, 0.0, values)
