"""Searches one case for the smallest sets of causes that reproduce each difference."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from regcheck.explain.catalogue import CAUSES, LOST_DIGITS, REORDERED, ROUNDED
from regcheck.explain.difference import Difference, Explanation
from regcheck.explain.lost_digits import Carelessness
from regcheck.explain.trial import Trial
from regcheck.judge.comparison import Comparison
from regcheck.model.case import Case
from regcheck.model.problem import Array
from regcheck.model.quantities import QUANTITIES

MOST_CAUSES = 4
# The first of these that was supplied shows which model was fitted.
_WITNESSES = ["coefficients", "fitted", "predicted", "residuals"]
_COSTLY = ("durbin_watson_p", "shapiro", "smooth")
_HOPELESS = 12
_STORAGES = {cause.id: cause.storage for cause in CAUSES.values() if cause.storage}


def search(
    case: Case, comparisons: Mapping[str, Comparison], differences: Sequence[Difference], accepted: Collection[str]
) -> dict[str, list[Explanation]]:
    with np.errstate(all="ignore"):
        return _Search(case, comparisons, accepted).run(differences)


class _Search:
    def __init__(self, case: Case, comparisons: Mapping[str, Comparison], accepted: Collection[str]) -> None:
        self.case = case
        self.root = Trial.of(case)
        self.comparisons = comparisons
        self.known = set(accepted)
        """Causes that are accepted or already named here, which any combination may include."""
        self.witness = next((name for name in _WITNESSES if name in comparisons), None)
        self._plausible: dict[int, bool] = {}

    def run(self, differences: Sequence[Difference]) -> dict[str, list[Explanation]]:
        found: dict[str, list[Explanation]] = {}
        misses = 0
        searched_with: dict[str, int] = {}
        for difference in sorted(differences, key=self._urgency):
            # Where much is already unexplained, deep searches only cost time.
            fresh = 3 if misses == 0 else 2 if misses < 3 else 1
            if misses >= _HOPELESS and difference.quantity.startswith(_COSTLY):
                explanations = []
            else:
                explanations = self._smallest(difference, 0 if difference.all_differing(math.isnan) else fresh)
            found[difference.quantity] = explanations
            searched_with[difference.quantity] = len(self.known)
            misses += not explanations
            self.known.update(cause for explanation in explanations for cause in explanation.causes)
        for difference in differences:
            if not found[difference.quantity] and searched_with[difference.quantity] < len(self.known):
                found[difference.quantity] = self._smallest(difference, 1)
        unexplained = {difference.quantity: difference for difference in differences if not found[difference.quantity]}
        if unexplained:
            cuts_rank = any("rank-cutoff" in each.causes for each in found.get("coefficients", ()))
            carelessness = Carelessness(self.root, unexplained.get("coefficients"), cuts_rank)
            found |= {name: self._lost_digits(difference, carelessness) for name, difference in unexplained.items()}
        return found

    def _urgency(self, difference: Difference) -> tuple[bool, bool]:
        """The witness goes first. Counts go last: a whole number is easily reproduced by chance."""
        return difference.quantity != self.witness, difference.comparison.tolerance.is_count

    def _levels(self, difference: Difference, fresh: int) -> Iterator[list[tuple[Trial, Array]]]:
        """Trials of no cause, then of one, and so on, each with its values for the elements supplied."""
        quantity, positions = difference.quantity, difference.comparison.elements.positions
        chosen = slice(len(positions)) if isinstance(positions, range) else np.array(positions)
        trials, size = [self.root], self.case.size(QUANTITIES[quantity].axis)
        for _ in range(MOST_CAUSES + 1):
            reports = ((trial, trial.reported(quantity)) for trial in trials)
            level = [(trial, values) for trial, values in reports if values is not None and len(values) == size]
            yield [(trial, values[chosen]) for trial, values in level]
            trials = [
                child
                for trial, _ in level
                for child in trial.extensions(quantity)
                if self._fresh(child.causes) <= fresh and self._is_plausible(child, difference)
            ]

    def _fresh(self, causes: Sequence[str]) -> int:
        return sum(cause not in self.known for cause in causes)

    def _is_plausible(self, trial: Trial, difference: Difference) -> bool:
        """Another fit may explain a statistic only if the witness does not speak against that fit."""
        cause = trial.causes[-1]
        if not trial.variants[-1].refits or difference.quantity == self.witness:
            return True
        if difference.comparison.tolerance.is_count and cause not in self.known:
            return False
        if self.witness is None or cause == "weights-ignored":  # which may strike a single statistic
            return True
        if cause in self.known and self.comparisons[self.witness].differing:
            return True
        if id(trial) not in self._plausible:
            values, (elements, tolerance, *_) = trial.reported(self.witness), self.comparisons[self.witness]
            self._plausible[id(trial)] = values is not None and all(
                tolerance.agree(yours, values[position], noise)
                for position, yours, _, noise in zip(*elements, strict=True)
            )
        return self._plausible[id(trial)]

    def _smallest(self, difference: Difference, fresh: int) -> list[Explanation]:
        found: list[Explanation] = []
        yours = difference.comparison.elements.yours
        ranks = np.argsort(np.argsort(yours)) if len(yours) > 1 else None
        for size, level in enumerate(self._levels(difference, fresh)):
            for trial, values in level:
                found += self._matches(difference, trial, values, None)
                if ranks is not None and self._fresh(trial.causes) <= 1:
                    order = np.argsort(values)[ranks]
                    if not np.array_equal(values[order], values, equal_nan=True):
                        found += self._matches(difference, trial, values, order)
            if any(len(explanation.causes) <= size for explanation in found):
                break
        if found and self._is_the_cores_own(difference):
            found = [each for each in found if any(CAUSES[cause].kind == "improvement" for cause in each.causes)]
        fewest = min((len(explanation.causes) for explanation in found), default=0)
        return [explanation for explanation in found if len(explanation.causes) == fewest]

    def _is_the_cores_own(self, difference: Difference) -> bool:
        """Where the core itself differs from R, a cause that changes nothing would seem to explain that."""
        level = next(self._levels(difference, fresh=0))
        return any(difference.spoilt_elements(cast(Sequence[float], values)) is not None for _, values in level)

    def _matches(
        self, difference: Difference, trial: Trial, values: Array, order: NDArray[np.intp] | None
    ) -> Iterator[Explanation]:
        expected, origins = cast(Sequence[float], values), cast(Sequence[int] | None, order)
        causes = trial.causes if origins is None else (*trial.causes, REORDERED)
        refits = sum(variant.refits for variant in trial.variants)
        if not causes:  # the core with no cause stands in for R, and R itself is at hand
            expected = difference.comparison.elements.expected
        elif difference.spoilt_elements(expected, None, origins) is not None:
            if difference.is_accounted_for(expected, origins, closely=self._fresh(causes) > 0):
                yield Explanation(causes, (), refits)
            return
        for name, storage in _STORAGES.items():
            spoilt = difference.spoilt_elements(expected, storage, origins)
            if spoilt and (not self._fresh(causes) or self._is_telling(difference, name, spoilt)):
                yield Explanation(tuple(dict.fromkeys((*causes, name))), spoilt, refits)

    def _is_telling(self, difference: Difference, storage: str, spoilt: Sequence[int]) -> bool:
        """Among many variants, one would match a zero or a few digits by chance."""
        yours, differing = difference.comparison.elements.yours, difference.comparison.differing
        if any(yours[index] and math.isfinite(yours[index]) for index in set(differing).difference(spoilt)):
            return True  # the variant reproduces this one in full
        if storage == ROUNDED:
            return sum(difference.digits_written(index) or 0 for index in spoilt[:8]) >= 4
        return any(yours[index] for index in spoilt)

    def _lost_digits(self, difference: Difference, carelessness: Carelessness) -> list[Explanation]:
        factor = carelessness.noise_factor(difference)
        yours = difference.comparison.elements.yours
        near = [
            (np.ceil(np.log10(np.nansum(np.abs(values - yours)))), len(trial.causes), trial.causes)
            for level in (self._levels(difference, fresh=0) if factor > 1 else ())
            for trial, values in level
            if difference.spoilt_elements(cast(Sequence[float], values), noise_factor=factor) is not None
            and carelessness.is_credible(difference, values)
        ]
        # Known causes take what they can of the error, to the nearest order of magnitude.
        return [Explanation((*min(near)[2], LOST_DIGITS))] if near else []
