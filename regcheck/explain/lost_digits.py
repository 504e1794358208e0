"""Infers the one cause that cannot be reproduced: how many digits could a careless method lose on this design?"""

import numpy as np

from regcheck.core.estimate import without_aliased
from regcheck.core.model import Fit
from regcheck.explain.difference import Difference
from regcheck.judge.tolerance import EPSILON, NOISE_FACTOR
from regcheck.model.problem import Array

_SINGLE_OVER_DOUBLE = 2.0**29
_HALF_THE_DIGITS = EPSILON**-0.5
_SLACK = 8


class Carelessness:
    def __init__(self, fit: Fit, coefficients: Difference | None, cuts_rank: bool) -> None:
        """`coefficients` is their difference, if no cause explains it."""
        x, y = fit.system
        kept = ~np.isnan(fit.coefficients)
        lengths = np.linalg.norm(x, axis=0)[kept]
        self._condition = np.sqrt(kept.sum()) * np.linalg.norm(fit.solution.inverse[kept] * lengths[:, None])
        # Factors over a stable solver's noise: of the normal equations or an unscaled pseudo-inverse, and of raw sums.
        self._by_solver = float(max(self._condition, min(lengths.max() / lengths.min(), _HALF_THE_DIGITS)))
        self._by_raw_sums = float(np.fmin(np.linalg.norm(y) / np.sqrt(fit.ss_residual), _HALF_THE_DIGITS))
        # A gross error needs support: from a solver that is known to be unscaled, or from the coefficients.
        self._largest_error = 1e-2 if cuts_rank else 1e-4
        if coefficients and len(coefficients.comparison.elements.positions) >= kept.sum():
            self._largest_error = np.inf if self._lie_along_weak_directions(fit, coefficients) else 0.0

    def _lie_along_weak_directions(self, fit: Fit, coefficients: Difference) -> bool:
        """Digits are lost where the fitted values hardly move. Random errors move them much more."""
        (x, y), elements = fit.system, coefficients.comparison.elements
        estimate = without_aliased(fit.coefficients)
        error = np.zeros_like(estimate)
        error[list(elements.positions)] = without_aliased(np.subtract(elements.yours, elements.expected))
        unit = _SLACK * EPSILON * (_SINGLE_OVER_DOUBLE if coefficients.all_differing(_is_float32) else 1)
        by_solving = unit * self._by_solver * np.linalg.norm(np.abs(x) @ np.abs(estimate))
        by_inverting = min(1.0, unit * self._condition**2) * np.linalg.norm(y)
        return bool(np.linalg.norm(x @ error) <= by_solving + by_inverting)

    def noise_factor(self, difference: Difference) -> float:
        """How many times the usual allowance for noise this quantity may be off by."""
        factor = self._by_solver
        if difference.quantity not in ("coefficients", "fitted", "residuals", "predicted", "leverage"):
            factor = max(factor, self._by_raw_sums)
        if difference.all_differing(_is_float32):
            factor = max(factor, _SINGLE_OVER_DOUBLE)
        return factor * _SLACK / NOISE_FACTOR if self._largest_error else 1.0

    def is_credible(self, difference: Difference, expected: Array) -> bool:
        elements = difference.comparison.elements
        size, error = (np.abs(without_aliased(part)).max() for part in (expected, expected - elements.yours))
        is_zero_in_r = size <= NOISE_FACTOR * max(elements.noise)
        return bool(is_zero_in_r or error <= self._largest_error * size)


def _is_float32(value: float) -> bool:
    """Short numbers such as 0.5 are float32 by chance."""
    return float(np.float32(value)) == value != float(f"{value:.7g}")
