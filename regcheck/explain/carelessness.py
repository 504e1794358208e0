"""What a careless method can do on one case: how far it can err, and the marks that it leaves."""

import math

import numpy as np

from regcheck.core.estimate import without_aliased
from regcheck.explain.methods.careless import CARELESS_SOLVERS
from regcheck.explain.observed import Answered, Observed, Reproduction
from regcheck.explain.storage import may_be_rounded
from regcheck.judge.tolerance import EPSILON, NOISE_FACTOR
from regcheck.model.problem import Array

_SINGLE_OVER_DOUBLE = 2.0**29
_SLACK = 8
_FROM_THE_INVERSE = {"vcov", "leverage", "new_leverage", "robust_residuals", "term_columns", "effects"}
_SUMS = {"sxx", "syy", "sxy", "ss_total", "ss_regression", "ss_residual"}


class Carelessness:
    def __init__(self, answered: Answered) -> None:
        self._fit = fit = answered.core
        x, y = fit.system
        kept = ~np.isnan(fit.coefficients)
        lengths = np.linalg.norm(x, axis=0)[kept]
        self._condition = np.sqrt(kept.sum()) * np.linalg.norm(fit.solution.inverse[kept] * lengths[:, None])
        # Factors over a stable solver's noise: of the normal equations or an unscaled pseudo-inverse, and of raw sums.
        self._by_solver = float(max(self._condition, lengths.max() / lengths.min()))
        self._by_raw_sums = float(np.fmin(np.linalg.norm(y) / np.sqrt(fit.ss_residual), EPSILON**-0.5))
        coefficients = answered.observed.get("coefficients")
        self._solves_well = bool(coefficients and not coefficients.differing and _is_the_fit(coefficients))

    def _factor(self, difference: Observed) -> float:
        """How many times its usual noise this quantity may be off by."""
        reads = self._fit.reads(difference.quantity)
        factor = 1.0 if self._solves_well and reads.isdisjoint(_FROM_THE_INVERSE) else self._by_solver
        if not reads.isdisjoint(_SUMS):
            factor = max(factor, self._by_raw_sums, 1 if reads.isdisjoint(["sxx", "sxy"]) else self._condition)
        return _SLACK * factor * _coarseness(difference)

    def matters_to(self, difference: Observed) -> bool:
        return self._factor(difference) > NOISE_FACTOR

    def could_lose(self, difference: Observed, values: Array) -> bool:
        """Could the user's values be these, less the digits that such a method loses?"""
        if _is_the_fit(difference):
            return self._could_solve_to(difference, values)
        factor, y = self._factor(difference), self._fit.system[1]
        if EPSILON * _coarseness(difference) * self._condition**2 > 1 and factor >= self._condition:
            # No digit is safe, nor the sign of a variance.
            may_be_nan = not self._fit.reads(difference.quantity).isdisjoint(_FROM_THE_INVERSE)
            return bool(not np.isnan(values).all() and (may_be_nan or not np.isnan(difference.yours).all()))
        if abs(self._as_sum(difference, difference.yours[0]) - self._as_sum(difference, values[0])) < (
            _SLACK * EPSILON * (y @ y)
        ):
            return True
        return factor > NOISE_FACTOR and bool(difference.reproduced_by(values, noise_factor=factor / NOISE_FACTOR))

    def _could_solve_to(self, coefficients: Observed, values: Array) -> bool:
        """Judged by how far the fitted values move, since that is what a solver keeps small."""
        x, y = self._fit.system
        if (np.isnan(coefficients.yours) != np.isnan(values)).any():
            return False
        unit = _SLACK * EPSILON * _coarseness(coefficients) * self._by_solver
        by_solving = unit * np.linalg.norm(np.abs(x) @ np.abs(without_aliased(self._fit.coefficients)))
        by_inverting = unit * self._condition * np.linalg.norm(y)
        return bool(np.linalg.norm(x @ self._error(coefficients, values)) <= by_solving + by_inverting)

    def shows_in(self, difference: Observed) -> bool:
        """Does the error bear a mark that a random one of the same size would lack?"""
        return (
            _coarseness(difference) > 1
            or self._has_cancelled(difference)
            or (_is_the_fit(difference) and self._lies_along_weak_directions(difference))
            or (difference.quantity in ("coefficients", "std_errors", "vcov") and self._is_met_again(difference))
        )

    def _lies_along_weak_directions(self, coefficients: Observed) -> bool:
        """Do the errors all but cancel in the fitted values? So does a common factor here, which is no such mark."""
        x, error = self._fit.system[0], self._error(coefficients, np.array(coefficients.expected))
        shares, moved = error / self._fit.coefficients, np.linalg.norm(x @ error)
        may_be_common_factor = np.nanmax(shares) - np.nanmin(shares) < 1e-14 or all(
            map(may_be_rounded, coefficients.yours)
        )
        cancels = moved < 1e-4 * np.linalg.norm(np.abs(x) @ np.abs(error))
        return bool(cancels and not may_be_common_factor and moved < np.sqrt(self._fit.ss_total))

    def _has_cancelled(self, difference: Observed) -> bool:
        """What a subtraction leaves of two large sums is a multiple of their last bit, which is about the error."""
        yours, expected = (self._as_sum(difference, part[0]) for part in (difference.yours, difference.expected))
        units = abs(yours) / 2 ** np.floor(np.log2(abs(yours - expected) / 256))
        return bool(128 < units < 1e10 and abs(units - np.round(units)) <= 8 * EPSILON * units)

    def _is_met_again(self, difference: Observed) -> bool:
        """The same operations in the same order make the same errors, and many people type the same few formulas."""
        return any(
            sum(difference.coincidences(values, Reproduction({}), difference.expected)[:2]) > 7
            for variant in self._fit.touching(difference.quantity, CARELESS_SOLVERS)
            if (values := difference.under(self._fit.under(variant))) is not None
        )

    def _as_sum(self, difference: Observed, value: float) -> np.float64:
        """The sum of squares that the value stands for, or NaN."""
        if difference.quantity in _SUMS:
            return np.float64(value)
        power = {"sigma": 2, "residual_variance": 1}.get(difference.quantity)
        return np.float64(self._fit.df_residual * np.float64(value) ** power if power else np.nan)

    def _error(self, coefficients: Observed, values: Array) -> Array:
        error = np.zeros(len(self._fit.coefficients))
        error[list(coefficients.positions)] = without_aliased(coefficients.yours - values)
        return error


def _is_the_fit(observed: Observed) -> bool:
    return observed.quantity == "coefficients" and set(observed.answered.case.kept.columns) <= set(observed.positions)


def _coarseness(difference: Observed) -> float:
    """Of the arithmetic that these values came through, over that of doubles. Short ones are float32 by chance."""
    values = [value for value in difference.yours[:20] if math.isfinite(value)]
    is_single = all(float(np.float32(value)) == value for value in values)
    return _SINGLE_OVER_DOUBLE if is_single and any(value != float(f"{value:.7g}") for value in values) else 1.0
