"""Which elements are no reference, and why. The exact answer decides, and never R's rounding."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from regcheck.judge.tolerance import NOISE_FACTOR, SMALLEST_P
from regcheck.model import axes
from regcheck.model.problem import Array
from regcheck.model.quantities import COVARIANCES, QUANTITIES
from regcheck.references.measured import Measured
from regcheck.references.values import DURBIN_WATSON_P

Mask = NDArray[np.bool_] | np.bool_ | bool
Doubt = tuple[Mask, str]

DIVISORS = ["error_length", "total_length", "room", "share_without_row", "spread_of_squares", "spread_of_residuals"]
"""Not quantities, but what the rules ask about."""

_WITHOUT_ROW = ("rstudent", "dffits", "covratio", "dfbetas")
_INFLUENCE = ("rstandard", "cooks_distance", *_WITHOUT_ROW)
_INFERENCE = ("t_values", "p_values", "f_statistic", "f_p_value", "anova_f", "anova_p_value")
_SHARES = ("r_squared", "adj_r_squared")
_BREUSCH_PAGAN = ("breusch_pagan", "breusch_pagan_p_value")
_UNDER_AN_OFFSET = (*_SHARES, "f_statistic", "f_p_value", "durbin_watson", *DURBIN_WATSON_P, *_BREUSCH_PAGAN)


def is_undefined(name: str, measured: Measured) -> bool:
    """The correlation of a constant is no number in R, however a nudge would change that."""
    return name == "correlation" and bool(np.isnan(measured.exact(name)[0]))


def doubts(name: str, measured: Measured) -> Iterator[Doubt]:
    quantity, kept = QUANTITIES[name], measured.kept
    df = len(kept.used) - len(kept.columns)
    family = name.partition("_")[0]

    def is_noise(divisor: str) -> bool:
        return bool(measured.is_noise(divisor).any())

    if measured.model.has_offset and name in _UNDER_AN_OFFSET:
        yield True, "with an offset, R's versions and packages do not define this alike"
    # With no degrees of freedom, R's inference is not noise but NaN, and stays checked.
    if quantity.scaled_by_residuals and (df or name not in _INFERENCE):
        yield is_noise("error_length"), "the fit is perfect, so this is a ratio or logarithm of rounding error"
    if name in _SHARES:
        yield is_noise("total_length"), "the response is constant, so this is a ratio of rounding errors"
    if name in (*_WITHOUT_ROW, *DURBIN_WATSON_P):
        yield df == 1, "it needs at least two residual degrees of freedom"
    if name in _BREUSCH_PAGAN:
        yield is_noise("spread_of_squares"), "the squared residuals are all equal, so this is 0 / 0"
    if family == "shapiro":
        yield is_noise("spread_of_residuals"), "the residuals are all equal, so this is 0 / 0"
    if family in ("hc2", "hc3"):
        yield is_noise("room"), "at a row of leverage 1 this is 0 / 0"
    if family in COVARIANCES and quantity.kind == "p-value":
        errors = measured.spread(name, measured.is_noise(f"{family}_std_errors").astype(float), 0)
        yield errors > 0, "the standard error is 0, so this is a ratio of rounding errors"
    if name in ("leverage", *_INFLUENCE):
        yield from _by_row(name, measured)
    if quantity.axis is axes.NEW_ROW and (new_x := measured.rows.problem.new_x) is not None:
        only_aliased = np.isnan(new_x).any(axis=1) & ~np.isnan(new_x[:, kept.columns]).any(axis=1)
        yield only_aliased, "the new row lacks only the value of an aliased column"
    if name == "smooth_by_fitted":
        yield from _of_fitted_values(measured)


def _by_row(name: str, measured: Measured) -> Iterator[Doubt]:
    rows, count = measured.rows, measured.model.n_rows

    def at(positions: NDArray[np.intp]) -> NDArray[np.bool_]:
        mask = np.zeros(count, bool)
        mask[positions] = True
        return mask.repeat(QUANTITIES[name].axis.size(measured.model, measured.kept) // count)

    if name != "leverage":
        yield at(rows.used[measured.is_noise("room")]), "at a row of leverage 1 this is 0 / 0"
    if name in _WITHOUT_ROW:
        yield at(rows.used[measured.is_noise("share_without_row")]), "without this row the fit is perfect"
    yield at(rows.complete[~rows.is_used]), "R omits rows of weight 0"
    if name in ("leverage", "dfbetas"):
        yield ~at(rows.complete), "for an incomplete row R gives 0 or nothing, depending on na.action"


def _of_fitted_values(measured: Measured) -> Iterator[Doubt]:
    fitted = np.sort(measured.solution.fitted)
    has_ties = bool((np.diff(fitted) <= NOISE_FACTOR * measured.noise("fitted").max()).any())
    yield has_ties, "fitted values are tied, and rounding decides how the smoother splits them"
    is_narrow = bool(np.ptp(fitted) < 1e-9 * np.abs(fitted).max() + 1e-28)
    yield is_narrow, "R's smoother distorts a range of fitted values this narrow"


def swamped(name: str, values: Array, noise: Array) -> Doubt:
    quantity, mask = QUANTITIES[name], ~np.isfinite(noise)
    if quantity.kind == "p-value":
        mask |= NOISE_FACTOR * noise > np.maximum(values / 2, SMALLEST_P)
    elif (quantity.scaled_by_residuals and quantity.axis is not axes.CURVE) or name in (*_SHARES, "correlation", "vif"):
        mask |= NOISE_FACTOR * noise > np.maximum(np.abs(values), 1) / 2
    return mask, "rounding alone changes this value beyond recognition"
