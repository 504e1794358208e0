"""Covers one quantity's unexplained checks with as few relations as it can, using all the cases as evidence.

Relations are worked out from one check, the seed, and tried on all the others. The one that holds most widely is
stated, if chance is ruled out, and what it leaves gets another seed.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from regcheck.explain.catalogue import CAUSE_OF
from regcheck.explain.explanation import Explanation
from regcheck.explain.observed import Answered, Observed, by_quantity, matching
from regcheck.explain.patterns.arithmetic import arithmetic
from regcheck.explain.patterns.distributions import distributions
from regcheck.explain.patterns.recomputed import recomputed
from regcheck.explain.patterns.relation import Fulfilment, Relation, View, fulfilment, in_part
from regcheck.explain.search import applies
from regcheck.explain.sequels import Sequel, Sequels, all_before
from regcheck.explain.traits import setting_apart

MARGIN = 5.0
"""The powers of ten by which a relation must beat chance, after allowing for how many were tried."""
_FOR_A_PLAIN_VALUE = 1.5
"""What a count, a 0 or a 1 proves in each case, provided that no case is an exception."""
_MOST_MISSES = 3
_MOST_MISSES_IN_A_CASE = 5
_MOST_MISSES_IN_ALL = 20
"""After so many fruitless seeds, each quantity gets one, in terms of R's fit alone."""
_PROBED = 8


class _Support(NamedTuple):
    relation: Relation
    held: dict[Observed, tuple[View, Fulfilment]]


def formulas(
    run: Sequence[Answered],
    differences: Sequence[Observed],
    doubted: Mapping[Observed, Explanation],
    sequels: Sequels,
    follows: Mapping[Observed, Sequel],
) -> dict[Observed, str]:
    """`doubted` holds differences whose causes must yield to a relation that explains both them and more."""
    found: dict[Observed, str] = {}
    unexplained, rivals, misses = set(differences), by_quantity(doubted), 0
    in_case: Counter[Answered] = Counter()
    for quantity, failing in by_quantity(differences).items():
        caused = {each: doubted[each] for each in rivals.get(quantity, ())}
        cover = _Cover(matching(run, quantity), caused, sequels, follows)
        thorough = misses < _MOST_MISSES_IN_ALL
        patience = _MOST_MISSES if thorough else 1
        for seed in sorted(failing, key=_how_special):
            # What follows from other values needs no formula of its own. It gets one if it can be the first.
            sources = follows[seed].sources if seed in follows else ()
            is_needless = sources and (cover.has_stated or any(each in unexplained for each in sources))
            is_hopeless = in_case[seed.answered] >= _MOST_MISSES_IN_A_CASE or (seed.is_plain and len(failing) < 3)
            if patience and seed in unexplained and not (is_needless or is_hopeless):
                stated = cover.from_seed(seed, [each for each in failing if each in unexplained], thorough)
                found |= stated
                unexplained -= stated.keys()
                patience -= not stated
                in_case[seed.answered] += not stated
                misses += not (stated or cover.has_stated)
    return found


def _how_special(difference: Observed) -> tuple[bool, bool, bool, bool, int]:
    """A good seed has digits to spare, and small n, on which expressions in n differ most."""
    case, at = difference.answered.case, difference.worst
    is_noisy = not difference.noise[at] <= 1e-13 * abs(difference.expected[at])
    is_tight = len(case.kept.used) < len(case.columns) + 7
    return difference.is_plain, difference.is_slight, is_noisy, is_tight, len(case.kept.used)


