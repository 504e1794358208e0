"""Finds the element that a label names, along an axis whose elements have names."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model import axes
from regcheck.model.axes import Axis
from regcheck.model.case import Case

if TYPE_CHECKING:
    from regcheck.results.spellings import Spellings

NOT_IN_R = -1
"""The position of the row for the intercept, which other tables of terms have."""

_INTERCEPT = ["(intercept)", "intercept", "const", "_cons", "(constant)"]
_QUANTILES = [["0%"], ["1q", "25%"], ["50%"], ["3q", "75%"], ["100%"]]
_LONGEST = 1000


def positions_by_name(labels: Sequence[str], names: Sequence[str], case: Case, axis: Axis) -> list[int]:
    """Raises on a label that names no element, or more than one."""
    exact = _filed([(name, position) for position, name in enumerate(names)])
    found = {label: exact[label] for label in labels if label in exact}
    if others := [label for label in labels if label not in found]:
        taken = {places[0] for places in found.values() if len(places) == 1}
        loose = _filed([*((_loosely(name), position) for position, name in enumerate(names)), *_synonyms(case, axis)])
        for label in others:
            places = loose.get(_loosely(label), [])
            found[label] = [place for place in places if place not in taken] or places[:1]
    for label in labels:
        if not found[label] and len(label) <= _LONGEST and axis is not axes.QUANTILE:
            found[label] = _spellings(case, axis is not axes.COEFFICIENT).find(label, labels)
        if len(found[label]) != 1:
            raise RegcheckError(
                f"{'ambiguous' if found[label] else 'unknown'} label {quoted(label)}",
                f"R's labels are {listed(names, 12)}. A list in that order needs none.",
            )
    return [found[label][0] for label in labels]


def _filed(pairs: list[tuple[str, int]]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for key, position in dict.fromkeys(pairs):
        places.setdefault(key, []).append(position)
    return places


def _synonyms(case: Case, axis: Axis) -> list[tuple[str, int]]:
    if axis is axes.QUANTILE:
        return [(word, position) for position, words in enumerate(_QUANTILES) for word in words]
    if axis is axes.COEFFICIENT:
        return [(word, 0) for word in _INTERCEPT if case.intercept]
    intercept = [
        (word, NOT_IN_R) for word in [*_INTERCEPT, "1"] if case.intercept
    ]  # 1 is formulaic's name for the term
    return [*intercept, ("residual", len(case.terms))] if axis is axes.TERM else intercept


def _loosely(label: str) -> str:
    """Case, spaces, backticks and the order of an interaction's parts carry no meaning. Other marks do."""
    return ":".join(sorted(re.sub(r"[\s`]", "", label).casefold().split(":")))


@lru_cache(maxsize=3)  # a case's vectors come one after another
def _spellings(case: Case, of_terms: bool) -> "Spellings":
    from regcheck.results.spellings import Spellings

    return Spellings(case, of_terms)
