"""What a value may really be: R's own, another quantity along the same axis, or a near relative of one."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from regcheck.explain.patterns.relation import View
from regcheck.explain.trial import Trial
from regcheck.model import axes
from regcheck.model.problem import Array
from regcheck.model.quantities import QUANTITIES


class Base(NamedTuple):
    text: str
    value: Callable[[View], Array]
    price: float = 1.0


OWN = Base("R", lambda view: view.r, 0)
_SLOW = ("shapiro", "smooth", "durbin_watson_p")


def _rows(fit: Trial, values: Array) -> Array:
    """A value for each row that R uses, or for each complete row, along all the complete ones."""
    whole = np.full(len(fit.y), np.nan)
    whole[fit.used if len(values) < len(whole) else slice(None)] = values
    return whole


def _spreads(fit: Trial) -> Array:
    return np.asarray(fit.x.std(axis=0, ddof=1))


def _correlations(matrix: Array) -> Array:
    return np.asarray(matrix / np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal())))


def _mean_of_y(fit: Trial) -> float:
    return float(np.average(fit.y, weights=fit.weights))


def _press(fit: Trial) -> float:
    return float(np.sum((fit.weighted_residuals[fit.used] / fit.room) ** 2))


_Formula = Callable[[Trial], Array | float | np.floating]

_RELATIVES: dict[axes.Axis, dict[str, _Formula]] = {
    axes.SCALAR: {
        "sum(residuals^2)": lambda fit: fit.residuals @ fit.residuals,
        "sum((w * residuals)^2)": lambda fit: np.sum((fit.weights * fit.residuals) ** 2),
        "sum(abs(residuals))": lambda fit: np.abs(fit.residuals).sum(),
        "var(residuals)": lambda fit: np.var(fit.residuals) * len(fit.y) / np.float64(len(fit.y) - 1),
        "sum((y - mean(y))^2)": lambda fit: np.sum((fit.y - fit.y.mean()) ** 2),
        "sum(w * (y - mean(y))^2)": lambda fit: fit.weights @ (fit.y - fit.y.mean()) ** 2,
        "sum(w * (y - weighted.mean(y, w))^2)": lambda fit: fit.weights @ (fit.y - _mean_of_y(fit)) ** 2,
        "sum(w * y^2)": lambda fit: fit.weights @ fit.y**2,
        "sum(w * fitted^2)": lambda fit: fit.weights @ fit.fitted**2,
        "sum((fitted - mean(y))^2)": lambda fit: np.sum((fit.fitted - fit.y.mean()) ** 2),
        "sum((fitted - mean(fitted))^2)": lambda fit: np.sum((fit.fitted - fit.fitted.mean()) ** 2),
        "sum(x^2)": lambda fit: fit.predictor @ fit.predictor,
        "sum(x * y)": lambda fit: fit.predictor @ fit.y,
        "cor(y, fitted)^2": lambda fit: _correlations(np.cov(fit.y, fit.fitted, ddof=0))[0, 1] ** 2,
        "var(residuals) / var(y)": lambda fit: fit.residuals.var() / fit.y.var(),
        "var(fitted) / var(y)": lambda fit: fit.fitted.var() / fit.y.var(),
        "sum((fitted - mean(y))^2) / sum((y - mean(y))^2)": lambda fit: (
            np.mean((fit.fitted - fit.y.mean()) ** 2) / fit.y.var()
        ),
        "sum(residuals^2) / sum((y - mean(y))^2)": lambda fit: np.mean(fit.residuals**2) / fit.y.var(),
        "RSS / sum((y - mean(y))^2)": lambda fit: fit.ss_residual / len(fit.y) / fit.y.var(),
        "RSS / sum(w * (y - mean(y))^2)": lambda fit: fit.ss_residual / (fit.weights @ (fit.y - fit.y.mean()) ** 2),
        "RSS / var(y * sqrt(w))": lambda fit: fit.ss_residual / fit.system[1].var() * (1 - 1 / len(fit.y)),
        "sum(dnorm(residuals, 0, sigma, log = TRUE))": lambda fit: (
            -(fit.n_obs * np.log(2 * np.pi * fit.variance) + fit.ss_residual / fit.variance) / 2
        ),
        "-n * (log(2 * pi * sigma^2) + 1) / 2": lambda fit: -fit.n_obs * (np.log(2 * np.pi * fit.variance) + 1) / 2,
        "sum(residuals^2 / y)": lambda fit: np.sum(fit.residuals**2 / fit.y),
        "r_squared / (1 - r_squared)": lambda fit: np.divide(fit.r_squared, 1 - fit.r_squared),
        "ss_regression + ss_residual": lambda fit: fit.ss_regression + fit.ss_residual,
        "PRESS": _press,
        "PRESS / TSS": lambda fit: _press(fit) / fit.ss_total,
        "the last coefficient": lambda fit: fit.coefficients[-1],
        "the last coefficient's std_error": lambda fit: fit.std_errors[-1],
        "the last coefficient's t_value": lambda fit: fit.t_values[-1],
        "the last coefficient's p_value": lambda fit: fit.p_values[-1],
        "the first coefficient's p_value": lambda fit: fit.p_values[0],
        "acf(residuals)[1]": lambda fit: fit.residuals[1:] @ fit.residuals[:-1] / fit.ss_residual,
        "1 - acf(residuals)[1]": lambda fit: 1 - fit.residuals[1:] @ fit.residuals[:-1] / fit.ss_residual,
    },
    axes.COEFFICIENT: {
        "diag(vcov)": lambda fit: fit.vcov.diagonal(),
        "conf_upper - coefficients": lambda fit: fit.conf_upper - fit.coefficients,
        "the effects of the QR decomposition": lambda fit: fit.effects,
    },
    axes.MATRIX: {
        "cov2cor(vcov)": lambda fit: _correlations(fit.vcov),
        "X'WX": lambda fit: fit.system[0].T @ fit.system[0],
        "solve(X'X)": lambda fit: fit.vary(weights=None).vcov / fit.vary(weights=None).variance,
    },
    axes.ROW: {
        "y": lambda fit: fit.y,
        "residuals / (1 - leverage)": lambda fit: fit.residuals / _rows(fit, fit.room),
        "y - residuals / (1 - leverage)": lambda fit: fit.y - fit.residuals / _rows(fit, fit.room),
        "residuals - mean(residuals)": lambda fit: fit.residuals - fit.residuals.mean(),
        "leverage - 1 / n": lambda fit: fit.leverage - 1 / fit.n_obs,
        "fitted - the intercept": lambda fit: fit.fitted - fit.coefficients[0],
    },
    axes.NEW_ROW: {
        "sqrt(se_fit^2 + sigma^2)": lambda fit: np.sqrt(fit.se_fit**2 + fit.variance),
        "predicted - the intercept": lambda fit: fit.predicted - fit.coefficients[0],
    },
    axes.TERM: {"cumsum(anova_sum_sq)": lambda fit: np.cumsum(fit.anova_sum_sq)},
    axes.TERM_ALONE: {
        "R^(1 / (2 * df))": lambda fit: fit.vif ** (0.5 / fit.term_df),
        "R^(1 / df)": lambda fit: fit.vif ** (1 / fit.term_df),
    },
    axes.ROW_BY_COEFFICIENT: {
        "dfbeta(fit)": lambda fit: (
            fit.dfbetas * np.outer(np.sqrt(fit.variance_without_row), fit.std_errors / fit.sigma)
        ),
        "dfbeta(fit) / std_errors": lambda fit: fit.dfbetas * np.sqrt(fit.variance_without_row)[:, None] / fit.sigma,
    },
}

_MULTIPLIERS: dict[axes.Axis, dict[str, _Formula]] = {
    axes.ROW: {
        "w": lambda fit: fit.weights,
        "sqrt(w)": lambda fit: np.sqrt(fit.weights),
        "(1 - leverage)": lambda fit: fit.room,
        "sqrt(1 - leverage)": lambda fit: np.sqrt(fit.room),
        "leverage": lambda fit: fit.leverage,
        "(rstudent / rstandard)": lambda fit: np.sqrt(fit.variance / fit.variance_without_row),
        "(rstudent / rstandard)^2": lambda fit: fit.variance / fit.variance_without_row,
        "y": lambda fit: fit.y,
    },
    axes.COEFFICIENT: {"sd(x)": _spreads},
    axes.TERM: {"df": lambda fit: fit.anova_df},
}


def other_bases(quantity: str) -> Iterator[Base]:
    axis = QUANTITIES[quantity].axis
    yield Base("abs(R)", lambda view: np.abs(view.r))
    for text, formula in _MULTIPLIERS.get(axis, {}).items():
        yield _multiplied(f"R * {text}", formula, 1)
        yield _multiplied(f"R / {text}", formula, -1)
    for name, other in QUANTITIES.items():
        is_worth_it = not name.startswith(_SLOW) or name[:6] == quantity[:6]
        if other.axis is axis and name != quantity and other.kind != "count" and is_worth_it:
            yield _quantity(name)
    for text, formula in _RELATIVES.get(axis, {}).items():
        yield _relative(text, formula)


def _quantity(name: str) -> Base:
    return Base(name, lambda view: view.value(name))


def _relative(text: str, formula: _Formula) -> Base:
    return Base(text, lambda view: view.spread(np.asarray(formula(view.fit))), 1 + len(text) / 7)


def _multiplied(text: str, formula: _Formula, power: float) -> Base:
    return Base(text, lambda view: view.r * view.spread(np.asarray(formula(view.fit))) ** power)
