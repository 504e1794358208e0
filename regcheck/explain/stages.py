"""The order in which explanations are tried. Each stage gets the differences that those before it left."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from regcheck.explain.catalogue import CAUSE_OF, CAUSES
from regcheck.explain.degenerate import degenerate
from regcheck.explain.evidence import Evidence
from regcheck.explain.hints import hints
from regcheck.explain.lost_digits import LostDigits
from regcheck.explain.observed import Answered, Observed
from regcheck.explain.patterns.contradictions import contradictions, sequel_pattern
from regcheck.explain.patterns.cover import formulas
from regcheck.explain.run import Finding
from regcheck.explain.search import Search
from regcheck.explain.sequels import Sequels, depth
from regcheck.judge.comparison import Comparison, Elements
from regcheck.judge.tolerance import Tolerance
from regcheck.model.quantities import QUANTITIES


@np.errstate(all="ignore")
def in_stages(
    run: Sequence[Answered], differences: Sequence[Observed], accepted: Collection[str]
) -> dict[Observed, Finding]:
    search = Search(differences, accepted)
    evidence = Evidence(run, search.found, accepted)
    found = {each: Finding(best) for each in differences if (best := evidence.best(each))}
    if len(found) == len(differences):
        return found
    ordered = sorted((each for each in differences if each not in found), key=depth)

    def left() -> list[Observed]:
        return [each for each in ordered if each not in found]

    shown = {variant for finding in found.values() if finding.explanation for variant in finding.explanation.variants}
    sequels = Sequels(search, [variant for variant in CAUSE_OF if variant in shown])
    follows = {each: sequel for each in ordered if (sequel := sequels.find(each))}
    found |= {each: Finding(pattern=text) for each in ordered if (text := evidence.overruled(each))}
    for answered in run:
        named = [found[each].explanation for each in answered.differences if each in found]
        causes = {id for explanation in named if explanation for id in explanation.causes}
        inferred = degenerate([each for each in answered.differences if each not in found], causes)
        found |= {each: Finding(explanation) for each, explanation in inferred.items()}
    found |= {each: Finding(pattern=text) for each, text in formulas(run, left(), sequels, follows).items()}
    lost = LostDigits(left(), sequels, follows)
    found |= {each: Finding(explanation) for each, explanation in lost.named.items()}

    for each in left():
        if each in follows and (text := sequel_pattern(follows[each], found)):
            found[each] = Finding(pattern=text)
    found |= {each: Finding(pattern=text) for each, text in contradictions(run, left(), follows).items()}
    found |= {each: Finding(hint=text) for each, text in hints(run, left(), lost.of_the_size).items()}
    for each in ordered:
        if not (finding := found.get(each, Finding())).explanation:
            found[each] = finding._replace(outstanding=_outstanding(each, search, accepted))
    return found


@np.errstate(all="ignore")
def pattern_of_impossible(answered: Answered, quantity: str, values: Mapping[int, float]) -> str | None:
    """There is no right answer to relate such values to, so the only pattern is that they follow from others."""
    count = len(values)
    elements = Elements(list(values), list(values.values()), [np.nan] * count, [0.0] * count)
    observed = Observed(
        answered, quantity, Comparison(elements, Tolerance(QUANTITIES[quantity]), [*range(count)], 0, 0)
    )
    sequel = Sequels(Search([], ()), []).find(observed)
    return sequel_pattern(sequel, ()) if sequel else None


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
    remaining = (
        [
            at
            for at in difference.differing
            if all(difference.slack(at, values[at], at, way) is None for way in storages)
        ]
        for values in candidates
    )
    return min(filter(None, remaining), key=len, default=[])
