"""Which differences are digits that a careless method lost?

On a hard design almost any small error is of the right size, so the size never suffices. There must also be a sign
of such a method in the case, or the run must lose digits on hard designs and only on those.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from regcheck.explain.carelessness import Carelessness
from regcheck.explain.catalogue import LOST_DIGITS
from regcheck.explain.explanation import Explanation
from regcheck.explain.observed import Answered, Observed, matching
from regcheck.explain.search import causes_in
from regcheck.explain.sequels import Sequel, Sequels
from regcheck.explain.trial import Trial
from regcheck.model.problem import Array

_FEWEST_CASES = 3
_MOST_MISSES = 10
"""With so much that is too large for lost digits, a case has some other fault."""


class LostDigits:
    def __init__(
        self,
        run: Sequence[Answered],
        differences: Sequence[Observed],
        sequels: Sequels,
        follows: Mapping[Observed, Sequel],
    ) -> None:
        """`differences` have no cause or pattern, and each comes after those that go into it."""
        self._sequels, self._follows = sequels, follows
        self._designs = {answered: Carelessness(answered) for answered in {each.answered for each in differences}}
        self.of_the_size: dict[Observed, Explanation] = {}
        misses: Counter[Answered] = Counter()
        for difference in differences:
            if misses[difference.answered] < _MOST_MISSES and (explanation := self._by_size(difference)):
                self.of_the_size[difference] = explanation
            else:
                misses[difference.answered] += 1

        roots = [each for each in differences if each not in follows and not each.is_plain]
        within = Counter(each.quantity for each in roots if each in self.of_the_size)
        beyond = Counter(each.quantity for each in roots if each not in self.of_the_size)
        # A quantity that is as wrong on easy designs has some other fault, which the hard ones merely hide.
        otherwise = {name for name, count in beyond.items() if count >= max(_FEWEST_CASES, within[name] + 1)}
        candidates = [each for each in self.of_the_size if otherwise.isdisjoint(self._origins(each))]
        habitual = {name for name in within if within[name] > 2 * beyond[name]}
        usual = {each.answered for each in candidates if each.quantity in habitual}
        signed = {each.answered for each in candidates if self._is_a_sign(each)}
        spared = max((len(matching(run, name)) for name in habitual), default=0)
        is_a_habit = (len(usual) >= _FEWEST_CASES and spared >= _FEWEST_CASES) or (len(usual) > 1 and spared >= 10)
        if 2 * len(habitual) >= len(within | beyond) and (signed or is_a_habit):
            signed |= usual
        self.named = {each: self.of_the_size[each] for each in candidates if each.answered in signed}

    def _origins(self, difference: Observed) -> set[str]:
        sequel = self._follows.get(difference)
        return {name for each in sequel.sources for name in self._origins(each)} if sequel else {difference.quantity}

    def _by_size(self, difference: Observed) -> Explanation | None:
        design = self._designs[difference.answered]
        if sequel := self._follows.get(difference):
            is_lost = any(
                each in self.of_the_size or (not each.differing and design.could_lose(each, np.array(each.expected)))
                for each in sequel.sources
            )
            return Explanation((*sequel.explanation.causes, LOST_DIGITS)) if is_lost else None
        if difference.tolerance.is_count or not any(difference.yours):
            return None
        near = [
            (_magnitude(values - difference.yours), len(causes), causes)
            for trial, values in self._candidates(difference, design)
            if design.could_lose(difference, values)
            for causes in [[cause.id for cause in causes_in(trial)]]
        ]
        # Known causes take what they can of the error, to the nearest order of magnitude.
        return Explanation((*min(near)[2], LOST_DIGITS)) if near else None

    def _candidates(self, difference: Observed, design: Carelessness) -> Iterator[tuple[Trial, Array]]:
        """R's values, those under the run's other causes, and those that follow from values that have lost digits."""
        core = difference.answered.core
        lost = [each for each in difference.answered.differences if each in self.of_the_size]
        yield core, np.array(difference.expected)
        if lost or design.matters_to(difference):
            yield from (each for each in self._sequels.trials(difference, core) if each[0].variants)
        for sources, start in self._sequels.starts(difference) if lost else ():
            if any(source in lost for source in sources):
                yield from self._sequels.trials(difference, start)

    def _is_a_sign(self, difference: Observed) -> bool:
        if sequel := self._follows.get(difference):  # so the error was made in the computing, and not afterwards
            return sequel.explanation.coincidence > 6
        return self._designs[difference.answered].shows_in(difference)


def _magnitude(errors: Array) -> float:
    return float(np.ceil(np.log10(np.nansum(np.abs(errors)))))
