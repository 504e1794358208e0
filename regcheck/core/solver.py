"""Least squares by Householder QR, with R's rule for which columns to drop."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, qr_delete

from regcheck.model.problem import Array

_CELLS_IN_CACHE = 50_000


class Solution(NamedTuple):
    basis: Array
    """Orthonormal columns that span the fitted values."""
    inverse: Array
    """Takes coordinates in that basis to coefficients. An aliased column's row is NaN."""
    effects: Array
    """The response's coordinates in that basis."""
    coefficients: Array


def _factor(x: Array) -> tuple[Array, Array]:
    """numpy's QR, since scipy's own BLAS threads would compete with numpy's in all that follows."""
    count = len(x) // max(_CELLS_IN_CACHE // x.shape[1], 20 * x.shape[1])
    if count < 2:
        return np.linalg.qr(x)
    # A tall matrix goes block by block, each while it is in the cache, and then the blocks' triangles together.
    q = np.empty(x.shape, order="F")
    blocks, triangles = np.array_split(q, count), []
    for block, rows in zip(blocks, np.array_split(x, count), strict=True):
        block[:], triangle = np.linalg.qr(rows)
        triangles.append(triangle)
    turns, r = np.linalg.qr(np.vstack(triangles))
    for block, turn in zip(blocks, np.split(turns, count), strict=True):
        block[:] = (turn.T @ block.T).T
    return q, r


def solve(x: Array, y: Array, tol: float) -> Solution:
    q, r = _factor(x)
    kept = np.arange(x.shape[1])
    norms = np.hypot.reduce(r, axis=0, initial=0.0)
    # Left to right, a column goes when what the earlier ones leave of it is below tol of its own length.
    while (failing := np.flatnonzero(np.abs(r.diagonal()) <= tol * norms[kept[: min(r.shape)]])).size:
        kept = np.delete(kept, failing[0])
        if not kept.size:
            raise ValueError("x has no coefficient to estimate: every column is 0")
        q, r = qr_delete(q, r, failing[0], which="col", overwrite_qr=True, check_finite=False)
    rank = min(r.shape)
    q, r, kept = q[:, :rank], r[:rank, :rank], kept[:rank]
    effects = y @ q
    inverse, coefficients = np.full((x.shape[1], rank), np.nan), np.full(x.shape[1], np.nan)
    inverse[kept] = lapack.dtrtri(r)[0]
    coefficients[kept] = lapack.dtrtrs(r, effects)[0]
    return Solution(q, inverse, effects, coefficients)
