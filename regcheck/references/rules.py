"""Turns R's output into references: spread along whole axes, with noise floors and the unreliable marked."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from regcheck.capture.session import Array, Output
from regcheck.judge.tolerance import EPSILON, NOISE_FACTOR, SMALLEST_P
from regcheck.model.quantities import QUANTITIES, SLOPES
from regcheck.model.reference import Reference

Mask = NDArray[np.bool_] | bool

_INFLUENCE = ["rstandard", "rstudent", "cooks_distance"]
_INFERENCE = ["t_values", "p_values", "f_statistic", "f_p_value", "anova_f", "anova_p_value"]
_DURBIN_WATSON_P = [name for name in QUANTITIES if name.startswith("durbin_watson_p")]
_ENDING_IN_RSS = ["ss_residual", "anova_sum_sq", "anova_mean_sq"]
_SHARES = ["r_squared", "adj_r_squared", "correlation"]


def references_from(output: Output) -> dict[str, Reference]:
    values = {name: _spread(output, name, part, np.nan) for name, part in output.values.items()}
    noise = {name: _spread(output, name, part, 0.0) for name, part in output.noise.items()}
    for name, quantity in QUANTITIES.items():
        if quantity.scope is SLOPES and name not in values:  # R reports no F, so no number is the right answer
            values[name], noise[name] = np.array([np.nan]), np.zeros(1)
    for name, scale in _natural_scales(output):
        if name in values:
            # Such a 0 may come out of R as its own rounding error. A perfect fit's sum must stay near R's.
            is_residual_sum = (np.arange(len(values[name])) == len(values[name]) - 1) & (name in _ENDING_IN_RSS)
            is_zero = np.abs(values[name]) <= np.where(is_residual_sum, 0, noise[name])
            noise[name] = np.where(is_zero, np.maximum(noise[name], EPSILON * scale), noise[name])
    reasons: dict[str, list[str]] = {name: [] for name in values}
    for names, where, reason in list(_unreliable(output, values, noise)):
        for name in set(names) & set(values):
            chosen = np.broadcast_to(where, values[name].shape)
            if chosen.any() and (not reasons[name] or np.isfinite(noise[name][chosen]).any()):
                noise[name][chosen] = np.inf
                reasons[name].append(reason)
    return {
        name: Reference(values[name].tolist(), [float(f"{size:.1e}") for size in noise[name]], "; ".join(reasons[name]))
        for name in QUANTITIES
        if name in values
    }


def _used(output: Output) -> NDArray[np.bool_]:
    return output.complete if output.weights is None else output.complete & (output.weights != 0)


def _spread(output: Output, name: str, part: Array, filler: float) -> Array:
    kept = ~np.isnan(output.values["coefficients"])
    terms = np.arange(1, len(output.model["terms"]) + 1)
    masks = {
        "row": output.complete if len(part) == output.complete.sum() else _used(output),
        "coefficient": kept | (len(part) == len(kept)),
        "term": np.append(np.isin(terms, np.array(output.model["assign"])[kept]), True),
    }
    mask = masks.get(QUANTITIES[name].axis, np.ones(len(part), bool))
    whole = np.full(len(mask), filler)
    whole[mask] = part
    return whole


def _natural_scales(output: Output) -> Iterator[tuple[str, float | Array]]:
    """For values that are 0 by construction, where nudging shows less noise than a subtraction makes."""
    # A residual is what remains of the response and the terms of its fitted value.
    sizes = np.abs(output.y) + np.abs(output.x) @ np.abs(np.nan_to_num(output.values["coefficients"]))
    yield "residuals", np.maximum(sizes, np.nanmean(sizes))
    sizes = sizes[_used(output)]
    for name in ("residual_quantiles", "fitted", "predicted", "qq_line_intercept", "qq_line_slope"):
        yield name, float(sizes.mean())
    for name in ("ss_total", "ss_regression", "ss_residual", "anova_sum_sq", "anova_mean_sq"):
        yield name, float(output.values["ss_total"][0] or sizes @ sizes)
    for name in (*_SHARES, "leverage", "qq_theoretical", *_INFLUENCE):
        yield name, 1.0
    for name in ("f_statistic", "anova_f", "breusch_pagan"):  # each is about n times a share
        yield name, float(len(sizes))


def _unreliable(
    output: Output, values: dict[str, Array], noise: dict[str, Array]
) -> Iterator[tuple[list[str], Mask, str]]:
    def is_noise(name: str) -> bool:
        return bool(values[name][0] <= NOISE_FACTOR * noise[name][0])

    df = values["df_residual"][0]
    ratios = [name for name, quantity in QUANTITIES.items() if quantity.scaled_by_residuals]
    # With no degrees of freedom, R's inference is not noise but NaN, and stays checked.
    on_perfect_fit = [name for name in ratios if df > 0 or name not in _INFERENCE]
    is_perfect = is_noise("ss_residual")
    yield on_perfect_fit, is_perfect, "the fit is perfect, so this is a ratio or logarithm of rounding error"
    yield _SHARES, is_noise("ss_total"), "the response is constant, so this is a ratio of rounding errors"
    yield ["rstudent", *_DURBIN_WATSON_P], bool(df == 1), "it needs at least two residual degrees of freedom"
    room = NOISE_FACTOR * np.maximum(noise["leverage"], EPSILON)
    yield _INFLUENCE, 1 - values["leverage"] <= room, "at a row of leverage 1 this is 0 / 0"
    yield ["leverage", *_INFLUENCE], output.complete & ~_used(output), "R omits rows of weight 0"
    yield ["leverage"], ~output.complete, "for an incomplete row R gives 0 or nothing, depending on na.action"
    yield ["smooth_by_index", "smooth_by_fitted"], bool(output.complete.sum() <= 7), "the smoother needs 8 rows"
    fitted = np.sort(values["fitted"][output.complete])
    gaps, is_narrow = np.diff(fitted), bool(np.ptp(fitted) < 1e-9 * np.abs(fitted).max() + 1e-28)
    has_ties = bool((gaps <= NOISE_FACTOR * noise["fitted"].max()).any())
    yield ["smooth_by_fitted"], has_ties, "fitted values are tied, and rounding decides how the smoother splits them"
    yield ["smooth_by_fitted"], is_narrow, "R's smoother distorts a range of fitted values this narrow"
    for name, value in values.items():
        swamped = ~np.isfinite(noise[name])
        if QUANTITIES[name].kind == "p-value":
            swamped |= NOISE_FACTOR * noise[name] > np.maximum(value / 2, SMALLEST_P)
        elif name in ratios + _SHARES and QUANTITIES[name].axis != "curve":
            swamped |= NOISE_FACTOR * noise[name] > np.maximum(np.abs(value), 1) / 2
        yield [name], swamped, "rounding alone changes R's value beyond recognition"
