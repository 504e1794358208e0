"""Covers one quantity's unexplained checks with as few relations as it can, using all the cases as evidence.

Relations are worked out from one check, the seed, and tried on all the others. The one that holds most widely is
stated, if chance is ruled out, and what it leaves gets another seed.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from regcheck.explain.observed import Answered, Observed, by_quantity, matching
from regcheck.explain.patterns.arithmetic import arithmetic
from regcheck.explain.patterns.distributions import distributions
from regcheck.explain.patterns.recomputed import recomputed
from regcheck.explain.patterns.relation import Fulfilment, Relation, View, fulfilment
from regcheck.explain.sequels import Sequel, Sequels, sources_of
from regcheck.explain.traits import setting_apart
from regcheck.model import axes
from regcheck.model.problem import Array

MARGIN = 5.0
"""The powers of ten by which a relation must beat chance, after allowing for how many were tried."""
_FOR_A_PLAIN_VALUE = 1.5
"""What a count, a 0 or a 1 proves in each case, provided that no case is an exception."""
_MOST_MISSES = 3
_MOST_MISSES_IN_ALL = 20
_PROBED = 8


class _Support(NamedTuple):
    relation: Relation
    held: dict[Observed, tuple[View, Fulfilment]]


def formulas(
    run: Sequence[Answered], differences: Sequence[Observed], sequels: Sequels, follows: Mapping[Observed, Sequel]
) -> dict[Observed, str]:
    found: dict[Observed, str] = {}
    misses = 0
    for quantity, failing in by_quantity(differences).items():
        cover = _Cover(matching(run, quantity), sequels, follows)
        # What follows from a value that has no formula will have none either.
        seeds = [each for each in failing if each not in follows or _has_formula(follows[each], found, differences)]
        patience = _MOST_MISSES if misses < _MOST_MISSES_IN_ALL else 1
        for seed in sorted(seeds, key=_how_special):
            if patience and seed not in found:
                stated = cover.from_seed(seed, [each for each in failing if each not in found])
                found |= stated
                patience, misses = patience - (not stated), misses + (not stated)
    return found


def _has_formula(sequel: Sequel, found: Mapping[Observed, str], differences: Sequence[Observed]) -> bool:
    return all(source in found or source not in differences for source in sequel.sources)


def _how_special(difference: Observed) -> tuple[bool, bool, bool, int]:
    """A good seed has digits to spare, and small n, on which expressions in n differ most."""
    case, at = difference.answered.case, difference.worst
    is_noisy = not difference.noise[at] <= 1e-13 * abs(difference.expected[at])
    return difference.is_plain, is_noisy, len(case.kept.used) < len(case.columns) + 7, len(case.kept.used)


class _Cover:
    def __init__(self, matches: Sequence[Observed], sequels: Sequels, follows: Collection[Observed]) -> None:
        self._sequels, self._follows = sequels, follows
        self._matches = [View(each, each.answered.core) for each in matches]
        self._views: dict[Observed, list[View]] = {}

    def _views_of(self, difference: Observed) -> list[View]:
        """In terms of R's fit, and then of the fit that holds the user's own values where those differ."""
        if difference not in self._views:
            sources = () if difference in self._follows else sources_of(difference)
            held = [View(difference, self._sequels.holding(sources), sources)] if sources else []
            self._views[difference] = [View(difference, difference.answered.core), *held]
        return self._views[difference]

    def from_seed(self, seed: Observed, open_: Sequence[Observed]) -> dict[Observed, str]:
        spaced = open_[:: max(1, len(open_) // _PROBED)]
        for which, view in enumerate(self._views_of(seed)):
            probed = [self._views_of(each)[-which] for each in spaced]
            supports = [self._support(relation, open_) for relation in _relations(view, probed)]
            sound = [each for each in supports if self._is_sound(each, open_)]
            if sound:
                widest = max(len(each.held) for each in sound)
                return self._stated(min((each for each in sound if len(each.held) == widest), key=self._preference))
        return {}

    def _support(self, relation: Relation, open_: Sequence[Observed]) -> _Support:
        held = {}
        for difference in open_:
            fulfilled = ((view, fulfilment(relation, view)) for view in self._views_of(difference))
            if first := next(((view, how) for view, how in fulfilled if how), None):
                held[difference] = first
        return _Support(relation, held)

    def _exceptions(self, relation: Relation) -> list[Answered]:
        """The cases that match R, although the relation would have them differ."""
        return [view.observed.answered for view in self._matches if not fulfilment(relation, view)]

    def _preference(self, support: _Support) -> tuple[int, float]:
        indirect = sum(bool(view.sources) + bool(how.storage) for view, how in support.held.values())
        return indirect, support.relation.price + 1.5 * bool(self._exceptions(support.relation))

    def _is_sound(self, support: _Support, open_: Sequence[Observed]) -> bool:
        relation, held = support
        cases = [each.answered for each in held]
        sizes = {(len(each.case.kept.used), len(each.case.kept.columns)) for each in cases}
        rest = [each.answered for each in open_ if each not in held]
        # The same value met twice is one coincidence.
        proof = sum({view.yours[view.probe]: how.coincidence for view, how in held.values()}.values())
        if any(each.is_plain for each in held) and self._is_a_rule(cases, rest + self._exceptions(relation)):
            proof += _FOR_A_PLAIN_VALUE * len(sizes) + relation.tries
        if proof < relation.tries + MARGIN or relation.parts > 2 * len(sizes):
            return False
        if relation.parts == 0 and relation.tries < 16:
            return True
        # One case among many unexplained ones is apt to have a formula of its own, which would mislead.
        return len(held) > 2 * len(rest) or len(sizes) > 2 and relation.parts > 0 or self._is_a_rule(cases, rest)

    def _is_a_rule(self, cases: Sequence[Answered], exceptions: Sequence[Answered]) -> bool:
        return not exceptions or setting_apart(cases, exceptions) is not None

    def _stated(self, support: _Support) -> dict[Observed, str]:
        relation, held = support
        exceptions = self._exceptions(relation)
        where = setting_apart([each.answered for each in held], exceptions) if exceptions else None
        lines = {}
        for difference, (view, how) in held.items():
            notes = [f"where {where}"] if where else []
            notes += ["with your own values going into it"] * bool(view.sources)
            lines[difference] = ", ".join([f"yours = {relation.text}", *notes, *filter(None, [how.storage])])
        return lines


def _relations(seed: View, views: Sequence[View]) -> Iterator[Relation]:
    """Those that give all of the seed."""
    seen = set()
    for whole in chain(recomputed(seed), distributions(seed), arithmetic(seed, views)):
        for relation in (whole, *_in_part(whole, seed)):
            if relation.text not in seen and fulfilment(relation, seed):
                seen.add(relation.text)
                yield relation
                break


def _in_part(relation: Relation, seed: View) -> Iterator[Relation]:
    """The relation for the intercept or the residuals' row alone, or for all but that, with R's values elsewhere."""
    observed = seed.observed
    special = {axes.COEFFICIENT: "(Intercept)", axes.TERM: "Residuals"}.get(observed.axis)
    if special is None or len(observed.differing) == len(observed.yours):
        return

    def is_special(view: View) -> Array:
        case = view.fit.case
        return np.array([case.label(observed.axis, at) == special for at in view.observed.positions])

    alone = bool(is_special(seed)[seed.probe])
    yield relation._replace(
        text=f"{relation.text} for {'' if alone else 'all but '}{special}",
        predict=lambda view: np.where(is_special(view) == alone, relation.predict(view), view.r),
        price=relation.price + 1,
    )
