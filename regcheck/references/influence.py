"""The quantities that come from each row's own part in the fit: influence, and robust covariances."""

from functools import cached_property

import numpy as np

from regcheck.model.model import newey_west_lag
from regcheck.model.problem import Array
from regcheck.references.solution import lengths
from regcheck.references.statistics import Statistics


class Influence:
    def __init__(self, statistics: Statistics) -> None:
        self.of, self.solution = statistics, statistics.solution
        self._covariances: dict[str, Array] = {}

    @cached_property
    def leverage(self) -> Array:
        return np.asarray((self.solution.basis**2).sum(axis=1))

    @cached_property
    def _room(self) -> Array:
        return np.abs(self.solution.room)

    @cached_property
    def rstandard(self) -> Array:
        return np.asarray(self.of.errors / self.of.sigma / np.sqrt(self._room))

    @cached_property
    def share_without_row(self) -> Array:
        """Of the residual sum of squares."""
        return np.abs(1 - self.rstandard**2 / self.of.df + self.solution.blur(1.0))

    @cached_property
    def _variance_ratio(self) -> Array:
        return self.share_without_row * self.of.df / (self.of.df - 1)

    @cached_property
    def rstudent(self) -> Array:
        return self.rstandard / np.sqrt(self._variance_ratio)

    @property
    def cooks_distance(self) -> Array:
        return self.rstandard**2 * self.leverage / self._room / self.of.rank

    @property
    def dffits(self) -> Array:
        return self.rstudent * np.sqrt(self.leverage / self._room)

    @property
    def covratio(self) -> Array:
        return self._variance_ratio**self.of.rank / self._room

    @cached_property
    def _pulls(self) -> Array:
        """How far each coefficient moves, in units of its spread, for a unit of each row's scaled response."""
        return self.solution.basis @ (self.solution.inverse.T / self.of.spreads)

    @property
    def dfbetas(self) -> Array:
        # A library may subtract the estimates of two fits.
        rounding = self.solution.blur(lengths(self.solution.effects) / self.of.sigma / np.sqrt(self._variance_ratio))
        changes = self._pulls * (self.rstudent / np.sqrt(self._room))[:, None]
        return np.asarray(changes + np.reshape(rounding, (-1, 1)))

    def _parts(self, kind: str) -> Array:
        """Rows whose cross products are the covariance."""
        n, df = self.of.n_obs, self.of.df
        scores = self._pulls * self.of.errors[:, None] * self.of.spreads
        match kind:
            case "hc0":
                return scores
            case "hc1":
                return np.asarray(scores * np.sqrt(n / df))
            case "hc2":
                return scores / np.sqrt(self._room)[:, None]
            case "hc3":
                return scores / self._room[:, None]
            case "cluster":
                assert self.of.problem.cluster is not None
                labels, numbers = np.unique(self.of.problem.cluster[self.of.rows.used], return_inverse=True)
                sums, count = np.zeros((len(labels), self.of.rank)), np.float64(len(labels))
                np.add.at(sums, numbers, scores)
                return np.asarray(sums * np.sqrt(count / (count - 1) * (n - 1) / df))
        # Bartlett's weights are the overlaps of a moving window.
        window = newey_west_lag(n) + 1
        sums = np.zeros((n + window - 1, self.of.rank))
        for shift in range(window):
            sums[shift : shift + n] += scores
        return np.asarray(sums / np.sqrt(window))

    def robust_vcov(self, kind: str) -> Array:
        if kind not in self._covariances:
            self._covariances[kind] = self.of.covariance(self._parts(kind))
        return self._covariances[kind]

    def robust_std_errors(self, kind: str) -> Array:
        return np.sqrt(self.robust_vcov(kind).diagonal())

    def robust_p_values(self, kind: str) -> Array:
        return self.of.t_tails(self.solution.coefficients / self.robust_std_errors(kind))
