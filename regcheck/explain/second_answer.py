"""Where R and the exact answer disagree, a cause may start from either, and the core gives at most one of them."""

from collections.abc import Sequence

import numpy as np

from regcheck.explain.cause import Override, steps
from regcheck.explain.observed import Observed
from regcheck.explain.trial import Trial


def starting_points(difference: Observed) -> list[Trial]:
    """The core and, where this quantity has two right answers, the core holding each of the stored ones."""
    case, core = difference.answered.case, difference.answered.core
    if case.references[difference.quantity].exact is None:
        return [core]
    stored = {name: each for name, each in case.references.items() if each.exact and len(each.exact) == 1}
    by_r = {name: _holding(each.values) for name, each in stored.items()}
    exact = {name: _holding(each.exact or ()) for name, each in stored.items()}
    return [core, core.under(steps(**by_r)), core.under(steps(**exact))] if difference.quantity in stored else [core]


def _holding(values: Sequence[float]) -> Override:
    return lambda *_: np.float64(values[0])
