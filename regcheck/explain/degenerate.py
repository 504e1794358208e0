"""Recognises values that were got by dividing by rounding error, on a case where R gives up instead."""

from collections.abc import Mapping, Sequence

import numpy as np

from regcheck.explain.catalogue.inferred import ALIASING_UNNOTICED, NOISE_FOR_VARIANCE, SINGULAR_DETERMINANT
from regcheck.explain.catalogue.shared import is_aliased
from regcheck.explain.cause import Cause
from regcheck.explain.explanation import Explanation
from regcheck.explain.methods.solvers import is_ill_conditioned
from regcheck.explain.observed import Answered, Observed

_HUGE = 1e5
_TRUNCATING = {"minimum-norm", "rank-cutoff"}
_BY_ALIASED_COLUMN = ("coefficients", "std_errors", "vcov", "conf_lower", "conf_upper")


def degenerate(differences: Sequence[Observed], causes: Mapping[Observed, Explanation]) -> dict[Observed, Explanation]:
    """`differences` have no cause or pattern, and `causes` holds those that have a cause."""
    by_case: dict[Answered, list[Observed]] = {}
    for each in differences:
        by_case.setdefault(each.answered, []).append(each)
    # A penalised fit keeps an aliased column too, and means to. It is unlike R's on ordinary cases as well.
    is_another_fit = sum(each.quantity == "coefficients" and _is_ordinary(each.answered) for each in differences) > 1
    found: dict[Observed, Cause] = {}
    for answered, left in by_case.items():
        named = {id for each in answered.differences if each in causes for id in causes[each].causes}
        if any(_keeps_aliased_column(each, is_another_fit) for each in left):
            found |= {each: ALIASING_UNNOTICED for each in left if not each.tolerance.is_count}
        elif any(map(_is_rounding_error, left)):
            found |= {each: NOISE_FOR_VARIANCE for each in left if np.isnan(each.expected)[each.differing].all()}
        elif not _TRUNCATING.isdisjoint(named):
            found |= {each: SINGULAR_DETERMINANT for each in left if each.quantity == "covratio"}
    return {each: Explanation((cause.id,)) for each, cause in found.items()}


def _is_ordinary(answered: Answered) -> bool:
    return not (is_aliased(answered.core) or is_ill_conditioned(answered.core))


def _keeps_aliased_column(difference: Observed, is_another_fit: bool) -> bool:
    """It has a number where R has none, and either that is huge or the other columns have moved to make room."""
    if difference.quantity not in _BY_ALIASED_COLUMN or not is_aliased(difference.answered.core):
        return False
    yours, expected = np.abs(difference.yours), np.abs(difference.expected)
    extra = yours[np.isnan(expected) & (yours > 0)]
    has_moved = difference.quantity == "coefficients" and len(difference.differing) > len(extra) and not is_another_fit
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
