"""Patterns that are no formula: values that follow from, or contradict, the user's own others or least squares."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from regcheck.core.estimate import without_aliased
from regcheck.errors import listed
from regcheck.explain.methods.solvers import through_the_means
from regcheck.explain.observed import Answered, Observed, by_quantity, matching
from regcheck.explain.patterns.cover import MARGIN
from regcheck.explain.sequels import Sequel
from regcheck.explain.traits import setting_apart
from regcheck.judge.tolerance import EPSILON
from regcheck.model.problem import Array

_BEYOND_CHANCE = MARGIN + 1.5


def sequel_pattern(sequel: Sequel, explained: Collection[Observed]) -> str | None:
    sources, explanation = sequel
    if explanation.coincidence < _BEYOND_CHANCE and not all(source in explained for source in sources):
        return None
    causes = f", with {' + '.join(explanation.causes)}" if explanation.causes else ""
    return f"yours follows from your own {listed(each.quantity for each in sources)} by the usual formula{causes}"


def beyond_the_minimum(difference: Observed) -> str | None:
    """Says so if no coefficients could fit this well."""
    yours, expected = difference.yours[0], difference.expected[0]
    if difference.quantity == "ss_residual" and yours < expected:
        return "yours is below the least-squares minimum, so it is not the sum of your squared residuals"
    if difference.quantity == "r_squared" and yours > max(1, expected):
        return "yours is above 1"
    return None


def contradictions(
    run: Sequence[Answered], differences: Sequence[Observed], follows: Mapping[Observed, Sequel]
) -> dict[Observed, str]:
    """A random error contradicts things too, so each of these must strike one kind of case and spare the others."""
    found: dict[Observed, str] = {}
    for quantity, failing in by_quantity(differences).items():
        others = [each.answered for each in matching(run, quantity)]
        for describe in (_has_no_number, _has_extra):
            described = {each: text for each in failing if each not in found and (text := describe(each))}
            for group in [described, *({each: text} for each, text in described.items() if len(described) < 3)]:
                where = setting_apart([each.answered for each in group], others) if group and others else None
                if where or len(group) >= 3:
                    found = {each: f"{text}, where {where}" if where else text for each, text in group.items()} | found
        if len(failing) > 1 and len(others) >= 10 and all(map(beyond_the_minimum, failing)):
            where = setting_apart([each.answered for each in failing], others)
            found |= {each: f"{beyond_the_minimum(each)}, where {where}" for each in failing if where}
    sources = {
        source
        for sequel in follows.values()
        if sequel.explanation.coincidence >= _BEYOND_CHANCE
        for source in sequel.sources
    }
    for each in differences:
        if each.quantity == "coefficients" and each not in found and (text := _another_fit(each, each in sources)):
            found[each] = text
    return found


def _has_no_number(difference: Observed) -> str | None:
    if difference.all_differing(math.isnan):
        return "yours has no number in place of R's"
    return (
        "yours is infinite in place of R's number"
        if difference.all_differing(math.isinf) and not _has_extra(difference)
        else None
    )


def _has_extra(difference: Observed) -> str | None:
    is_extra = all(math.isnan(difference.expected[at]) for at in difference.differing)
    return "yours has a value in place of R's NA" if is_extra else None


def _another_fit(coefficients: Observed, is_borne_out: bool) -> str | None:
    """`is_borne_out` says that other values of the user's follow from these, so that they are no slip of the pen."""
    fit = coefficients.answered.core
    yours = np.array(coefficients.yours)[np.argsort(coefficients.positions)]
    if len(yours) != len(fit.coefficients) or not np.isfinite(yours).all():
        return None
    if _has_the_same_wald(yours, coefficients.answered):
        return "yours, with your vcov, is R's fit in another parameterisation"
    usual = without_aliased(fit.coefficients)
    if fit.problem.intercept and len(yours) > 1:
        miss = abs(through_the_means(fit, yours[1:])[0] - yours[0]) + EPSILON * np.max(np.abs(fit.x) @ np.abs(yours))
        if min(abs(yours[0] - usual[0]), np.std(fit.x @ (yours - usual))) > 10**_BEYOND_CHANCE * miss:
            is_shrunk = np.std(fit.x @ yours) < np.std(fit.x @ usual)
            slopes = "are shrunk, as by a penalty" if is_shrunk else "are not those of least squares"
            return f"your fit passes through the means, but its slopes {slopes}"
    return "yours are not the least-squares coefficients, and your other values follow from them" * is_borne_out or None


def _has_the_same_wald(yours: Array, answered: Answered) -> bool:
    """b' V^-1 b is the same whatever the columns, as long as they span the same fit."""
    vcov, fit = answered.observed.get("vcov"), answered.core
    if not (vcov and vcov.differing and len(vcov.yours) == len(yours) ** 2 > 1 and np.abs(vcov.yours).max() < 1e300):
        return False
    matrix = np.array(vcov.yours)[np.argsort(vcov.positions)].reshape(len(yours), -1)
    ratio = yours @ np.linalg.pinv(matrix) @ yours * fit.variance / np.sum(fit.solution.effects**2)
    shift = np.linalg.norm(yours - fit.coefficients) / np.linalg.norm(yours)
    return bool(abs(ratio - 1) < 1e-9 * np.minimum(shift, 1))
