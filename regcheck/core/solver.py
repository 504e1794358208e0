"""Least squares by Householder QR, with R's rule for which columns to drop."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, qr_delete

from regcheck.core.problem import Array


class Solution(NamedTuple):
    basis: Array
    """Orthonormal columns that span the fitted values."""
    inverse: Array
    """Takes coordinates in that basis to coefficients. An aliased column's row is NaN."""
    effects: Array
    """The response's coordinates in that basis."""
    coefficients: Array


def solve(x: Array, y: Array, tol: float) -> Solution:
    q, r = _thin_qr(x)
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


def _thin_qr(x: Array) -> tuple[Array, Array]:
    """LAPACK's blocked routines, which are much faster on tall matrices than those behind scipy.linalg.qr."""
    size = min(x.shape)
    reflectors, blocks, _ = lapack.dgeqrt(min(size, 32), x)
    identity = np.eye(len(x), size, order="F")
    return lapack.dgemqrt(reflectors[:, :size], blocks, identity, overwrite_c=True)[0], np.triu(reflectors[:size])
