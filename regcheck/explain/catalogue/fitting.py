"""Causes in the model that was stated, and in how it was solved."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from regcheck.explain.catalogue.shared import designs, is_aliased, is_weighted, np, solvers, statistics, the_rest
from regcheck.explain.cause import THE_FIT, THE_MODEL, Cause, Override, Variant, refit, reports, steps
from regcheck.model.model import DEFAULT_TOL

if TYPE_CHECKING:
    from regcheck.core.solver import Solution
    from regcheck.explain.trial import Trial


def _has_missing(fit: Trial) -> bool:
    return not fit.complete.all()


def _solved(solver: Callable[[Trial, int], Solution], dropped: int = 0) -> Variant:
    """By a solver that keeps so many directions fewer than R's."""
    return steps(
        solution=lambda fit, usual: solver(fit, len(usual.effects) - dropped),
        ss_regression=the_rest,
        breusch_pagan=lambda fit, _: statistics.breusch_pagan_by_subtraction(fit),
    )


def _svd(centred: bool) -> Callable[[Trial, int], Solution]:
    return lambda fit, rank: solvers.by_svd(fit, rank, centred)


def _scaled_svd(powers_of_two: bool) -> Callable[[Trial, int], Solution]:
    return lambda fit, rank: solvers.by_scaled_svd(fit, rank, powers_of_two)


def _pivoted(fit: Trial, rank: int) -> Solution:
    return solvers.by_pivoting(fit, rank)


def _dropping_another(which: int) -> Variant:
    return steps(solution=lambda fit, usual: solvers.dropping_another(fit, usual, which))


def _recoded(coding: Callable[[], Any], only: int | None = None) -> Variant:
    return steps(problem=lambda fit, problem: designs.recoded(fit, problem, coding(), only))


def _baseline(level: int, only: int | None) -> Variant:
    return _recoded(lambda: designs.baseline(level), only)


def _slope_rounded(decimals: int) -> Variant:
    return steps(
        coefficients=lambda fit, usual: solvers.through_the_means(fit, usual[1:].round(decimals)),
        ss_regression=the_rest,
    )


def _pairwise(by_correlation: bool) -> Variant:
    return Variant(
        {"coefficients": lambda fit, _: solvers.pairwise(fit, by_correlation)},
        {"x_mean": lambda fit, _: np.nanmean(fit.problem.x[:, -1]), "y_mean": lambda fit, _: np.nanmean(fit.problem.y)},
    )


def _unweighted(name: str) -> Override:
    return lambda fit, _: designs.unweighted(fit).work_out(name)


def _less_intercept(_: Trial, values: Any) -> Any:
    """An added intercept has no place in R's model."""
    return values[(slice(1, None),) * values.ndim]


_BY_COEFFICIENT = "coefficients std_errors t_values p_values conf_lower conf_upper vcov"
_SEPARATELY_COMPUTED = "leverage rstandard rstudent cooks_distance dffits covratio dfbetas vif"

