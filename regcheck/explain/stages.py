"""The order in which explanations are tried. Each stage gets the differences that those before it left."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from regcheck.explain.catalogue import CAUSE_OF, CAUSES
from regcheck.explain.degenerate import degenerate
from regcheck.explain.evidence import Evidence
from regcheck.explain.explanation import Explanation
from regcheck.explain.finding import Finding
from regcheck.explain.hints import hints
from regcheck.explain.lost_digits import LostDigits
from regcheck.explain.observed import Answered, Observed
from regcheck.explain.patterns.contradictions import contradictions, sequel_pattern
from regcheck.explain.patterns.cover import formulas
from regcheck.explain.search import Search
from regcheck.explain.sequels import Sequels, depth
from regcheck.judge.comparison import Comparison, Elements
from regcheck.judge.tolerance import Tolerance
from regcheck.model.quantities import QUANTITIES


@contextmanager
def _quietly() -> Iterator[None]:
    """Most of what is tried makes no sense for the case at hand, and numpy would say so."""
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        yield


@_quietly()
def in_stages(
    run: Sequence[Answered], differences: Sequence[Observed], accepted: Collection[str]
) -> dict[Observed, Finding]:
    search = Search(differences, accepted)
    evidence = Evidence(run, search.found, accepted)
    causes = {each: best for each in differences if (best := evidence.best(each))}
    patterns: dict[Observed, str] = {}
    rest = sorted((each for each in differences if each not in causes), key=depth)

    def left() -> list[Observed]:
        return [each for each in rest if each not in causes and each not in patterns]

    shown = {variant for explanation in causes.values() for variant in explanation.variants}
    sequels = Sequels(search, [variant for variant in CAUSE_OF if variant in shown])
    follows = {each: sequel for each in rest if (sequel := sequels.find(each))}
    doubted = {each: found for each, found in causes.items() if _may_yield(found, accepted)}
    patterns |= formulas(run, rest, doubted, sequels, follows)
    patterns |= {each: text for each in left() if (text := evidence.overruled(each))}
    causes |= degenerate(left(), causes)
    lost = LostDigits(run, left(), sequels, follows)
    causes |= lost.named
    for each in left():
        if each in follows and (text := sequel_pattern(follows[each], [*causes, *patterns])):
            patterns[each] = text
    patterns |= contradictions(run, left(), follows)
    remarks = hints(run, left(), lost.of_the_size)
    return {
        each: Finding(causes[each])
        if each in causes and each not in patterns
        else Finding(None, patterns.get(each, ""), remarks.get(each, ""), _outstanding(each, search, accepted))
        for each in differences
    }


def _may_yield(explanation: Explanation, accepted: Collection[str]) -> bool:
    causes = [CAUSE_OF[variant] for variant in explanation.variants]
    return any(cause.id not in accepted and not cause.sporadic for cause in causes)


@_quietly()
def of_impossible(
    answered: Answered, quantity: str, values: Mapping[int, float], elsewhere: Iterable[Explanation]
) -> Finding:
    """With no right answer to measure chance against, only what explains this quantity `elsewhere` is tried."""
    count, tolerance = len(values), Tolerance(QUANTITIES[quantity])
    elements = Elements(list(values), list(values.values()), [np.nan] * count, [0.0] * count)
    observed = Observed(answered, quantity, Comparison(elements, tolerance, [*range(count)], 0, 0))
    for explanation in elsewhere:
        own = observed.under(answered.core.under(*explanation.variants)) if explanation.variants else None
        if own is not None and not explanation.spoilt and observed.reproduced_by(own):
            return Finding(explanation)
    sequel = Sequels(Search([], ()), []).find(observed)
    return Finding(pattern=(sequel and sequel_pattern(sequel, ())) or "")


def _outstanding(difference: Observed, search: Search, accepted: Collection[str]) -> list[int]:
    """The fewest differing elements that one accepted cause leaves."""
    if len(difference.differing) < 2 or not accepted:
        return []
    core = difference.answered.core
    candidates = [np.array(difference.expected)] + [
        values
        for variant in core.touching(difference.quantity, CAUSE_OF)
        if CAUSE_OF[variant].id in accepted
        and search.is_possible(core, variant, difference)
        and (values := difference.under(core.under(variant))) is not None
    ]
    storages = [None, *(CAUSES[id].storage for id in accepted if CAUSES[id].storage)]

    def is_left(at: int, value: float) -> bool:
        return all(difference.slack(at, value, at, way) is None for way in storages)

    remaining = ([at for at in difference.differing if is_left(at, values[at])] for values in candidates)
    return min(filter(None, remaining), key=len, default=[])
