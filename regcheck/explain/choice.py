"""Explains a whole run: of the sets of causes that fit each difference, picks those that explain the most."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import partial

from regcheck.explain.catalogue import CAUSES, ROUNDED
from regcheck.explain.difference import Difference, Explanation
from regcheck.explain.storage import is_rounded
from regcheck.judge.comparison import Comparison
from regcheck.results.answers import Results
from regcheck.store.suite import Suite

Key = tuple[str, str]
"""A case id and a quantity."""

_ORDER = {id: place for place, id in enumerate(CAUSES)}


def explain(
    suite: Suite, results: Results, comparisons: Mapping[str, Mapping[str, Comparison]], accepted: Collection[str]
) -> dict[Key, tuple[Difference, Explanation]]:
    """`accepted` holds the causes that pass. A difference that nothing reproduces is left out."""
    options: dict[Key, tuple[Difference, list[Explanation]]] = {}
    for id, compared in comparisons.items():
        differences = [
            Difference(name, comparison, partial(_cells, results, id, name))
            for name, comparison in compared.items()
            if comparison.differing
        ]
        found = _all_rounded(differences) if ROUNDED in accepted or not differences else None
        if found is None:
            from regcheck.explain.search import search

            found = search(suite[id], compared, differences, accepted)
        options |= {(id, each.quantity): (each, found[each.quantity]) for each in differences}

    support: Counter[str] = Counter()
    for difference, explanations in options.values():
        if not difference.all_differing(lambda value: value == 0):
            support.update({cause for explanation in explanations for cause in explanation.causes})

    def is_credible(explanation: Explanation) -> bool:
        """Anything small enough rounds to 0, so a 0 alone is no sign of rounding or of float32."""
        vague = {ROUNDED, "single-precision"}.intersection(explanation.causes)
        return all(support[cause] or cause in accepted for cause in vague)

    def preference(explanation: Explanation) -> tuple[bool, int, int, list[int]]:
        causes = explanation.causes
        fails = any(cause not in accepted for cause in causes)
        return fails, -sum(support[cause] for cause in causes), explanation.refits, [_ORDER[cause] for cause in causes]

    return {
        key: (difference, min(credible, key=preference))
        for key, (difference, explanations) in options.items()
        if (credible := list(filter(is_credible, explanations)))
    }


def _cells(results: Results, id: str, quantity: str) -> dict[int, object]:
    supplied = results.as_written.answers[id].values[quantity]
    return dict(zip(supplied.positions, supplied.cells, strict=True))


def _all_rounded(differences: list[Difference]) -> dict[str, list[Explanation]] | None:
    """Where rounding explains everything, the core is not needed."""
    found = {}
    for difference in differences:
        spoilt = difference.spoilt_elements(difference.comparison.elements.expected, is_rounded)
        if spoilt is None:
            return None
        found[difference.quantity] = [Explanation((ROUNDED,), spoilt)]
    return found
