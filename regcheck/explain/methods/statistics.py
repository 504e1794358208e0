"""Other libraries' ways of getting from a fit to its statistics."""

import numpy as np
from scipy import special

from regcheck.core.model import Fit
from regcheck.explain.methods import designs
from regcheck.explain.trial import Trial
from regcheck.model.model import containing_terms, variables_in
from regcheck.model.problem import Array, NotApplicableError, Problem


def breusch_pagan_by_subtraction(fit: Fit) -> float:
    """Differs from the core's only where a truncated basis no longer holds the constant."""
    squares, basis = fit.centred_squares + 1, fit.solution.basis
    return float(len(squares) - np.sum((squares - basis @ (squares @ basis)) ** 2) / fit.variance_of_squares)


def with_sum_contrasts(fit: Trial) -> Fit:
    return Fit(designs.recoded(fit, fit.problem, designs.sum_to_zero))


def marginal_effects(fit: Fit, respect_hierarchy: bool) -> Array:
    """Each term after all the others (type III), or after those that do not contain it (type II).

    Unlike the core's tables, this has an answer where a column is aliased.
    """
    assign = np.array(fit.problem.assign)
    # The triangular factor has the same sums of squares as the data, in far fewer rows.
    triangle = np.asarray(np.linalg.qr(np.column_stack(fit.system), mode="r"))
    small = Fit(fit.problem._replace(x=triangle[:, :-1], y=triangle[:, -1], weights=None, offset=None))
    effects = np.full(len(assign), np.nan)
    for term, containing in enumerate(containing_terms(fit.problem.terms), 1):
        own = np.flatnonzero(assign == term)
        before = np.flatnonzero(~np.isin(assign, [term, *containing] if respect_hierarchy else [term]))
        effects[own] = small.effects_in_order([*before, *own])[own]
    return effects


def factors_first(problem: Problem) -> list[int]:
    """patsy's order: terms grouped by their numeric variables, those with none first, then by degree."""
    parts = [[], *map(variables_in, problem.terms)]
    numeric = [frozenset(term) - set(problem.factors) for term in parts]
    return sorted(
        range(len(problem.assign)),
        key=lambda column: (numeric.index(numeric[problem.assign[column]]), len(parts[problem.assign[column]])),
    )


def effects_without_dropping(fit: Fit) -> Array:
    """QR of every column: an aliased one takes a direction that rounding picks."""
    x, y = fit.system
    effects = np.full(x.shape[1], np.nan)
    effects[fit.column_order[: len(y)]] = np.linalg.qr(x[:, fit.column_order])[0].T @ y
    return effects


def filliben_positions(n: int) -> Array:
    positions = (np.arange(1.0, n + 1) - 0.3175) / (n + 0.365)
    positions[-1] = 0.5 ** (1 / n)
    positions[0] = 1 - positions[-1]
    return positions


def covariance(fit: Fit, kind: str | None) -> Array:
    """Of a robust kind or, for None, the classical one. It reads no other covariance, since a cause replaces those."""
    if kind is None:
        return fit.variance * (fit.solution.inverse @ fit.solution.inverse.T)
    return np.asarray(Fit.steps[f"{kind}_vcov"](fit))


def wald_f(fit: Fit) -> float:
    """The test of all the slopes that goes with whatever `vcov` is."""
    slopes = np.not_equal(fit.problem.assign, 0) & ~np.isnan(fit.coefficients)
    t, errors = fit.t_values[slopes], fit.std_errors[slopes]
    if not slopes.any():
        raise NotApplicableError
    return float(t @ np.linalg.solve(fit.vcov[np.ix_(slopes, slopes)] / np.outer(errors, errors), t) / len(t))


def se_fit(fit: Fit) -> Array:
    return np.asarray(np.sqrt(np.einsum("ij,jk,ik->i", fit.new_x, np.nan_to_num(fit.vcov), fit.new_x)))


def robust_p_values(fit: Fit, kind: str, df: float) -> Array:
    return np.asarray(2 * special.stdtr(df, -np.abs(fit.coefficients / fit.work_out(f"{kind}_std_errors"))))


def chi_square_tail(df: float, statistic: float) -> float:
    return float(special.chdtrc(df, statistic))


def vif_without_intercept(fit: Fit, centred: bool) -> Array:
    """Each column on the others through the origin, with R squared about 0 or about the mean."""
    x = fit.x[:, 1:]
    totals = np.sum((x - centred * x.mean(axis=0)) ** 2, axis=0)
    return np.asarray(totals * np.sum(np.linalg.inv(np.linalg.qr(x, mode="r")) ** 2, axis=1))


def normal_quantile(fit: Fit) -> float:
    return float(special.ndtri(fit.t_probability))
