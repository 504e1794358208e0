"""Each term given the others: type II and III tables, and variance inflation."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import special
from scipy.linalg import lapack

from regcheck.core.inference import Inference
from regcheck.core.steps import step
from regcheck.model.model import containing_terms
from regcheck.model.problem import Array, NotApplicableError


class Marginal(Inference):
    @step
    def term_columns(self) -> list[NDArray[np.intp]]:
        """The columns of the intercept, then of each term."""
        if not self.problem.terms or np.isnan(self.coefficients).any():
            raise NotApplicableError("this quantity needs a term, and no aliased column")
        return [np.flatnonzero(np.equal(self.problem.assign, term)) for term in range(len(self.problem.terms) + 1)]

    def _sum_of_squares(self, term: int, without: Sequence[int] = ()) -> float:
        """What the fit loses with this term, once the others named are out."""
        columns = np.concatenate([self.term_columns[each] for each in (*without, term)])
        root = np.asarray(np.linalg.qr(self.solution.inverse[columns].T, mode="r"))
        independent = lapack.dtrtrs(root, self.coefficients[columns], trans=1)[0]
        return float(np.sum(independent[-len(self.term_columns[term]) :] ** 2))

    def _f(self, sum_sq: Array) -> Array:
        return np.append(sum_sq[:-1] / self.term_df / self.variance, np.nan)

    @step
    def type2_sum_sq(self) -> Array:
        terms = enumerate(containing_terms(self.problem.terms), 1)
        return np.append([self._sum_of_squares(term, containing) for term, containing in terms], self.ss_residual)

    @step
    def type2_f(self) -> Array:
        return self._f(self.type2_sum_sq)

    @step
    def type2_p_value(self) -> Array:
        return np.asarray(special.fdtrc(self.anova_df, self.df_residual, self.type2_f))

    @step
    def type3_sum_sq(self) -> Array:
        return np.append([self._sum_of_squares(term) for term in range(1, len(self.term_columns))], self.ss_residual)

    @step
    def type3_f(self) -> Array:
        return self._f(self.type3_sum_sq)

    @step
    def type3_p_value(self) -> Array:
        return np.asarray(special.fdtrc(self.anova_df, self.df_residual, self.type3_f))

    @step
    def centred_x(self) -> Array:
        if not self.problem.intercept or len(self.problem.terms) < 2:
            raise NotApplicableError("variance inflation needs an intercept and two terms")
        return np.asarray(np.sqrt(self.weights)[:, None] * (self.x - np.average(self.x, 0, self.weights)))

    @step
    def vif(self) -> Array:
        """The volume of a term's confidence region, over what it would be with no other term, squared."""

        def sides(matrix: Array) -> Array:
            return np.asarray(np.linalg.qr(matrix, mode="r")).diagonal()

        inverse, x = self.solution.inverse, self.centred_x
        return np.array([np.prod(sides(inverse[own].T) * sides(x[:, own])) ** 2 for own in self.term_columns[1:]])
