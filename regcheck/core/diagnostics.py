"""Influence measures and checks on the residuals."""

import numpy as np
from scipy import special

from regcheck import limits
from regcheck.core import durbin_watson
from regcheck.core.estimate import Estimate
from regcheck.core.inference import squared_row_lengths
from regcheck.core.smooth import smooth
from regcheck.core.steps import step
from regcheck.model.problem import Array, NotApplicableError


class Diagnostics(Estimate):
    @step
    def leverage(self) -> Array:
        leverage = squared_row_lengths(self.solution.basis)[self.used]
        leverage[leverage > 1 - 10 * np.finfo(float).eps] = 1
        return leverage

    @step
    def room(self) -> Array:
        """1 - h, which is no number to divide by at a leverage of 1."""
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)

    @step
    def rstandard(self) -> Array:
        return self.weighted_residuals[self.used] / (self.sigma * np.sqrt(self.room))

    @step
    def variance_without_row(self) -> Array:
        return (self.ss_residual - self.variance * self.rstandard**2) / (self.df_residual - 1)

    @step
    def rstudent(self) -> Array:
        return self.rstandard * np.sqrt(self.variance / self.variance_without_row)

    @step
    def dffits(self) -> Array:
        return self.rstudent * np.sqrt(self.leverage / self.room)

    @step
    def covratio(self) -> Array:
        return (self.variance_without_row / self.variance) ** self.rank / self.room

    @step
    def dfbetas(self) -> Array:
        basis, inverse = self.solution.basis[self.used], self.solution.inverse
        return basis @ inverse.T / np.sqrt(squared_row_lengths(inverse)) * (self.rstudent / np.sqrt(self.room))[:, None]

    @step
    def cooks_distance(self) -> Array:
        return self.rstandard**2 * self.leverage / (1 - self.leverage) / self.rank

    @step
    def residual_quantiles(self) -> Array:
        return np.quantile(self.weighted_residuals, [0, 0.25, 0.5, 0.75, 1])

    @step
    def unweighted_residuals(self) -> Array:
        if self.problem.weights is not None:
            raise NotApplicableError("R's residual checks are no reference for a weighted fit")
        return self.residuals

    @step
    def durbin_watson(self) -> float:
        steps = np.diff(self.unweighted_residuals)
        return float(steps @ steps / self.ss_residual)

    @step
    def durbin_watson_is_exact(self) -> bool:
        return len(self.y) < 100

    @step
    def durbin_watson_tails(self) -> tuple[float, float]:
        is_exact = self.durbin_watson_is_exact and len(self.y) <= limits.EXACT_DURBIN_WATSON_ROWS
        tails = durbin_watson.exact_tails if is_exact else durbin_watson.approximate_tails
        return tails(self.durbin_watson, self.solution.basis)

    @step
    def durbin_watson_p_greater(self) -> float:
        return float(self.durbin_watson_tails[0])

    @step
    def durbin_watson_p_less(self) -> float:
        return float(self.durbin_watson_tails[1])

    @step
    def durbin_watson_p_two_sided(self) -> float:
        return 2 * float(min(self.durbin_watson_tails))

    @step
    def centred_squares(self) -> Array:
        if not self.problem.intercept or self.x.shape[1] < 2:
            raise NotApplicableError("the Breusch-Pagan test needs an intercept and a predictor")
        squares = self.unweighted_residuals**2 / (self.ss_residual / self.n_obs)  # or their squares could overflow
        return np.asarray(squares - squares.mean())

    @step
    def variance_of_squares(self) -> np.float64:
        return np.float64(self.centred_squares @ self.centred_squares / len(self.centred_squares))

    @step
    def breusch_pagan(self) -> float:
        """n times the R squared of the squared residuals on the same predictors."""
        effects = self.centred_squares @ self.solution.basis
        return float(effects @ effects / self.variance_of_squares)

    @step
    def breusch_pagan_df(self) -> int:
        _ = self.centred_squares  # raises where the test does not apply
        return self.rank - 1

    @step
    def breusch_pagan_p_value(self) -> float:
        return float(special.chdtrc(self.breusch_pagan_df, max(self.breusch_pagan, 0)))

    @step
    def shapiro(self) -> tuple[float, float]:
        from scipy.stats import shapiro  # slower to import than all the rest together

        residuals = self.unweighted_residuals
        if not 3 <= len(residuals) <= 5000 or not np.ptp(residuals) > 0:
            raise NotApplicableError("the Shapiro-Wilk test needs 3 to 5,000 residuals that are not all equal")
        w, p = shapiro(residuals / np.ptp(residuals))  # scipy takes a range below 1e-19 for 0
        return float(w), float(p)

    @step
    def shapiro_w(self) -> float:
        return self.shapiro[0]

    @step
    def shapiro_p_value(self) -> float:
        return self.shapiro[1]

    @step
    def plotting_positions(self) -> Array:
        n = len(self.unweighted_residuals)
        offset = 3 / 8 if n <= 10 else 1 / 2
        return (np.arange(1.0, n + 1) - offset) / (n + 1 - 2 * offset)

    @step
    def qq_theoretical(self) -> Array:
        return np.asarray(special.ndtri(self.plotting_positions))

    @step
    def quartiles(self) -> Array:
        return np.quantile(self.unweighted_residuals, [0.25, 0.75])

    @step
    def qq_line_intercept(self) -> float:
        return float(self.quartiles.mean())

    @step
    def qq_line_slope(self) -> float:
        return float(np.ptp(self.quartiles) / (2 * special.ndtri(0.75)))

    @step
    def smooth_by_index(self) -> Array:
        return smooth(np.arange(1.0, len(self.y) + 1), self.unweighted_residuals)

    @step
    def smooth_by_fitted(self) -> Array:
        return smooth(self.fitted, self.unweighted_residuals)
