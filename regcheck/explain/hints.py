"""Where there is no cause and no pattern: what is plain to see about the failures. A hint proves nothing."""

import math
from collections.abc import Collection, Iterator, Sequence

from regcheck.explain.observed import Answered, Observed, by_quantity, matching
from regcheck.explain.patterns.contradictions import beyond_the_minimum
from regcheck.explain.traits import setting_apart


def hints(run: Sequence[Answered], differences: Sequence[Observed], lost: Collection[Observed]) -> dict[Observed, str]:
    """`lost` holds those that are of the size of lost digits."""
    found = {}
    for quantity, failing in by_quantity(differences).items():
        others = [each.answered for each in matching(run, quantity)]
        where = setting_apart([each.answered for each in failing], others) if others else None
        largest = max(map(_relative_error, failing))
        shared = [f"only where {where}"] if where else []
        if len(failing) >= 3 and largest < 1e-3:
            shared.append(f"no error is above {largest:.0e} of the value, as from an approximation or an iteration")
        for each in failing:
            found[each] = "; ".join([*shared, *_remarks(each, each in lost)])
    return {each: text for each, text in found.items() if text}


def _relative_error(difference: Observed) -> float:
    yours, expected = difference.yours[difference.worst], difference.expected[difference.worst]
    return difference.tolerance.error(yours, expected) / abs(expected) if abs(expected) > 0 else math.inf


def _remarks(difference: Observed, may_be_lost: bool) -> Iterator[str]:
    case, differing = difference.answered.case, difference.differing
    if contradiction := beyond_the_minimum(difference):
        yield contradiction
    if may_be_lost:
        yield "the normal equations could lose this much on such a design, but nothing else points to them"
    if difference.quantity == "coefficients" and _fits_alike(difference.answered):
        yield "your fit is R's, so these may be its coefficients for other columns"
    elif len(difference.yours) > len(differing) == 1 and difference.axis.names:
        yield f"only {case.label(difference.axis, difference.positions[differing[0]])} differs"


def _fits_alike(answered: Answered) -> bool:
    witness = answered.first_of(["fitted", "residuals", "predicted"])
    return bool(witness and not witness.differing)
