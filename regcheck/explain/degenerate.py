"""Recognises values that were got by dividing by rounding error, on a case where R gives up instead."""

from collections.abc import Collection, Sequence

import numpy as np

from regcheck.explain.catalogue.inferred import ALIASING_UNNOTICED, NOISE_FOR_VARIANCE, SINGULAR_DETERMINANT
from regcheck.explain.explanation import Explanation
from regcheck.explain.observed import Observed

_HUGE = 1e5
_TRUNCATING = {"minimum-norm", "rank-cutoff"}
_BY_ALIASED_COLUMN = ("coefficients", "std_errors", "vcov", "conf_lower", "conf_upper")


def degenerate(differences: Sequence[Observed], causes: Collection[str]) -> dict[Observed, Explanation]:
    """`differences` are of one case, and have no cause. `causes` are those of its other differences."""
    if any(map(_keeps_aliased_column, differences)):
        return {each: Explanation((ALIASING_UNNOTICED.id,)) for each in differences if not each.tolerance.is_count}
    if any(map(_is_rounding_error, differences)):
        without_number = (each for each in differences if all(np.isnan(each.expected[at]) for at in each.differing))
        return dict.fromkeys(without_number, Explanation((NOISE_FOR_VARIANCE.id,)))
    if not _TRUNCATING.isdisjoint(causes):
        return {each: Explanation((SINGULAR_DETERMINANT.id,)) for each in differences if each.quantity == "covratio"}
    return {}


def _keeps_aliased_column(difference: Observed) -> bool:
    """It has a number where R has none, and either that is huge or the other columns have moved to make room."""
    case = difference.answered.case
    if difference.quantity not in _BY_ALIASED_COLUMN or len(case.kept.columns) == len(case.columns):
        return False
    yours, expected = np.abs(difference.yours), np.abs(difference.expected)
    extra = yours[np.isnan(expected) & (yours > 0)]
    has_moved = difference.quantity == "coefficients" and len(difference.differing) > len(extra)
    return bool(len(extra) and (has_moved or extra.max() > _HUGE * np.nan_to_num(expected).max()))


def _is_rounding_error(difference: Observed) -> bool:
    fit = difference.answered.core
    if fit.df_residual:
        return False
    sizes = np.abs(difference.yours)
    unit = np.linalg.norm(fit.system[1]) / _HUGE**2
    errors = unit * np.sqrt(np.nansum(fit.solution.inverse**2))
    largest = {"sigma": unit, "residual_variance": unit**2, "std_errors": errors, "vcov": errors**2}
    if difference.quantity in largest:
        return bool((sizes < largest[difference.quantity]).all())
    return difference.quantity in ("t_values", "f_statistic") and bool(sizes.max() > _HUGE**2)
