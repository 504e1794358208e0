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
    def scores(self) -> Array:
        if not self.used.all():
            raise NotApplicableError("R's robust errors are no reference with a row of weight 0")
        return self.solution.basis * self.weighted_residuals[:, None]

    @step
    def hc0_meat(self) -> Array:
        return _cross(self.scores)

    @step
    def hc1_meat(self) -> Array:
        return self.hc0_meat * self.n_obs / (self.df_residual or np.nan)

    @step
    def hc2_meat(self) -> Array:
        return _cross(self.scores / np.sqrt(self.room)[:, None])

    @step
    def hc3_meat(self) -> Array:
        return _cross(self.scores / self.room[:, None])

    @step
    def cluster_scores(self) -> Array:
        if self.problem.cluster is None:
            raise NotApplicableError("this quantity needs clusters: pass cluster to fit")
        numbers = self.problem.cluster[self.complete].astype(np.intp)
        sums = np.column_stack([np.bincount(numbers, column) for column in self.scores.T])
        return np.asarray(sums[np.bincount(numbers) > 0], float)

    @step
    def n_clusters(self) -> int:
        return len(self.cluster_scores)

    @step
    def cluster_factor(self) -> float:
        return self.n_clusters / (self.n_clusters - 1 or np.nan) * (self.n_obs - 1) / (self.df_residual or np.nan)

    @step
    def cluster_meat(self) -> Array:
        return self.cluster_factor * _cross(self.cluster_scores)

    @step
    def lag(self) -> int:
        return newey_west_lag(len(self.scores))

    @step
    def hac_meat(self) -> Array:
        meat = self.hc0_meat.copy()
        for lag in range(1, self.lag + 1):
            products = self.scores[lag:].T @ self.scores[:-lag]
            meat += (1 - lag / (self.lag + 1)) * (products + products.T)
        return meat


def _cross(scores: Array) -> Array:
    return scores.T @ scores
