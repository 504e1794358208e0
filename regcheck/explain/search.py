"""Finds, for each difference, the smallest sets of causes that reproduce it. evidence.py then weighs them.

The search is breadth first: no cause, then each single cause, then pairs. A cause is known once it is accepted or has
reproduced some value beyond chance. Known causes combine freely, and new ones are rationed, which bounds the time.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np

from regcheck.explain.catalogue import CAUSE_OF, CAUSES
from regcheck.explain.cause import THE_MODEL, Cause, Variant
from regcheck.explain.explanation import Explanation, explanations
from regcheck.explain.observed import Answered, Observed
from regcheck.explain.second_answer import starting_points
from regcheck.explain.trial import NO_ANSWER, Trial
from regcheck.model.problem import Array

MOST_CAUSES = 4
_PLACE = {variant: place for place, cause in enumerate(CAUSES.values()) for variant in cause.variants}
_ARRANGEMENTS = [cause for cause in CAUSES.values() if cause.arrangement]

Level = list[tuple[Trial, Array]]
"""Trials with the same number of causes, each with its values for the elements that the user supplied."""


def causes_in(trial: Trial) -> list[Cause]:
    return [CAUSE_OF[variant] for variant in trial.variants if variant in CAUSE_OF]


def levels(
    difference: Observed, start: Trial, variants: Sequence[Variant], admits: Callable[[Trial, Variant], bool]
) -> Iterator[Level]:
    """The start, then every trial with one of the variants more, and so on. Causes combine in the catalogue's order."""
    trials = [start]
    for _ in range(MOST_CAUSES + 1):
        level = [(trial, values) for trial in trials if (values := difference.under(trial)) is not None]
        yield level
        trials = [
            trial.under(variant)
            for trial, _ in level
            for variant in trial.touching(difference.quantity, _after(trial, variants))
            if all(variant.replaces.isdisjoint(each.steps) for each in trial.variants) and admits(trial, variant)
        ]


def _after(trial: Trial, variants: Sequence[Variant]) -> Sequence[Variant]:
    """Those of later causes than the trial's own."""
    last = _PLACE.get(trial.variants[-1], -1) if trial.variants else -1
    return variants[bisect_right(variants, last, key=_PLACE.__getitem__) :]