# fmt: off
CAUSES = [
    Cause("missing-as-zero", "bug",
          "R drops a row that has a missing value; yours reads a missing x, and perhaps a missing y, as 0.",
          "Drop incomplete rows before fitting.",
          [refit(lambda p: p._replace(x=np.nan_to_num(p.x), y=np.nan_to_num(p.y))),
           refit(lambda p: p._replace(x=np.nan_to_num(p.x)))],
          when=_has_missing, witnesses=THE_MODEL),
    Cause("x-y-exchanged", "bug",
          "R regresses y on x; yours regresses x on y.",
          "Check the order of the arguments: libraries differ in which comes first.",
          [refit(lambda p: designs.exchanged(p))],
          when=lambda fit: fit.x.shape[1] == fit.problem.intercept + 1, witnesses=THE_MODEL, rare=True),
    Cause("factor-as-number", "bug",
          "R gives a factor a column for each level but one; yours takes its codes as one numeric predictor.",
          "Declare the variable categorical.",
          [_recoded(lambda: None, only) for only in (None, 0, 1)],
          when=lambda fit: fit.problem.factors, witnesses=THE_MODEL[1:], rare=True),
    Cause("other-baseline", "convention",
          "Your factor is measured from another baseline level than R's. The fitted values are the same.",
          "Order the levels as the request's `levels` does, and drop the first.",
          [_baseline(level, only) for only in (None, 0, 1) for level in (0, 1, 2, 3, 4, 10**9)],
          when=lambda fit: fit.problem.factors, witnesses=["coefficients"], sporadic=True, rare=True),
    Cause("other-contrasts", "convention",
          "Your factors have sum, Helmert or polynomial contrasts where R's have others. The fit is the same.",
          "Code the factors as R does, or use the request's `x`.",
          [_recoded(lambda: designs.sum_to_zero), _recoded(lambda: designs.helmert),
           _recoded(lambda: designs.polynomial)],
          when=lambda fit: fit.problem.factors, witnesses=["coefficients"], rare=True),
    Cause("other-polynomials", "convention",
          "One of the two fits has raw powers of x, and the other orthogonal ones. The fitted values are the same.",
          "R's poly(x, k) is orthogonal; poly(x, k, raw = TRUE) and I(x^2) are raw.",
          [refit(lambda p: designs.orthogonal(p)), steps(problem=lambda fit, p: designs.raw_powers(fit, p))],
          when=lambda fit: any("^" in term or "poly(" in term for term in fit.problem.terms),
          witnesses=["coefficients"], rare=True),
    Cause("intercept-omitted", "bug",
          "R's model has an intercept; yours was fitted through the origin.",
          "Add a column of ones, or turn the intercept on.",
          [Variant({"problem": lambda _, p: designs.without_intercept(p)}, zero)
           for zero in ({}, {"coefficients": lambda _, values: np.append(0, values[1:])})],
          when=lambda fit: fit.problem.intercept and fit.rank > 1, witnesses=THE_MODEL),
    Cause("intercept-added", "bug",
          "R's model has no intercept; yours was fitted with one.",
          "Turn the intercept off when the request says so.",
          [Variant({"problem": lambda _, p: designs.with_intercept(p)},
                   dict.fromkeys(_BY_COEFFICIENT.split(), _less_intercept))],
          when=lambda fit: not fit.problem.intercept, witnesses=THE_MODEL),
    Cause("weights-ignored", "bug",
          "R weights the fit and every statistic; yours has the unweighted value.",
          "Pass the weights to the fit, and to whatever computes these quantities.",
          [refit(lambda p: p._replace(weights=None)),
           steps(weights=lambda _, weights: np.ones_like(weights), ss_regression=the_rest),
           steps(effects=lambda fit, _: designs.unweighted(fit).effects_in_order(fit.column_order)),
           reports(**{name: _unweighted(name) for name in _SEPARATELY_COMPUTED.split()})],
          when=is_weighted, witnesses=THE_FIT),
    Cause("weights-squared", "convention",
          "R scales each row by the square root of its weight; yours scales it by the weight itself.",
          "Pass the square roots of the weights.",
          [refit(lambda p: p._replace(weights=p.weights**2))], when=is_weighted, witnesses=THE_FIT),
    Cause("weights-normalised", "convention",
          "R takes the weights as they are; yours divides them by their mean, which rescales sigma and the sums.",
          "Multiply sums of squares and the residual variance by the mean weight.",
          [refit(lambda p: p._replace(weights=p.weights / p.weights[p.complete_rows()].mean()))], when=is_weighted),
    Cause("minimum-norm", "convention",
          "R gives the later of two aliased columns NA; yours shares the effect between them.",
          "Drop each column that depends on earlier ones, and report NA for it.",
          [_solved(solver(choice)) for solver in (_svd, _scaled_svd) for choice in (False, True)],
          when=is_aliased, witnesses=THE_FIT, sporadic=True),
    Cause("other-column-dropped", "convention",
          "Of columns that depend on each other R drops the last; yours drops another. The fitted values are the same.",
          "Go through the columns from left to right, and drop each that depends on those before it.",
          [*map(_dropping_another, range(5)), _solved(_pivoted)],
          when=is_aliased, witnesses=THE_FIT, sporadic=True),
    Cause("rank-cutoff", "bug",
          "R estimates these columns; your solver's cut-off discarded one, or the smallest singular directions.",
          "Scale the columns to unit length before solving, or lower the cut-off.",
          [refit(lambda p: p._replace(tol=DEFAULT_TOL)), refit(lambda p: p._replace(tol=1e-4)),
           *(_solved(_svd(centred), dropped) for dropped in range(1, 9) for centred in (False, True)),
           _solved(lambda fit, rank: solvers.above_cutoff(fit, rank, 1e-15, centred=False)),
           _solved(lambda fit, rank: solvers.above_cutoff(fit, rank, 2.0**-52 * max(fit.x.shape), centred=False)),
           _solved(lambda fit, rank: solvers.above_cutoff(fit, rank, 1e-6, centred=True)),
           *(_solved(_pivoted, dropped) for dropped in (1, 2, 3))],
          when=lambda fit: solvers.is_ill_conditioned(fit), witnesses=THE_MODEL, sporadic=True, rare=True),
    Cause("ridge-penalty", "bug",
          "R minimises the sum of squares alone; yours adds a ridge penalty of 1 times each squared slope.",
          "Set the penalty to 0, or use the library's plain least squares.",
          [steps(solution=lambda fit, _: solvers.by_ridge(fit, solvers.slopes_only(fit)), ss_regression=the_rest)],
          when=lambda fit: solvers.feels_a_penalty(fit), witnesses=THE_MODEL, rare=True),
    Cause("missing-pairwise", "bug",
          "R drops a row that has any missing value; yours drops missing values from each mean or covariance apart.",
          "Drop incomplete rows before anything is computed.",
          [_pairwise(False), _pairwise(True)],
          when=lambda fit: _has_missing(fit) and fit.problem.intercept and fit.rank > 1,
          witnesses=["coefficients"], rare=True),
    Cause("slope-rounded", "bug",
          "R keeps every digit; yours rounds the slope, and works out the intercept and the rest from that.",
          "Round only what you report.",
          [*map(_slope_rounded, range(1, 5))],
          when=lambda fit: fit.problem.intercept and fit.x.shape[1] == 2,
          witnesses=["coefficients"], sporadic=True, rare=True),
]
# fmt: on
