"""A value with no right answer to compare against is still held to what any fit could give."""

import math
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from regcheck.judge.tolerance import EPSILON, NOISE_FACTOR
from regcheck.model.case import Case
from regcheck.model.model import containing_terms
from regcheck.model.quantities import QUANTITIES
from regcheck.text.cells import Bound

SLACK = 1e-6
"""Enough for a value that was rounded to single precision."""
CLEAR_EFFECT = 1e6
"""An estimate of this many standard errors is not 0, whatever the rounding."""
MARGIN = 1000
"""How much more rounding error than R's a perfect fit may show."""


class Range(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    slack: float = SLACK

    def holds(self, value: float) -> bool:
        """No number is always possible."""
        if isinstance(value, Bound):
            return value.limit > 0
        return not (value < self.low - self.slack or value > self.high + self.slack)

    def nearest(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def __str__(self) -> str:
        if math.isinf(self.low) or math.isinf(self.high):
            return f"at most {self.high:.3g}" if math.isinf(self.low) else f"at least {self.low:.3g}"
        return f"between {self.low:.3g} and {self.high:.3g}"


class Impossible(NamedTuple):
    yours: float
    possible: Range


_SHARE, _NOT_NEGATIVE = Range(0, 1), Range(0)
_RANGES = {
    "correlation": Range(-1, 1),
    "leverage": _SHARE,
    "durbin_watson": Range(0, 4),
    "shapiro_w": Range(2 * SLACK, 1),  # which keeps 0 out
    # By subtraction, a constant response makes these negative.
    **dict.fromkeys(("r_squared", "adj_r_squared"), Range(high=1)),
    **dict.fromkeys(("sigma", "residual_variance", "se_fit", "qq_line_slope", "cooks_distance"), _NOT_NEGATIVE),
    **{name: _NOT_NEGATIVE for name, quantity in QUANTITIES.items() if quantity.kind == "count"},
    **{name: _NOT_NEGATIVE for name in QUANTITIES if name.endswith("std_errors")},
    **{name: _SHARE for name, quantity in QUANTITIES.items() if quantity.kind == "p-value"},
}
_SUMS_BEHIND = {
    **dict.fromkeys(("f_statistic", "f_p_value"), ("ss_regression", "df_model")),
    **{
        f"{table}_{column}": (f"{table}_sum_sq", "anova_df")
        for table in ("anova", "type2", "type3")
        for column in ("f", "p_value")
    },
}


def impossible(
    case: Case, name: str, unchecked: Iterable[tuple[int, float]], accepted: Collection[str] = ()
) -> dict[int, Impossible]:
    """Of these positions and values, those that no fit of the case could give. A position below 0 is unknown."""
    general, narrower = _general_range(case, name, accepted), _from_the_fit(case, name)
    found = {}
    for position, yours in unchecked:
        if position >= 0 and name in case.references and not general.holds(case.references[name].values[position]):
            continue  # rounding takes even R out of the range here
        if name == "breusch_pagan" and yours == -math.inf:
            continue  # n R squared by subtraction, where rounding leaves every squared residual the same
        if not general.holds(yours):
            found[position] = Impossible(yours, general)
        elif narrower and position >= 0 and not (possible := narrower(position)).holds(yours):
            found[position] = Impossible(yours, possible)
    return found


def _general_range(case: Case, name: str, accepted: Collection[str]) -> Range:
    if name == "breusch_pagan":  # n times a share, unless it is the original statistic, or follows the weights' scale
        is_share = not case.model.weights_column and "bp-not-studentized" not in accepted
        return Range(0, case.n_rows if is_share else math.inf, SLACK * case.n_rows)
    if name in _SUMS_BEHIND and QUANTITIES[name].kind == "real" and not _is_perfect(case):
        return _NOT_NEGATIVE
    is_plain = case.terms and len(case.kept.columns) == len(case.columns) and not case.model.weights_column
    if name.endswith("_sum_sq") and is_plain:  # as where car stops on a tiny residual sum
        return Range(0, total := _most(case, "ss_total"), SLACK * (total + 1))
    if name.endswith("_sum_sq") or name in ("sxx", "syy"):
        return Range(0, slack=SLACK * (_most(case, "ss_total") + 1))
    return _RANGES.get(name, Range())


def _from_the_fit(case: Case, name: str) -> Callable[[int], Range] | None:
    """On a perfect fit, rounding decides how large a clear effect's t or F is, but not that it is large."""
    if name in ("log_likelihood", "aic", "bic"):
        return lambda _: _likelihood_range(case, name)
    if name in _SUMS_BEHIND:
        return lambda position: _test_range(name, _term_effect(case, name, position))
    if name.endswith(("t_values", "p_values")) and _is_full_rank(case):  # aliased columns may share an effect
        return lambda position: _test_range(name, _coefficient_effect(case, name, position))
    return None


def _test_range(name: str, effect: float) -> Range:
    """F gets t's floor and not its square, since an F worked out from R squared can go no higher than 1 / eps."""
    if not abs(effect) >= CLEAR_EFFECT:
        return Range()
    size = min(abs(effect), 1 / EPSILON) / MARGIN
    if QUANTITIES[name].kind == "p-value":
        return Range(high=1 / size, slack=0)
    return Range(low=size) if effect > 0 else Range(high=-size)


def _coefficient_effect(case: Case, name: str, position: int) -> float:
    estimate = case.references["coefficients"]
    errors = [
        _most(case, each, position) for each in ("std_errors", f"{name[:-8]}std_errors") if each in case.references
    ]
    size = _ratio(_least(case, "coefficients", position), sum(errors) + NOISE_FACTOR * estimate.noise[position])
    return math.copysign(size, estimate.values[position])


def _term_effect(case: Case, name: str, position: int) -> float:
    sums, degrees = _SUMS_BEHIND[name]
    if sums not in case.references:
        return _effect_after_all_others(case, position + 1, name.startswith("type2"))
    mean_square = _ratio(_least(case, sums, position), _most(case, degrees, position))
    return _ratio(math.sqrt(mean_square), _most(case, "sigma"))


def _effect_after_all_others(case: Case, term: int, is_type_2: bool) -> float:
    """car refuses a perfect fit. But a term's F is at least the square of any of its t's, over its columns."""
    columns = [column for column, own in enumerate(case.assign) if own == term]
    if not columns or not _is_full_rank(case) or (is_type_2 and containing_terms(case.terms)[term - 1]):
        return 0.0
    return max(abs(_coefficient_effect(case, "t_values", column)) for column in columns) / math.sqrt(len(columns))


def _likelihood_range(case: Case, name: str) -> Range:
    n, most = len(case.kept.used), MARGIN**2 * _most(case, "ss_residual")
    if not 0 < most < math.inf:
        return Range()
    # Some libraries leave the weights' own term out, so it can only lower the floor.
    weights = case.design["weights"] if case.model.weights_column else None
    of_weights = min(0.0, sum(math.log(weights[row]) for row in case.kept.used)) if weights else 0.0
    floor = (of_weights - n * (math.log(2 * math.pi / n) + math.log(most) + 1)) / 2
    penalty = max(2, math.log(n)) * (len(case.columns) + 1)
    return Range(low=floor) if name == "log_likelihood" else Range(high=penalty - 2 * floor)


def _is_full_rank(case: Case) -> bool:
    return len(case.kept.columns) == len(case.columns)


def _is_perfect(case: Case) -> bool:
    return not _least(case, "ss_residual") > 0


def _ratio(size: float, error: float) -> float:
    return size / error if error else math.inf if size else 0.0


def _sizes(case: Case, name: str, position: int, side: int) -> list[float]:
    """The size of each right answer, moved by its noise. NaN where the case does not say."""
    if name not in case.references:
        return [math.nan]
    reference = case.references[name]
    answers = [part[position] for part in (reference.values, reference.exact) if part is not None]
    return [abs(answer) + side * NOISE_FACTOR * reference.noise[position] for answer in answers]


def _most(case: Case, name: str, position: int = 0) -> float:
    return max(_sizes(case, name, position, 1))


def _least(case: Case, name: str, position: int = 0) -> float:
    return max(0.0, min(_sizes(case, name, position, -1)))
