"""Works forward from the user's own values. Wrong coefficients make wrong residuals, and that is one fault, not two."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from regcheck.explain.catalogue.shared import the_rest
from regcheck.explain.cause import THE_FIT, Override, Variant, steps
from regcheck.explain.explanation import Explanation, explanations
from regcheck.explain.observed import Answered, Observed
from regcheck.explain.search import Search, levels
from regcheck.explain.trial import Trial
from regcheck.model.problem import Array

_POWER_THAT_IS_THE_VARIANCE = {"sigma": 2, "residual_variance": 1}
_BY_SUBTRACTION = steps(ss_regression=the_rest)
"""The same for a right fit. For a wrong one, libraries take R squared from the residuals."""
_SUMMARIES = ("sigma", "residual_variance", "ss_residual", "r_squared")
_MOST_MISSES = 5


class Sequel(NamedTuple):
    """A difference that R's formula gives from other values of the user's."""

    sources: tuple[Observed, ...]
    explanation: Explanation
    """Any causes that act on the way."""


class Sequels:
    def __init__(self, search: Search, variants: Sequence[Variant]) -> None:
        """`variants` are those that the run is known to show."""
        self._search, self._variants = search, variants
        self._holding: dict[tuple[Observed, ...], Trial] = {}
        self._misses: Counter[Answered] = Counter()

    def find(self, difference: Observed) -> Sequel | None:
        if self._misses[difference.answered] >= _MOST_MISSES:
            return None
        tried = False
        for sources, start in self.starts(difference):
            tried = True
            for trial, values in self.trials(difference, start):
                for explanation in explanations(difference, values, trial.variants[1:], difference.expected):
                    is_known = self._search.known.issuperset(explanation.causes)
                    if not explanation.spoilt or (is_known and not difference.is_plain):
                        self._misses[difference.answered] -= 1
                        return Sequel(sources, explanation)
        self._misses[difference.answered] += tried
        return None

    def starts(self, difference: Observed) -> Iterator[tuple[tuple[Observed, ...], Trial]]:
        """The core holding one of the user's differing values that go into this one, the nearest first; then all."""
        sources = sources_of(difference)
        for held in dict.fromkeys([*((each,) for each in reversed(sources)), *([sources] if sources else [])]):
            yield held, self.holding(held)

    def holding(self, held: tuple[Observed, ...]) -> Trial:
        if held not in self._holding:
            overrides = {**_BY_SUBTRACTION.steps, **{_step(each): _held(each) for each in held}}
            self._holding[held] = held[0].answered.core.under(steps(**overrides))
        return self._holding[held]

    def trials(self, difference: Observed, start: Trial) -> Iterator[tuple[Trial, Array]]:
        """The start, and the start under the known variants, the fewest first."""
        for level in levels(
            difference,
            start,
            self._variants,
            lambda trial, variant: self._search.is_possible(trial, variant, difference),
        ):
            yield from level


def _reads(difference: Observed) -> set[str]:
    return difference.answered.core.under(_BY_SUBTRACTION).reads(difference.quantity)


def depth(difference: Observed) -> tuple[int, str]:
    """Sorts a value after all that go into it."""
    return len(_reads(difference)), difference.quantity


def sources_of(difference: Observed) -> tuple[Observed, ...]:
    reads = _reads(difference)
    # Coefficients that pass can still be off by enough to spoil a residual.
    supplied = (each for each in difference.answered.observed.values() if _step(each) in reads)
    upstream = (each for each in supplied if each.differing or _is_inexact_fit(each))
    depths, own = {each: depth(each) for each in upstream}, depth(difference)
    return tuple(sorted((each for each in depths if depths[each] < own), key=depths.__getitem__))


def all_before(difference: Observed) -> tuple[Observed, ...]:
    """Its sources, and the summaries of the fit that some other formula for it might use."""
    is_early = difference.quantity in (*THE_FIT, *_SUMMARIES) or difference.quantity.startswith("ss_")
    summaries = [] if is_early else [each for each in difference.answered.differences if each.quantity in _SUMMARIES]
    return tuple(sorted({*sources_of(difference), *summaries}, key=depth))


def _is_inexact_fit(match: Observed) -> bool:
    errors = zip(match.yours, match.expected, strict=True)
    return match.quantity == "coefficients" and any(abs(yours - r) > 1e-13 * abs(r) for yours, r in errors)


def _step(source: Observed) -> str:
    return "variance" if source.quantity in _POWER_THAT_IS_THE_VARIANCE else source.quantity


def _held(source: Observed) -> Override:
    """Puts the user's elements in the place of the core's."""
    yours = np.array(source.yours) ** _POWER_THAT_IS_THE_VARIANCE.get(source.quantity, 1)

    def override(fit: Trial, value: Any) -> Any:
        whole = fit.spread(source.quantity, value).copy()
        whole[list(source.positions)] = yours
        if len(whole) != np.size(value):
            whole = whole[fit.layout(source.quantity, np.size(value))]
        return whole.reshape(np.shape(value))[()]

    return override