class _Cover:
    def __init__(
        self,
        matches: Sequence[Observed],
        caused: Mapping[Observed, Explanation],
        sequels: Sequels,
        follows: Collection[Observed],
    ) -> None:
        self._caused, self._sequels, self._follows = caused, sequels, follows
        self._matches = [each for each in matches if not np.isnan(each.yours).all()]
        self._views: dict[Observed, View] = {}
        self._own_views: dict[Observed, list[View]] = {}
        self.has_stated = False

    def _views_of(self, observed: Observed) -> Iterator[View]:
        """In terms of R's fit, and then of the fit that holds the user's own values where those differ."""
        if observed not in self._views:
            self._views[observed] = View(observed, observed.answered.core)
        yield self._views[observed]
        if observed not in self._own_views:
            is_open = observed.differing and observed not in self._follows and observed not in self._caused
            sources = all_before(observed) if is_open else ()
            has_value = sources and observed.under(self._sequels.holding(sources)) is not None
            self._own_views[observed] = [View(observed, self._sequels.holding(sources), sources)] if has_value else []
        yield from self._own_views[observed]

    def from_seed(self, seed: Observed, open_: Sequence[Observed], thorough: bool) -> dict[Observed, str]:
        by_core = seed.under(seed.answered.core)
        if by_core is None or seed.reproduced_by(by_core):  # then a relation that changes nothing would seem to hold
            return {}
        spaced = [*open_[:: max(1, len(open_) // _PROBED)], *list(self._caused)[:2]]
        for count, view in enumerate(islice(self._views_of(seed), 2 if thorough else 1), 1):
            probed = [[*islice(self._views_of(each), count)][-1] for each in spaced]
            supports = [self._support(relation, open_) for relation in _relations(view, probed)]
            if sound := [each for each in supports if self._is_sound(each, open_)]:
                widest = max(len(each.held) for each in sound)
                self.has_stated = True
                return self._stated(min((each for each in sound if len(each.held) == widest), key=self._preference))
        return {}

    def _held(self, relation: Relation, checks: Collection[Observed]) -> dict[Observed, tuple[View, Fulfilment]]:
        held = {}
        for check in checks:
            views = islice(self._views_of(check), 1 if relation.must_be_general else 2)
            fulfilled = ((view, fulfilment(relation, view)) for view in views)
            if first := next(((view, how) for view, how in fulfilled if how), None):
                held[check] = first
        return held

    def _support(self, relation: Relation, open_: Sequence[Observed]) -> _Support:
        """A cause that should have struck these cases too, and did not, was right only by a coincidence of n and p."""
        held = self._held(relation, open_)
        fits = [view.fit for view, _ in held.values() if not view.sources]
        for causes in {explanation.causes for explanation in self._caused.values()}:
            group = {each: explanation for each, explanation in self._caused.items() if explanation.causes == causes}
            variants = next(iter(group.values())).variants
            if any(all(applies(CAUSE_OF[variant], fit) for variant in variants) for fit in fits):
                also = self._held(relation, group)
                held |= also if 2 * len(also) > len(group) else {}
        return _Support(relation, held)

    def _exceptions(self, relation: Relation) -> list[Answered]:
        """The cases that match R, although the relation would have them differ."""
        held = self._held(relation, self._matches)
        return [each.answered for each in self._matches if each not in held]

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
        if any(each.is_plain for each in held) and _is_a_rule(cases, rest + self._exceptions(relation)):
            proof += _FOR_A_PLAIN_VALUE * len(sizes) + relation.tries
        if proof < relation.tries + MARGIN or relation.parts > 2 * len(sizes):
            return False
        # Among many unexplained cases, one or two are apt to have a formula of their own, which would mislead.
        is_general = len(held) > 2 * len(rest) or _is_a_rule(cases, rest)
        return is_general or (not relation.must_be_general and (len(sizes) > 2 or not relation.parts))

    def _stated(self, support: _Support) -> dict[Observed, str]:
        relation, held = support
        exceptions = self._exceptions(relation)
        where = setting_apart([each.answered for each in held], exceptions) if exceptions else None
        lines = {}
        for difference, (view, how) in held.items():
            notes = [where and f"where {where}", "with your own values going into it" * bool(view.sources), how.storage]
            lines[difference] = ", ".join([f"yours = {relation.text}", *filter(None, notes)])
        return lines


def _is_a_rule(cases: Sequence[Answered], exceptions: Sequence[Answered]) -> bool:
    return not exceptions or setting_apart(cases, exceptions) is not None


def _relations(seed: View, views: Sequence[View]) -> Iterator[Relation]:
    """Those that give all of the seed."""
    seen = set()
    for whole in chain(recomputed(seed), distributions(seed), arithmetic(seed, views)):
        for relation in (whole, *in_part(whole, seed)):
            if relation.text not in seen and fulfilment(relation, seed):
                seen.add(relation.text)
                yield relation
                break
