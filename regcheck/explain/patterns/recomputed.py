"""Relations of the form: R's value, had the data or one step been different. These are no library's convention."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from regcheck.core.solver import Solution
from regcheck.explain.catalogue.shared import each, the_rest
from regcheck.explain.cause import Variant, refit, steps
from regcheck.explain.methods import designs, solvers
from regcheck.explain.patterns.relation import Relation, View
from regcheck.explain.trial import NO_ANSWER, Trial
from regcheck.model.problem import Array, NotApplicableError, Problem

_TRIES = 2.0


def _without_row(problem: Problem, row: int) -> Problem:
    y = problem.y.copy()
    y[row] = np.nan
    return problem._replace(y=y)


def _weights(change: Callable[[Array], Array]) -> Variant:
    def changed(problem: Problem) -> Problem:
        if problem.weights is None:
            raise NotApplicableError
        return problem._replace(weights=np.nan_to_num(change(problem.weights), nan=np.nan, posinf=0))

    return refit(changed)


def _filled(problem: Problem, typical: Callable[..., Array], response: bool) -> Problem:
    if problem.complete_rows().all():
        raise NotApplicableError
    x, y = (np.where(np.isnan(part), typical(part, axis=0), part) for part in (problem.x, problem.y))
    return problem._replace(x=x, y=y if response else problem.y)


def _last_column(problem: Problem, change: Callable[[Array], Array]) -> Problem:
    return problem._replace(x=np.column_stack([problem.x[:, :-1], change(problem.x[:, -1])]))


def _with_slopes(slopes: Callable[[Trial], Array | float]) -> Variant:
    return steps(coefficients=lambda fit, _: solvers.through_the_means(fit, np.atleast_1d(slopes(fit))))


def _separate_slopes(fit: Trial) -> Array:
    centred = fit.x[:, 1:] - fit.x[:, 1:].mean(axis=0)
    return np.asarray(fit.y @ centred / np.sum(centred**2, axis=0))


def _orthogonal_slope(fit: Trial) -> float:
    return float((fit.syy - fit.sxx + np.hypot(fit.syy - fit.sxx, 2 * fit.sxy)) / np.float64(2 * fit.sxy))


def _quantiles(method: str) -> Variant:
    return steps(
        residual_quantiles=lambda fit, _: np.quantile(fit.weighted_residuals, np.arange(5) / 4, method=method),  # type: ignore[call-overload]
        quartiles=lambda fit, _: np.quantile(fit.unweighted_residuals, [0.25, 0.75], method=method),  # type: ignore[call-overload]
    )


def _positions(offset: float) -> Variant:
    return steps(plotting_positions=lambda _, at: (np.arange(1, len(at) + 1) - offset) / (len(at) + 1 - 2 * offset))


def _lag(lag: int) -> Variant:
    return steps(lag=lambda *_: lag)


_QUANTILE_TYPES = (
    "inverted_cdf averaged_inverted_cdf closest_observation interpolated_inverted_cdf hazen weibull linear "
    "median_unbiased normal_unbiased"
)

_WAYS = {
    "without the first row": refit(_without_row, 0),
    "without the last row": refit(_without_row, -1),
    "with the weights 1 / w": _weights(lambda w: 1 / w),
    "with the weights 1 / w^2": _weights(lambda w: 1 / w**2),
    "with the weights sqrt(w)": _weights(np.sqrt),
    "with the weights 1 / sqrt(w)": _weights(lambda w: 1 / np.sqrt(w)),
    "with the weights rounded to whole numbers": _weights(np.round),
    "with the weights rounded down to whole numbers": _weights(np.floor),
    "with each weight of 0 taken as 1": _weights(lambda w: np.where(w == 0, 1, w)),
    "with each missing value replaced by its column's mean": refit(_filled, np.nanmean, True),
    "with each missing x replaced by its column's mean": refit(_filled, np.nanmean, False),
    "with each missing value replaced by its column's median": refit(_filled, np.nanmedian, True),
    "with the predictors centred": refit(designs.standardised, None),
    "with the predictors standardised": refit(designs.standardised, 1),
    "with the predictors standardised by their population sd": refit(designs.standardised, 0),
    "with the predictors and y standardised": refit(designs.standardised, 1, True),
    "with log(y) for y": refit(lambda p: p._replace(y=np.log(p.y))),
    "with log(x) for x": refit(_last_column, np.log),
    "with 0, 1, 2, ... for x": refit(_last_column, lambda x: np.arange(len(x))),
    "with 1, 2, 3, ... for x": refit(_last_column, lambda x: np.arange(len(x)) + 1),
    "with x and y cut down to whole numbers": refit(lambda p: p._replace(x=np.trunc(p.x), y=np.trunc(p.y))),
    "with the offset left out": refit(lambda p: p._replace(offset=None, new_offset=None)),
    "with each slope from a regression on that predictor alone": _with_slopes(_separate_slopes),
    "with the slope of total least squares": _with_slopes(_orthogonal_slope),
    "with the slope sd(y) / sd(x)": _with_slopes(lambda fit: np.sign(fit.sxy) * np.sqrt(np.divide(fit.syy, fit.sxx))),
    "with the slope of x on y, inverted": _with_slopes(lambda fit: np.divide(fit.syy, fit.sxy)),
    "with the total sum of squares about the unweighted mean": steps(
        centre=lambda fit, _: fit.y.mean(), ss_regression=the_rest
    ),
    "with the residuals left unweighted": steps(weighted_residuals=lambda fit, _: fit.residuals),
    "with rstandard for the residuals": steps(unweighted_residuals=lambda fit, _: fit.rstandard),
    "with rstudent for the residuals": steps(unweighted_residuals=lambda fit, _: fit.rstudent),
    "with y for the residuals": steps(unweighted_residuals=lambda fit, _: fit.y),
    "with the terms in reverse order": steps(
        column_order=lambda fit, order: sorted(order, key=lambda at: -(fit.problem.assign[at] or np.inf))
    ),
    **{f"with quantiles of type {kind}": _quantiles(name) for kind, name in enumerate(_QUANTILE_TYPES.split(), 1)},
    **{
        f"at the positions (i - {a:.3g}) / (n + {1 - 2 * a:.3g})": _positions(a)
        for a in (0.5, 0.375, 1 / 3, 0.4, 0.44, 0.3)
    },
    **{f"with a lag of {lag}": _lag(lag) for lag in range(13)},
    "with a lag of floor(n^(1/4))": steps(lag=lambda fit, _: int(fit.n_obs**0.25)),
    "with a lag of floor(0.75 * n^(1/3))": steps(lag=lambda fit, _: int(0.75 * fit.n_obs ** (1 / 3))),
    "with a lag one less": steps(lag=lambda _, lag: lag - 1),
    "with a lag one more": steps(lag=lambda _, lag: lag + 1),
}

_TEXTS = {variant: text for text, variant in _WAYS.items()}

_PENALTIES: dict[str, Callable[[Trial], Array]] = {
    "on the slopes": solvers.slopes_only,
    "on every coefficient": lambda fit: np.ones(fit.x.shape[1]),
    "times n on the slopes": lambda fit: fit.n_obs * solvers.slopes_only(fit),
    "times n on every coefficient": lambda fit: np.full(fit.x.shape[1], fit.n_obs),
    "on the standardised slopes": lambda fit: fit.x.var(axis=0),
    "on the slopes standardised by their sample sd": lambda fit: fit.x.var(axis=0) * fit.n_obs / (fit.n_obs - 1),
    "times n on the standardised slopes": lambda fit: fit.n_obs * fit.x.var(axis=0),
}


def recomputed(seed: View) -> Iterator[Relation]:
    coefficients = seed.observed.answered.observed.get("coefficients")
    may_be_another_fit = not seed.sources and (coefficients is None or bool(coefficients.differing))
    for variant in seed.fit.touching(seed.observed.quantity, _TEXTS):
        if may_be_another_fit or not (variant.refits or "coefficients" in variant.steps):
            yield _relation(_TEXTS[variant], variant, _TRIES)
    if may_be_another_fit and coefficients and len(coefficients.yours) == len(seed.fit.case.columns):
        yours = np.array(coefficients.yours)[np.argsort(coefficients.positions)]
        for text in _PENALTIES:
            if 0 < (penalty := _penalty(yours, seed.fit, text)) < np.inf:
                yield _relation(f"with a ridge penalty of {penalty:g} {text}", _ridge(text, penalty), _TRIES + 2)
        if not (np.abs(yours) > 0).all():
            yield _relation("without the columns for which you have 0 or no number", _without_yours, _TRIES)


def _without_yours(view: View) -> Variant:
    coefficients = view.observed.answered.observed.get("coefficients")
    if coefficients is None:
        raise NotApplicableError
    pairs = zip(coefficients.positions, coefficients.yours, strict=True)
    return _without(frozenset(at for at, value in pairs if not abs(value) > 0), as_zero=0 in coefficients.yours)


@lru_cache(64)
def _without(dropped: frozenset[int], as_zero: bool) -> Variant:
    def solution(fit: Trial, _: Solution) -> Solution:
        return solvers.on_columns(fit, [at for at in range(fit.x.shape[1]) if at not in dropped])

    zeros = each("coefficients std_errors vcov", lambda _, values: np.nan_to_num(values)).reports if as_zero else {}
    return Variant({"solution": solution, "ss_regression": the_rest}, zeros)


def _relation(text: str, variant: Variant | Callable[[View], Variant], tries: float) -> Relation:
    def predict(view: View) -> Array:
        values = view.observed.under(view.fit.under(variant if isinstance(variant, Variant) else variant(view)))
        if values is None:
            raise NotApplicableError
        return values

    return Relation(f"R {text}", predict, tries, parts=0, price=1.5)


def _penalty(yours: Array, fit: Trial, kind: str) -> float:
    """To two digits. At a ridge solution, X'e is the penalty times the coefficients."""
    try:
        x, pull = fit.system[0], _PENALTIES[kind](fit) * yours
        direction = pull @ fit.solution.inverse  # in the fit's own basis, where no digits cancel
        return float(
            f"{direction @ (x @ (fit.coefficients - yours) @ fit.solution.basis) / (direction @ direction):.2g}"
        )
    except NO_ANSWER:
        return np.nan


@lru_cache(64)
def _ridge(kind: str, penalty: float) -> Variant:
    return steps(
        solution=lambda fit, _: solvers.by_ridge(fit, penalty * _PENALTIES[kind](fit)),
        ss_regression=the_rest,
    )
