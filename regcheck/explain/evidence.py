"""Weighs the explanations that the search found against the whole run, the values that match included."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from regcheck.explain.catalogue import CAUSE_OF, CAUSES
from regcheck.explain.cause import THE_FIT, Variant, Written
from regcheck.explain.explanation import Explanation
from regcheck.explain.observed import Answered, Observed, matching

_PLACE = {id: place for place, id in enumerate(CAUSES)}


class Evidence:
    def __init__(
        self, run: Sequence[Answered], options: Mapping[Observed, Sequence[Explanation]], accepted: Collection[str]
    ) -> None:
        self._run, self._options, self._accepted = run, options, accepted
        self._support: Counter[str] = Counter()
        """How many differences each cause reproduces beyond chance."""
        self._shown: set[tuple[str, Answered | str]] = set()
        """The cases and the quantities in which it does so."""
        self._struck: dict[tuple[str, str], list[Answered]] = {}
        self._spared: dict[tuple[Variant, str], Answered | None] = {}
        for difference, explanations in options.items():
            for id in {id for each in explanations if each.is_telling for id in each.causes}:
                self._support[id] += 1
                self._shown |= {(id, difference.answered), (id, difference.quantity)}
                self._struck.setdefault((id, difference.quantity), []).append(difference.answered)

    def best(self, difference: Observed) -> Explanation | None:
        """Of those that stand: an accepted one, then the one that explains the most in the run."""
        ranked = sorted(self._options[difference], key=self._preference)
        return next((each for each in ranked if self._stands(difference, each)), None)

    def overruled(self, difference: Observed) -> str | None:
        """For a difference with no cause: says so if a cause reproduces it, and another case speaks against that."""
        for each in sorted(self._options[difference], key=self._preference):
            if each.is_telling and (spared := self._spared_case(difference, each)):
                return f"yours is what {' + '.join(each.causes)} gives, but on {spared.case.id} it is not"
        return None

    def _preference(self, explanation: Explanation) -> tuple[bool, int, int, list[int]]:
        causes = explanation.causes
        fails = any(id not in self._accepted for id in causes)
        upheaval = sum(each.refits for each in explanation.variants) + sum(
            bool(CAUSES[id].arrangement) for id in causes
        )
        return fails, -sum(self._support[id] for id in causes), upheaval, [_PLACE[id] for id in causes]

    def _stands(self, difference: Observed, explanation: Explanation) -> bool:
        return (
            self._is_beyond_chance(difference, explanation)
            and (explanation.is_telling or not self._is_contradicted(difference, explanation))
            and not self._spared_case(difference, explanation)
        )

    def _is_beyond_chance(self, difference: Observed, explanation: Explanation) -> bool:
        """Each cause needs a sign: in this value, in its case, in this quantity elsewhere, or in the user's word."""
        # Any model gives a 0 somewhere, so for another model the user's word needs the fit to be shown as well.
        is_blind = difference.is_plain and not difference.answered.first_of(THE_FIT)
        vouched = () if is_blind and any(variant.refits for variant in explanation.variants) else self._accepted
        doubtful = [
            id
            for id in explanation.causes
            if id not in vouched
            and self._shown.isdisjoint([(id, difference.answered), (id, difference.quantity)])
            and not (CAUSES[id].plain and difference.is_plain)
        ]
        return not doubtful or explanation.proves(doubtful)

    def _is_contradicted(self, difference: Observed, explanation: Explanation) -> bool:
        """A weak sign yields to any value that matches R although the cause would have changed it."""
        answered = difference.answered
        for variant in explanation.variants:
            if (CAUSE_OF[variant].id, answered) not in self._shown:
                trial = answered.core.under(variant)
                if any(not each.differing and each.is_changed_in(trial) for each in answered.observed.values()):
                    return True
        return any(
            _escaped(id, each)
            for id in explanation.causes
            if id not in self._accepted and not self._support[id]
            for each in matching(self._run, difference.quantity)
        )

    def _spared_case(self, difference: Observed, explanation: Explanation) -> Answered | None:
        """A like case in which this quantity matches R, although one of the causes would have changed it."""
        for variant in explanation.variants:
            cause, key = CAUSE_OF[variant], (variant, difference.quantity)
            if not cause.sporadic and cause.id not in self._accepted:
                if key not in self._spared:
                    self._spared[key] = self._first_spared(difference, variant)
                if self._spared[key]:
                    return self._spared[key]
        return None

    def _first_spared(self, difference: Observed, variant: Variant) -> Answered | None:
        from regcheck.explain.search import applies
        from regcheck.explain.traits import setting_apart

        cause = CAUSE_OF[variant]
        spared = [
            each.answered
            for each in matching(self._run, difference.quantity)
            if applies(cause, each.answered.core) and each.is_changed_in(each.answered.core.under(variant))
        ]
        # A library may take another path for a kind of case, as for one with weights.
        struck = self._struck.get((cause.id, difference.quantity), [difference.answered])
        return spared[0] if spared and not setting_apart(struck, spared) else None


def _escaped(id: str, match: Observed) -> bool:
    """Does it hold a value that could not have come through this cause's way of storing?"""
    storage = CAUSES[id].storage
    return storage is not None and any(
        0 < abs(value) < 1e300
        and storage(Written(value, value, 0, match.tolerance.is_p_value, value.__float__)) is None
        for value in match.yours[:8]
    )