class Search:
    def __init__(self, differences: Sequence[Observed], accepted: Collection[str]) -> None:
        self._accepted, self.known = accepted, set(accepted)
        self.found: dict[Observed, list[Explanation]] = {}
        self._shown: defaultdict[Answered | str, set[str]] = defaultdict(set)
        """The known causes, by the case and by the quantity that showed them."""
        self._misses: Counter[Answered | str] = Counter()
        self._applies: dict[tuple[Trial, str], bool] = {}
        self._spares: dict[tuple[Observed, Variant], bool] = {}
        known_then = {}
        # The fit goes first, since it decides which models to try for the rest.
        for difference in sorted(differences, key=lambda each: (*THE_MODEL, each.quantity).index(each.quantity)):
            known_then[difference] = len(self.known)
            self._search(difference, 0)
            if not self._is_settled(difference) and (ration := self._ration(difference)):
                self._search(difference, ration)
            if not self.found[difference]:
                self._misses.update([difference.answered, difference.quantity])
        for difference in differences:
            if not self._is_settled(difference) and known_then[difference] < len(self.known):
                self._search(difference, 0)

    def _is_settled(self, difference: Observed) -> bool:
        shown = self._shown[difference.answered]
        return any(each.is_telling or shown.issuperset(each.causes) for each in self.found[difference])

    def _ration(self, difference: Observed) -> int:
        """How many new causes to try at once. Where much is unexplained already, deep searches only cost time."""
        in_case, in_quantity = self._misses[difference.answered], self._misses[difference.quantity]
        if in_case < 2 and not (in_quantity or difference.is_plain or difference.is_slight):
            # Where many values differ, each cause shows in one of them and is known by the time that it combines.
            return 3 if not self._misses and len(difference.answered.differences) == 1 else 2
        return 1 if in_case < 6 or in_quantity < 2 else 0

    def _search(self, difference: Observed, ration: int) -> None:
        found = [*self.found.get(difference, ()), *explanations(difference, difference.expected)]
        for start in starting_points(difference) if ration or self.known else ():
            found += self._from(start, difference, ration)
        fewest = min((len(each.causes) for each in found), default=0)
        self.found[difference] = [each for each in found if len(each.causes) == fewest]
        for each in self.found[difference]:
            if each.is_telling:
                for causes in (self.known, self._shown[difference.answered], self._shown[difference.quantity]):
                    causes.update(each.causes)

    def _from(self, start: Trial, difference: Observed, ration: int) -> list[Explanation]:
        def admits(trial: Trial, variant: Variant) -> bool:
            causes = [*causes_in(trial), CAUSE_OF[variant]]
            if (
                ration
                and variant.refits
                and any(each.refits for each in trial.variants)
                and any(c.rare for c in causes)
            ):
                return False  # a rare way of fitting is not sought on top of another
            return self._is_within(causes, ration, difference) and self.is_possible(trial, variant, difference)

        def distance(values: Array | Sequence[float]) -> float:
            return difference.tolerance.error(difference.yours[difference.worst], values[difference.worst])

        found: list[Explanation] = []
        rival: Array | Sequence[float] = difference.expected
        """The nearest that fewer causes come. One more cause has to do far better than that."""
        variants = [each for each, cause in CAUSE_OF.items() if self._is_within([cause], ration, difference)]
        for size, level in enumerate(levels(difference, start, variants, admits)):
            for trial, values in level:
                causes, own = causes_in(trial), trial.variants[len(start.variants) :]
                if own:
                    found += explanations(difference, values, own, rival)
                elif difference.reproduced_by(values):
                    return []  # the core itself differs from R here, so a cause that does nothing would seem to fit
                for cause in _ARRANGEMENTS:
                    if len(values) > 1 and self._is_within([*causes, cause], ration, difference):
                        found += explanations(difference, values, own, min(rival, values, key=distance), cause)
            if any(len(each.causes) <= size for each in found):
                break
            rival = min([rival, *(values for _, values in level)], key=distance)
        return found

    def _is_within(self, causes: Sequence[Cause], ration: int, difference: Observed) -> bool:
        """New causes go only with those that this case or quantity has shown, and a plain value proves few of them."""
        new = [cause for cause in causes if cause.id not in self.known]
        if not new or len(new) > ration or len(causes) == MOST_CAUSES:
            return not new
        if any(not cause.plain if difference.is_plain else cause.rare and len(new) > 1 for cause in new):
            return False
        nearby = self._shown[difference.answered], self._shown[difference.quantity], self._accepted
        return all(cause in new or any(cause.id in ids for ids in nearby) for cause in causes)

    def is_possible(self, trial: Trial, variant: Variant, difference: Observed) -> bool:
        """Does the variant's cause apply to this fit, and do its witnesses allow it?"""
        cause = CAUSE_OF[variant]
        if (trial, cause.id) not in self._applies:
            self._applies[trial, cause.id] = applies(cause, trial)
        supplied = filter(None, map(difference.answered.observed.get, cause.witnesses))
        return self._applies[trial, cause.id] and all(
            self._allows(witness, variant)
            for place, witness in enumerate(supplied)
            if witness is not difference and not (place and witness.differing)
        )

    def _allows(self, witness: Observed, variant: Variant) -> bool:
        """A witness allows a variant that explains it, that brings it far nearer, or that leaves it alone."""
        if any(variant in each.variants for each in self.found.get(witness, ())):
            return True
        if (witness, variant) not in self._spares:
            core = witness.answered.core
            values, usual = witness.under(core.under(variant)), witness.under(core)
            self._spares[witness, variant] = (
                values is not None
                and usual is not None
                and (
                    all(map(witness.tolerance.agree, values.tolist(), usual.tolist(), witness.noise))
                    or (bool(witness.differing) and _distance(witness, values) < _distance(witness, usual) / 100)
                )
            )
        return self._spares[witness, variant]


def applies(cause: Cause, trial: Trial) -> bool:
    try:
        return bool(cause.when(trial))
    except NO_ANSWER:
        return False


def _distance(witness: Observed, values: Array) -> float:
    return float(np.linalg.norm(np.nan_to_num(values) - np.nan_to_num(witness.yours)))
