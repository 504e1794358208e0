"""Least squares by Householder QR, with R's rule for which columns to drop."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, qr_delete

from regcheck.model.problem import Array


class Solution(NamedTuple):
    basis: Array
    """Orthonormal columns that span the fitted values."""
    inverse: Array
    """Takes coordinates in that basis to coefficients. An aliased column's row is NaN."""
    effects: Array
    """The response's coordinates in that basis."""
    coefficients: Array


def solve(x: Array, y: Array, tol: float) -> Solution:
    q, r = np.linalg.qr(x)  # not scipy's, whose own BLAS threads would compete with numpy's in all that follows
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
