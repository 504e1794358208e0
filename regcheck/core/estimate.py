"""The least-squares fit, and how well it fits."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from regcheck.core.solver import Solution, solve
from regcheck.core.steps import Steps, step
from regcheck.model.problem import Array, NotApplicableError, Problem


class Estimate(Steps):
    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    @step
    def problem(self) -> Problem:
        return self._problem

    @step
    def complete(self) -> NDArray[np.bool_]:
        """The data rows with nothing missing. Per-row values cover these alone."""
        return self.problem.complete_rows()

    def _complete_rows(self, values: Array) -> Array:
        return values if self.complete.all() else values[self.complete]

    @step
    def x(self) -> Array:
        return self._complete_rows(self.problem.x)

    @step
    def y(self) -> Array:
        return self._complete_rows(self.problem.y)

    @step
    def offset(self) -> Array | float:
        return 0.0 if self.problem.offset is None else self._complete_rows(self.problem.offset)

    @step
    def response(self) -> Array:
        """What the columns have to explain."""
        return self.y if self.problem.offset is None else self.y - self.offset

    @step
    def weights(self) -> Array:
        return np.ones_like(self.y) if self.problem.weights is None else self._complete_rows(self.problem.weights)

    @step
    def used(self) -> NDArray[np.bool_]:
        """The complete rows that count as observations."""
        return self.weights > 0

    @step
    def system(self) -> tuple[Array, Array]:
        """x and y, scaled so that ordinary least squares gives the weighted fit."""
        if self.problem.weights is None:
            return self.x, self.response
        roots = np.sqrt(self._complete_rows(self.problem.weights))
        return self.x * roots[:, None], self.response * roots

    @step
    def solution(self) -> Solution:
        return solve(*self.system, self.problem.tol)

    @step
    def coefficients(self) -> Array:
        return self.solution.coefficients

    @step
    def fitted(self) -> Array:
        return self.x @ without_aliased(self.coefficients) + self.offset

    @step
    def residuals(self) -> Array:
        return self.y - self.fitted

    @step
    def weighted_residuals(self) -> Array:
        return np.sqrt(self.weights) * self.residuals

    @step
    def n_obs(self) -> float:
        return int(np.count_nonzero(self.used))

    @step
    def rank(self) -> int:
        return len(self.solution.effects)

    @step
    def df_total(self) -> float:
        return self.n_obs - self.problem.intercept

    @step
    def df_residual(self) -> float:
        return self.n_obs - self.rank

    @step
    def df_model(self) -> float:
        return self.df_total - self.df_residual

    @step
    def centre(self) -> float:
        """What the fit is measured against: the mean, or 0 with no intercept."""
        return _mean(self.response, self.weights) if self.problem.intercept else 0.0

    @step
    def ss_total(self) -> np.float64:
        return np.float64(self.weights @ (self.response - self.centre) ** 2)

    @step
    def ss_regression(self) -> np.float64:
        explained = self.weights @ (self.fitted - self.offset - self.centre) ** 2 if self.df_model else 0
        return np.float64(min(explained, self.ss_total))

    @step
    def ss_residual(self) -> np.float64:
        return np.float64(self.weighted_residuals @ self.weighted_residuals)

    @step
    def variance(self) -> np.float64:
        return self.ss_residual / (self.df_residual or np.nan)

    @step
    def residual_variance(self) -> float:
        return float(self.variance)

    @step
    def sigma(self) -> float:
        return float(np.sqrt(self.variance))

    @step
    def r_squared(self) -> float:
        return float(self.ss_regression / self.ss_total)

    @step
    def adj_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * self.df_total / (self.df_residual or np.nan)

    @step
    def f_statistic(self) -> float:
        return float(self.ss_regression / (self.df_model or np.nan) / self.variance)

    @step
    def f_p_value(self) -> float:
        return float(special.fdtrc(self.df_model, self.df_residual, self.f_statistic))

    @step
    def log_weights(self) -> float:
        return float(np.log(self.weights[self.used]).sum())

    @step
    def log_likelihood(self) -> float:
        return float(self.log_weights - self.n_obs * (np.log(2 * np.pi * self.ss_residual / self.n_obs) + 1)) / 2

    @step
    def n_parameters(self) -> int:
        return self.rank + 1

    @step
    def aic(self) -> float:
        return -2 * self.log_likelihood + 2 * self.n_parameters

    @step
    def bic(self) -> float:
        return -2 * self.log_likelihood + float(np.log(self.n_obs)) * self.n_parameters

    @step
    def predictor(self) -> Array:
        problem = self.problem
        if self.x.shape[1] != problem.intercept + 1 or problem.weights is not None or problem.factors:
            raise NotApplicableError("this quantity needs one numeric predictor and no weights")
        return self.x[:, -1]

    @step
    def x_mean(self) -> float:
        return _mean(self.predictor, self.weights)

    @step
    def y_mean(self) -> float:
        return _mean(self.y, np.ones_like(self.predictor))

    @step
    def sxx(self) -> float:
        return float(np.sum((self.predictor - self.x_mean) ** 2))

    @step
    def syy(self) -> float:
        return float(np.sum((self.y - self.y_mean) ** 2))

    @step
    def sxy(self) -> float:
        return float((self.predictor - self.x_mean) @ (self.y - self.y_mean))

    @step
    def correlation(self) -> float:
        return float(self.sxy / np.sqrt(self.sxx) / np.sqrt(self.syy))


def _mean(values: Array, weights: Array) -> float:
    """In two passes, so that the mean of a constant is that constant."""
    rough = weights @ values / weights.sum()
    return float(rough + weights @ (values - rough) / weights.sum())


def without_aliased(values: Array) -> Array:
    """An aliased column has no coefficient, and adds nothing to a prediction."""
    return np.where(np.isnan(values), 0.0, values)
