"""The textbook's formulas, as people type them into numpy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg

from regcheck.explain.cause import Variant, steps
from regcheck.explain.methods.solvers import finite
from regcheck.model.problem import Array


def _by_inverse(invert: Callable[[Array], Any]) -> list[Variant]:
    """For the coefficients, multiplied out in either order, and for the covariance alone."""
    return [
        _by_solving(lambda x, y: invert(x.T @ x) @ (x.T @ y)),
        _by_solving(lambda x, y: invert(x.T @ x) @ x.T @ y),
        steps(vcov=lambda fit, _: fit.variance * invert(fit.system[0].T @ fit.system[0])),
    ]


def _by_solving(solve: Callable[[Array, Array], Any]) -> Variant:
    return steps(coefficients=lambda fit, _: solve(*fit.system))


def _by_cholesky(gram: Array) -> Array:
    return np.asarray(linalg.cho_solve(linalg.cho_factor(gram), np.eye(len(gram))))


CARELESS_SOLVERS = [
    *_by_inverse(np.linalg.inv),
    *_by_inverse(lambda gram: np.linalg.pinv(finite(gram))),
    *_by_inverse(linalg.inv),
    *_by_inverse(_by_cholesky),
    _by_solving(lambda x, y: np.linalg.solve(x.T @ x, x.T @ y)),
    _by_solving(lambda x, y: np.linalg.pinv(x) @ y),
    _by_solving(lambda x, y: linalg.lstsq(x, y)[0]),
]
