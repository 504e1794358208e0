"""Robust covariances. Each is bread @ meat @ bread.T, and only the meat differs.

The meats are in the coordinates of the fit's orthonormal basis, where no digits are lost to columns far from 0.
"""

from functools import cached_property

import numpy as np
from scipy import special

from regcheck.core.diagnostics import Diagnostics
from regcheck.core.inference import Inference
from regcheck.core.steps import step
from regcheck.model.model import newey_west_lag
from regcheck.model.problem import Array, NotApplicableError


def _sandwich(kind: str) -> tuple["cached_property[Array]", "cached_property[Array]", "cached_property[Array]"]:
    def vcov(fit: "Robust") -> Array:
        bread = fit.solution.inverse
        return np.asarray(bread @ getattr(fit, f"{kind}_meat") @ bread.T)

    def std_errors(fit: "Robust") -> Array:
        return np.asarray(np.sqrt(np.abs(getattr(fit, f"{kind}_vcov").diagonal())))

    def p_values(fit: "Robust") -> Array:
        return np.asarray(2 * special.stdtr(fit.t_df, -np.abs(fit.coefficients / getattr(fit, f"{kind}_std_errors"))))

    return step(vcov), step(std_errors), step(p_values)


class Robust(Inference, Diagnostics):
    hc0_vcov, hc0_std_errors, hc0_p_values = _sandwich("hc0")
    hc1_vcov, hc1_std_errors, hc1_p_values = _sandwich("hc1")
    hc2_vcov, hc2_std_errors, hc2_p_values = _sandwich("hc2")
    hc3_vcov, hc3_std_errors, hc3_p_values = _sandwich("hc3")
    cluster_vcov, cluster_std_errors, cluster_p_values = _sandwich("cluster")
    hac_vcov, hac_std_errors, hac_p_values = _sandwich("hac")

    @step
    def robust_residuals(self) -> Array:
        """Each row's score is its row of the basis times this."""
        if not self.used.all():
            raise NotApplicableError("R's robust errors are no reference with a row of weight 0")
        return self.weighted_residuals

    @step
    def hc0_meat(self) -> Array:
        return _cross(self.solution.basis, self.robust_residuals)

    @step
    def hc1_meat(self) -> Array:
        return self.hc0_meat * self.n_obs / (self.df_residual or np.nan)

    @step
    def hc2_meat(self) -> Array:
        return _cross(self.solution.basis, self.robust_residuals / np.sqrt(self.room))

    @step
    def hc3_meat(self) -> Array:
        return _cross(self.solution.basis, self.robust_residuals / self.room)

    @step
    def cluster_scores(self) -> Array:
        if self.problem.cluster is None:
            raise NotApplicableError("this quantity needs clusters: pass cluster to fit")
        numbers = self.problem.cluster[self.complete].astype(np.intp)
        sums = np.column_stack(
            [np.bincount(numbers, column * self.robust_residuals) for column in self.solution.basis.T]
        )
        return np.asarray(sums[np.bincount(numbers) > 0], float)

    @step
    def n_clusters(self) -> int:
        return len(self.cluster_scores)

    @step
    def cluster_factor(self) -> float:
        return self.n_clusters / (self.n_clusters - 1 or np.nan) * (self.n_obs - 1) / (self.df_residual or np.nan)

    @step
    def cluster_meat(self) -> Array:
        return self.cluster_factor * (self.cluster_scores.T @ self.cluster_scores)

    @step
    def lag(self) -> int:
        return newey_west_lag(len(self.robust_residuals))

    @step
    def hac_meat(self) -> Array:
        meat, scores = self.hc0_meat.copy(), self.solution.basis * self.robust_residuals[:, None]
        for lag in range(1, self.lag + 1):
            products = scores[lag:].T @ scores[:-lag]
            meat += (1 - lag / (self.lag + 1)) * (products + products.T)
        return meat


def _cross(basis: Array, residuals: Array) -> Array:
    """The scores' cross products, a block of rows at a time, so that the scores never leave the cache."""
    blocks = (slice(start, start + 4096) for start in range(0, len(basis), 4096))
    scores = (basis[rows].T * residuals[rows] for rows in blocks)
    return np.asarray(sum(part @ part.T for part in scores))
