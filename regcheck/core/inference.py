"""Tests and intervals: for coefficients, terms and new rows."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from regcheck.core.estimate import Estimate, without_aliased
from regcheck.core.solver import solve
from regcheck.core.steps import step
from regcheck.model.problem import Array, NotApplicableError


class Inference(Estimate):
    @step
    def vcov(self) -> Array:
        return self.variance * (self.solution.inverse @ self.solution.inverse.T)

    @step
    def std_errors(self) -> Array:
        return np.sqrt(self.vcov.diagonal())

    @step
    def t_values(self) -> Array:
        return self.coefficients / self.std_errors

    @step
    def t_df(self) -> float:
        return self.df_residual

    @step
    def p_values(self) -> Array:
        return np.asarray(2 * special.stdtr(self.t_df, -np.abs(self.t_values)))

    @step
    def t_probability(self) -> float:
        return (1 + self.problem.level) / 2

    @step
    def t_critical(self) -> float:
        return float(special.stdtrit(self.t_df, self.t_probability))

    @step
    def conf_lower(self) -> Array:
        return self.coefficients - self.t_critical * self.std_errors

    @step
    def conf_upper(self) -> Array:
        return self.coefficients + self.t_critical * self.std_errors

    def effects_in_order(self, columns: Sequence[int]) -> Array:
        """What each of these columns explains beyond those before it, as a signed root. NaN for any other."""
        x, y = self.system
        solution = solve(x[:, columns], y, self.problem.tol)
        effects = np.full(x.shape[1], np.nan)
        effects[np.array(columns)[~np.isnan(solution.coefficients)]] = solution.effects
        return effects

    @step
    def column_order(self) -> list[int]:
        return list(range(self.x.shape[1]))

    @step
    def effects(self) -> Array:
        return self.effects_in_order(self.column_order)

    def _sum_by_term(self, values: Array) -> Array:
        return np.bincount(self.problem.assign, values, len(self.problem.terms) + 1)[1:].astype(float)

    @step
    def term_df(self) -> Array:
        df = self._sum_by_term(np.isfinite(self.effects).astype(float))
        return np.where(df > 0, df, np.nan)

    @step
    def anova_df(self) -> Array:
        return np.append(self.term_df, self.df_residual)

    @step
    def anova_sum_sq(self) -> Array:
        sums = self._sum_by_term(without_aliased(self.effects) ** 2)
        return np.append(np.where(self.term_df > 0, sums, np.nan), self.ss_residual)

    @step
    def anova_mean_sq(self) -> Array:
        return np.append(self.anova_sum_sq[:-1] / self.term_df, self.variance)

    @step
    def anova_f(self) -> Array:
        return np.append(self.anova_mean_sq[:-1] / self.variance, np.nan)

    @step
    def anova_p_value(self) -> Array:
        return np.asarray(special.fdtrc(self.anova_df, self.df_residual, self.anova_f))

    @step
    def new_x(self) -> Array:
        if self.problem.new_x is None:
            raise NotApplicableError("this quantity needs new rows: pass new_x to fit, or call predict")
        return self.problem.new_x

    @step
    def predicted(self) -> Array:
        if self.problem.offset is not None and self.problem.new_offset is None:
            raise NotApplicableError("a prediction needs the offset of each new row")
        offset = 0.0 if self.problem.new_offset is None else self.problem.new_offset
        return self.new_x @ without_aliased(self.coefficients) + offset

    @step
    def new_leverage(self) -> Array:
        return squared_row_lengths(self.new_x @ without_aliased(self.solution.inverse))

    @step
    def se_fit(self) -> Array:
        return self.sigma * np.sqrt(self.new_leverage)

    @step
    def mean_margin(self) -> Array:
        return self.t_critical * self.se_fit

    @step
    def prediction_margin(self) -> Array:
        return self.t_critical * self.sigma * np.sqrt(1 + self.new_leverage)

    @step
    def mean_lower(self) -> Array:
        return self.predicted - self.mean_margin

    @step
    def mean_upper(self) -> Array:
        return self.predicted + self.mean_margin

    @step
    def prediction_lower(self) -> Array:
        return self.predicted - self.prediction_margin

    @step
    def prediction_upper(self) -> Array:
        return self.predicted + self.prediction_margin


def squared_row_lengths(matrix: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", matrix, matrix))
