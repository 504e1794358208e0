"""Infers the one cause that cannot be reproduced: how many digits could a careless method lose on this design?"""

import numpy as np

from regcheck.core.estimate import without_aliased
from regcheck.core.model import Fit
from regcheck.core.problem import Array
from regcheck.explain.difference import Difference
from regcheck.judge.tolerance import EPSILON, NOISE_FACTOR

SINGLE_OVER_DOUBLE = 2.0**29
_HALF_THE_DIGITS = EPSILON**-0.5
_SLACK = 8
_LARGEST_UNSUPPORTED_ERROR = 1e-4


class Carelessness:
    def __init__(self, fit: Fit, coefficients: Difference | None, cuts_rank: bool) -> None:
        """`coefficients` is their difference, if no cause explains it. A solver that cuts rank is known to be unscaled."""
        x, y = fit.system
        kept = ~np.isnan(fit.coefficients)
        lengths = np.linalg.norm(x, axis=0)[kept]
        condition = np.sqrt(kept.sum()) * np.linalg.norm(fit.solution.inverse[kept] * lengths[:, None])
        # Over a stable solver's noise: the normal equations, then a pseudo-inverse of unscaled columns.
        self._by_solver = float(max(condition, min(lengths.max() / lengths.min(), _HALF_THE_DIGITS)))
        self._by_raw_sums = float(np.fmin(np.linalg.norm(y) / np.sqrt(fit.ss_residual), _HALF_THE_DIGITS))
        self._is_supported = cuts_rank or None
        if coefficients is not None and not cuts_rank:
            # Digits are lost along the design's weak directions, where the fitted values hardly move.
            elements = coefficients.comparison.elements
            estimate = without_aliased(fit.coefficients)
            error = np.zeros_like(estimate)
            error[list(elements.positions)] = without_aliased(np.subtract(elements.yours, elements.expected))
            unit = _SLACK * EPSILON * (SINGLE_OVER_DOUBLE if coefficients.all_differing(_is_float32) else 1)
            by_solving = unit * self._by_solver * np.linalg.norm(np.abs(x) @ np.abs(estimate))
            by_inverting = min(1.0, unit * condition**2) * np.linalg.norm(y)
            if len(elements.positions) >= kept.sum():
                self._is_supported = bool(np.linalg.norm(x @ error) <= by_solving + by_inverting)

    def noise_factor(self, difference: Difference) -> float:
        """How many times the usual allowance for noise this quantity may be off by."""
        if self._is_supported is False:
            return 1.0
        factor = self._by_solver
        if difference.quantity not in ("coefficients", "fitted", "residuals", "predicted", "leverage"):
            factor = max(factor, self._by_raw_sums)
        if difference.all_differing(_is_float32):
            factor = max(factor, SINGLE_OVER_DOUBLE)
        return max(1.0, factor * _SLACK / NOISE_FACTOR)

    def is_credible(self, difference: Difference, expected: Array) -> bool:
        """A gross error needs the support of coefficients that show the same loss."""
        if self._is_supported:
            return True
        yours = np.array(difference.comparison.elements.yours)
        largest = np.abs(without_aliased(expected)).max()
        is_zero_in_r = largest <= NOISE_FACTOR * max(difference.comparison.elements.noise)
        return bool(is_zero_in_r or np.abs(without_aliased(yours - expected)).max() <= _LARGEST_UNSUPPORTED_ERROR * largest)


def _is_float32(value: float) -> bool:
    """Short numbers such as 0.5 are float32 by chance."""
    return float(np.float32(value)) == value != float(f"{value:.7g}")
