"""Every quantity from a solution, under R's conventions. Written apart from the core, which it is there to check.

Vectors leave out what R leaves out: rows, aliased columns and aliased terms.
"""

from functools import cached_property
from typing import Any

import numpy as np

from regcheck.model.problem import Array
from regcheck.references.solution import Solution, lengths


def special() -> Any:
    from scipy import special  # slow to import, and many runs ask for no p-value

    return special


class Statistics:
    def __init__(self, solution: Solution) -> None:
        self.solution, self.rows, self.problem = solution, solution.rows, solution.rows.problem
        self.n_obs, self.rank = len(self.rows.used), len(solution.kept)
        self.df_model, self.df_residual = self.rank - self.problem.intercept, self.n_obs - self.rank
        self.df = np.float64(self.df_residual or np.nan)
        """To divide by."""
        self.assign = np.array(self.problem.assign)[solution.kept]

    @cached_property
    def errors(self) -> Array:
        """The weighted residuals of the used rows."""
        return self.solution.residuals[self.rows.is_used] * self.rows.roots

    @cached_property
    def error_length(self) -> np.float64:
        return np.float64(lengths(self.errors))

    @cached_property
    def total_length(self) -> np.float64:
        return np.float64(lengths(np.append(self.solution.effects[self.assign > 0], self.error_length)))

    @cached_property
    def spreads(self) -> Array:
        """The standard errors for a sigma of 1."""
        return lengths(self.solution.inverse, axis=1)

    @cached_property
    def sigma(self) -> np.float64:
        return np.float64(self.error_length / np.sqrt(self.df))

    @property
    def residual_variance(self) -> np.float64:
        return self.sigma**2

    @property
    def ss_residual(self) -> np.float64:
        return self.error_length**2

    @property
    def ss_total(self) -> np.float64:
        return self.total_length**2

    @property
    def r_squared(self) -> float:
        explained = lengths(self.solution.effects[self.assign > 0]) / self.total_length if self.df_model else 0.0
        # A library may take it from rounded fitted values or residuals, whose errors go by the size of the response.
        rounding = abs(self.solution.effects[0]) / self.total_length / 2 if self.total_length else 0.0
        return float(explained**2 + self.solution.blur(1 + rounding))

    @property
    def ss_regression(self) -> float:
        return float(np.sum(self.solution.effects[self.assign > 0] ** 2) + self.blur_of_sums(self.ss_total))

    def blur_of_sums(self, size: float | Array) -> float | Array:
        """Of a difference between two sums of squares of this size, which may both be rounding error alone."""
        return self.solution.blur(size) + self.n_obs * self.solution.shift * abs(self.solution.shift)

    @property
    def adj_r_squared(self) -> float:
        df_total = self.n_obs - self.problem.intercept
        return float((self.r_squared * df_total - self.df_model) / self.df) if self.df_model else self.r_squared

    @property
    def f_statistic(self) -> float:
        return float(self.r_squared * (self.total_length / self.sigma) ** 2 / (self.df_model or np.nan))

    @property
    def f_p_value(self) -> Array:
        return self.f_tail(self.df_model, self.f_statistic)

    def f_tail(self, df: float | Array, f: float | Array) -> Array:
        return np.asarray(special().fdtrc(df, self.df, np.abs(f)))

    def t_tails(self, t: Array) -> Array:
        return np.asarray(2 * special().stdtr(self.df, -np.abs(t)))

    @cached_property
    def t_critical(self) -> float:
        return float(special().stdtrit(self.df, (1 + self.problem.level) / 2))

    @property
    def log_likelihood(self) -> float:
        per_row = np.log(2 * np.pi / self.n_obs) + 1 + 2 * np.log(self.error_length)
        return float(np.log(self.rows.roots).sum() - self.n_obs / 2 * per_row)

    @property
    def aic(self) -> float:
        return 2 * (self.rank + 1) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return float(np.log(self.n_obs)) * (self.rank + 1) - 2 * self.log_likelihood

    @property
    def correlation(self) -> float:
        moments = self.solution.moments
        return float(moments.sxy / np.sqrt(moments.sxx) / np.sqrt(moments.syy))

    @property
    def std_errors(self) -> Array:
        return self.sigma * self.spreads

    @property
    def t_values(self) -> Array:
        return self.solution.coefficients / self.std_errors

    @property
    def p_values(self) -> Array:
        return self.t_tails(self.t_values)

    @property
    def conf_lower(self) -> Array:
        return self.solution.coefficients - self.t_critical * self.std_errors

    @property
    def conf_upper(self) -> Array:
        return self.solution.coefficients + self.t_critical * self.std_errors

    @property
    def vcov(self) -> Array:
        return self.covariance(self.sigma * self.solution.inverse.T)

    def covariance(self, parts: Array) -> Array:
        """Of sums of these independent rows. A library's small entries are differences of its large ones."""
        products = parts.T @ parts
        scales = 2 * self.spreads * max(self.sigma, np.max(np.sqrt(products.diagonal()) / self.spreads))
        return products + self.solution.blur(np.outer(scales, scales))

    @property
    def se_fit(self) -> Array:
        return self.sigma * lengths(self.solution.new_basis, axis=1)

    @property
    def mean_lower(self) -> Array:
        return self.solution.predicted - self.t_critical * self.se_fit

    @property
    def mean_upper(self) -> Array:
        return self.solution.predicted + self.t_critical * self.se_fit

    @property
    def prediction_lower(self) -> Array:
        return self.solution.predicted - self.t_critical * np.hypot(self.se_fit, self.sigma)

    @property
    def prediction_upper(self) -> Array:
        return self.solution.predicted + self.t_critical * np.hypot(self.se_fit, self.sigma)
