"""The tests and summaries of the residuals."""

import warnings
from functools import cached_property

import numpy as np

from regcheck.model.problem import Array
from regcheck.references.solution import lengths
from regcheck.references.statistics import Statistics, special

FEWEST_ROWS_TO_APPROXIMATE = 100


class ResidualChecks:
    def __init__(self, statistics: Statistics) -> None:
        self.of, self.solution = statistics, statistics.solution

    @cached_property
    def _unit(self) -> Array:
        return self.of.errors / self.of.error_length

    @property
    def residual_quantiles(self) -> Array:
        # Among tied residuals the nudges average out, where a solver's errors need not.
        weighted = self.solution.residuals * np.sqrt(self.of.rows.weights) + self.solution.shift
        return np.quantile(weighted, np.linspace(0, 1, 5))

    @property
    def qq_line_intercept(self) -> float:
        return float(self.residual_quantiles[[1, 3]].mean())

    @property
    def qq_line_slope(self) -> float:
        return float(np.diff(self.residual_quantiles[[1, 3]])[0] / (2 * special().ndtri(0.75))) + self.solution.shift

    @property
    def qq_theoretical(self) -> Array:
        n = self.of.n_obs
        positions = (8 * np.arange(n) + 5) / (8 * n + 2) if n <= 10 else (2 * np.arange(n) + 1) / (2 * n)
        return np.asarray(special().ndtri(positions) + self.solution.blur(1.0))

    @cached_property
    def _squares(self) -> Array:
        return np.asarray(self._unit**2 - np.mean(self._unit**2))

    @property
    def spread_of_squares(self) -> Array:
        return lengths(self._squares)

    @property
    def breusch_pagan(self) -> float:
        share = np.sum((self._squares @ self.solution.basis[:, 1:] / self.spread_of_squares) ** 2)
        return float(self.of.n_obs * (share + self.solution.blur(1.0)))

    @property
    def breusch_pagan_df(self) -> int:
        return self.of.df_model

    @property
    def breusch_pagan_p_value(self) -> float:
        return float(special().chdtrc(self.of.df_model, abs(self.breusch_pagan)))

    @property
    def spread_of_residuals(self) -> float:
        return float(np.ptp(self._unit))

    @cached_property
    def _shapiro(self) -> Array:
        from scipy.stats import shapiro

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of equal residuals, where the test is unchecked
            return np.array(shapiro(self._unit) if np.isfinite(self._unit).all() else [np.nan] * 2, float)

    @property
    def shapiro_w(self) -> float:
        return float(self._shapiro[0])

    @property
    def shapiro_p_value(self) -> float:
        return float(self._shapiro[1])

    @cached_property
    def durbin_watson(self) -> float:
        return float(np.sum(np.diff(self._unit) ** 2) + self.solution.blur(1.0))

    @cached_property
    def tails(self) -> Array:
        """Of the Durbin-Watson statistic, as R means to give them: below, above, and twice the smaller."""
        if self.of.n_obs < FEWEST_ROWS_TO_APPROXIMATE:
            return self.true_tails
        # The statistic's mean and variance follow from the traces of A and of its square, within the residuals' space.
        basis, n, df = self.solution.basis, self.of.n_obs, self.of.df
        applied = -np.diff(np.pad(basis, ((1, 1), (0, 0)), "edge"), 2, axis=0)
        within = basis.T @ applied
        mean = (2 * n - 2 - within.trace()) / df
        mean_square = (6 * n - 8 - 2 * np.sum(applied**2) + np.sum(within**2)) / df
        z = (self.durbin_watson - mean) / np.sqrt(2 * (mean_square - mean**2) / (df + 2))
        return np.asarray(special().ndtr([z, -z, -abs(z)]) * [1, 1, 2])

    @cached_property
    def true_tails(self) -> Array:
        if self.of.df_residual < 2 or not np.isfinite(self.durbin_watson):
            return np.full(3, np.nan)
        complement = np.linalg.qr(self.solution.basis, mode="complete")[0][:, self.of.rank :]
        differences = np.diff(complement, axis=0)
        excess = np.linalg.eigvalsh(differences.T @ differences) - self.durbin_watson
        is_low = excess.mean() > 0
        tail = _chance_positive(-excess if is_low else excess)
        return np.array([tail if is_low else 1 - tail, 1 - tail if is_low else tail, 2 * min(tail, 1 - tail)])


def _chance_positive(multiples: Array) -> float:
    """That a sum of these multiples of independent chi-squares is above 0, by a Bromwich integral."""
    if multiples.max() <= 0:
        return 0.0
    multiples = multiples / multiples.max()  # the transform is then prod(1 - s * multiples) ** -0.5, for 0 < s < 1
    # Where the integrand is least along the real axis, it does not cancel along the imaginary one.
    low, high = 0.0, 1.0
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if np.sum(multiples / (1 - middle * multiples)) < 2 / middle else (low, middle)
    spacing = 1 / 8
    heights = np.exp(np.arange(-45, 10 + 60 / len(multiples), spacing))
    s = middle + 1j * heights
    logs = -np.log(1 - np.outer(s, multiples)).sum(axis=1) / 2
    return float(np.sum((np.exp(logs - logs[0].real) / s).real * heights) * spacing / np.pi * np.exp(logs[0].real))
