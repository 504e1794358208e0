"""The quantities that have a value for each term."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from regcheck.model.model import containing_terms
from regcheck.model.problem import Array
from regcheck.references.statistics import Statistics


class Terms:
    def __init__(self, statistics: Statistics) -> None:
        self.of, self.solution = statistics, statistics.solution

    @cached_property
    def columns(self) -> dict[int, NDArray[np.intp]]:
        """Of each term that has any."""
        return {term: np.flatnonzero(self.of.assign == term) for term in sorted(set(self.of.assign.tolist()) - {0})}

    @cached_property
    def anova_df(self) -> Array:
        return np.array([*map(len, self.columns.values()), self.of.df_residual], float)

    @cached_property
    def anova_sum_sq(self) -> Array:
        sums = np.array([*(np.sum(self.solution.effects[own] ** 2) for own in self.columns.values()), 0.0])
        # A library may take each as the difference between two residual sums.
        return self._table(sums[:-1], remaining=np.cumsum(sums[::-1])[:0:-1])

    def _table(self, sums: Array, remaining: Array) -> Array:
        return np.append(sums + self.of.blur_of_sums(remaining + self.of.ss_residual), self.of.ss_residual)

    def _given_the_rest(self, term: int, left_out: list[int]) -> float:
        """The Wald sum of squares of the term and those left out together, less that of those left out."""
        own = self.columns[term]
        tested = np.concatenate([*(self.columns[other] for other in left_out), own])
        spreads = self.of.spreads[tested]
        standard = self.solution.coefficients[tested] / spreads
        if len(tested) > 1:
            root = np.asarray(np.linalg.qr(self.solution.inverse[tested].T / spreads, mode="r"))
            standard = np.linalg.solve(root.T, standard)
        return float(np.sum(standard[-len(own) :] ** 2))

    @cached_property
    def type2_sum_sq(self) -> Array:
        containing = containing_terms(self.of.problem.terms)
        sums = np.array([self._given_the_rest(term, others) for term, others in enumerate(containing, 1)])
        containing_sums = [sum(sums[term - 1] for term in each) for each in containing]
        return self._table(sums, sums + containing_sums)

    @cached_property
    def type3_sum_sq(self) -> Array:
        sums = np.array([self._given_the_rest(term, []) for term in self.columns])
        return self._table(sums, sums)

    @property
    def anova_mean_sq(self) -> Array:
        return self.anova_sum_sq / np.append(self.anova_df[:-1], self.of.df)

    def f(self, table: str) -> Array:
        sums = getattr(self, f"{table}_sum_sq")[:-1]
        return np.append(sums / self.anova_df[:-1] / self.of.residual_variance, np.nan)

    def p_value(self, table: str) -> Array:
        return self.of.f_tail(self.anova_df, self.f(table))

    @property
    def vif(self) -> Array:
        """Fox and Monette's: the determinant of a term's covariance, times that of its centred cross products."""
        inflations = np.empty(len(self.columns))
        for place, own in enumerate(self.columns.values()):
            spreads = self.of.spreads[own]
            blocks = self.solution.inverse[own].T / spreads, self.solution.triangle[1:, own] * spreads
            inflations[place] = np.prod([np.linalg.svd(block, compute_uv=False) for block in blocks]) ** 2
        return np.asarray(inflations * (1 + self.solution.blur(inflations)))  # as 1 / (1 - R squared) is
