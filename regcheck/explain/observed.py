"""What the user supplied, and the test of whether other values reproduce it. Needs no numpy until the core is asked."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from regcheck.explain.cause import Storage, Written
from regcheck.explain.storage import digits_written
from regcheck.judge.comparison import Comparison
from regcheck.judge.tolerance import EPSILON, NOISE_FACTOR
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.text.cells import Bound

if TYPE_CHECKING:
    from regcheck.explain.trial import Trial
    from regcheck.model.problem import Array

    Values = Sequence[float] | Array
    """One for each of the elements that the user supplied and that can be checked."""

Cells = Callable[[str], dict[int, object]]
"""Fetches a quantity's values as they were written, by position."""

_SAMPLED = 8


class Answered:
    """A case, with the user's values for it."""

    def __init__(self, case: Case, comparisons: Mapping[str, Comparison], cells: Cells) -> None:
        self.case, self.cells = case, cells
        self.observed = {name: Observed(self, name, each) for name, each in comparisons.items() if each.elements.yours}

    @cached_property
    def core(self) -> Trial:
        from regcheck.explain.trial import Trial

        return Trial(self.case)

    @property
    def differences(self) -> list[Observed]:
        return [each for each in self.observed.values() if each.differing]

    def first_of(self, quantities: Iterable[str]) -> Observed | None:
        return next((self.observed[name] for name in quantities if name in self.observed), None)


class Reproduction(NamedTuple):
    spoilt: Mapping[int, float]
    """The elements that agree only once storage is allowed for, each with the most that storage could move it."""
    origins: Sequence[int] | None = None
    """Which of the other values each of the user's stands for, if they are in another order."""


class Observed:
    """One quantity of one case. An index counts the elements that were supplied and can be checked."""

    def __init__(self, answered: Answered, quantity: str, comparison: Comparison) -> None:
        self.answered, self.quantity, self.comparison = answered, quantity, comparison
        self.axis = QUANTITIES[quantity].axis
        self.positions, self.yours, self.expected, self.noise = comparison.elements
        self.tolerance, self.differing, self.worst = comparison.tolerance, comparison.differing, comparison.worst

    def under(self, trial: Trial) -> Array | None:
        """The trial's values for these elements."""
        whole = trial.reported(self.quantity)
        return None if whole is None else self.among(whole)

    def among(self, whole: Array) -> Array:
        return whole if self.positions == range(len(whole)) else whole[list(self.positions)]

    @cached_property
    def _cells(self) -> dict[int, object]:
        return self.answered.cells(self.quantity)

    @cached_property
    def _noise_of_sharing(self) -> float:
        """For an element that R lacks, and for the estimates that share in it: the rounding of the largest one."""
        if self.tolerance.is_p_value or not any(map(math.isnan, self.expected)):
            return 0.0
        return EPSILON * max((abs(value) for value in self.yours if math.isfinite(value)), default=0.0)

    def cell(self, index: int) -> object:
        return self._cells[self.positions[index]]

    def digits_written(self, index: int) -> int | None:
        """None for a bound, which claims no digits."""
        return None if isinstance(self.yours[index], Bound) else digits_written(self.cell(index))

    def all_differing(self, test: Callable[[float], bool]) -> bool:
        return all(test(self.yours[index]) for index in self.differing)

    @cached_property
    def is_plain(self) -> bool:
        """Countless mistakes give a count, a 0, a 1 or no number, so reproducing one proves little."""
        return self.tolerance.is_count or self.all_differing(_is_plain)

    @property
    def is_slight(self) -> bool:
        """Too small for two departures from R's formulas to leave between them."""
        return abs(self.yours[self.worst] - self.expected[self.worst]) < 1e-5 * abs(self.expected[self.worst])

    def reproduced_by(
        self,
        values: Values,
        storage: Storage | None = None,
        origins: Sequence[int] | None = None,
        noise_factor: float = 1.0,
    ) -> Reproduction | None:
        """None unless each element is as close to its value as it would have to be to R's, or `storage` spoilt it."""
        spoilt = {}
        for index in chain([self.worst], range(self.worst), range(self.worst + 1, len(self.yours))):
            origin = index if origins is None else origins[index]
            moved = self.slack(index, float(values[origin]), origin, storage, noise_factor)
            if moved is None:
                return None
            if moved:
                spoilt[index] = moved
        return Reproduction(spoilt, origins)

    def slack(
        self, index: int, value: float, origin: int, storage: Storage | None, noise_factor: float = 1.0
    ) -> float | None:
        """0 if this element agrees with the value, what storage could do to it if that suffices, and else None."""
        yours, tolerance = self.yours[index], self.tolerance
        noise = noise_factor * _noise_at(value, self.expected[origin], self.noise[origin])
        if value != self.expected[origin] and (self.quantity == "coefficients" or math.isnan(self.expected[origin])):
            noise = max(noise, self._noise_of_sharing)
        if yours == 0 and not tolerance.is_p_value:  # what cancels to 0 keeps the noise of what it was
            noise = max(noise, self.noise[origin])
        if tolerance.agree(yours, value, noise):
            return 0.0
        if storage is None or tolerance.is_count or not math.isfinite(value):
            return None
        allowed = tolerance.allowed(value, noise)
        return storage(Written(yours, value, allowed, tolerance.is_p_value, partial(self.cell, index)))

    def coincidences(self, values: Values, how: Reproduction, rival: Values | None) -> list[float]:
        """For a few elements, best first: by how many powers of ten yours is nearer its value than its rival's.

        Chance brings a wrong number k powers of ten nearer about once in 10^k tries.
        """
        found = []
        for index in {self.worst, *self.differing[:_SAMPLED]}:
            yours = self.yours[index]
            if isinstance(yours, Bound):  # which says itself that it is no exact value
                found.append(math.inf if rival is None else 0.0)
            elif not (self.tolerance.is_count or _is_plain(yours)):
                value = values[index if how.origins is None else how.origins[index]]
                gap = abs(yours) if rival is None else min(abs(yours), self.tolerance.error(yours, rival[index]))
                miss = how.spoilt.get(index, 0.0)
                if rival is not None or not miss:
                    miss = max(miss, self.tolerance.error(yours, value), EPSILON * abs(yours))
                found.append(math.log10(gap / miss) if gap > miss > 0 else 0.0)
        return sorted(found, reverse=True)

    def is_changed_in(self, trial: Trial) -> bool:
        """For a quantity that matches R: would it have had to differ under the trial? No number is no evidence."""
        values, usual = self.under(trial), self.under(self.answered.core)
        return (
            values is not None
            and usual is not None
            and any(
                math.isfinite(self.yours[index])
                and self.slack(index, float(values[index]), index, None) is None
                and not self.tolerance.agree(float(values[index]), float(usual[index]), self.noise[index])
                for index in (values != usual).nonzero()[0].tolist()
            )
        )


def matching(run: Iterable[Answered], quantity: str) -> list[Observed]:
    supplied = (answered.observed.get(quantity) for answered in run)
    return [each for each in supplied if each and not each.differing]


def by_quantity(differences: Iterable[Observed]) -> dict[str, list[Observed]]:
    grouped: dict[str, list[Observed]] = {}
    for each in differences:
        grouped.setdefault(each.quantity, []).append(each)
    return grouped


def _is_plain(value: float) -> bool:
    is_one = abs(abs(value) - 1) < 1e-12
    return not isinstance(value, Bound) and (value == 0 or is_one or not math.isfinite(value))


def _noise_at(value: float, r_value: float, r_noise: float) -> float:
    """R's noise, in proportion to the value that takes the place of R's."""
    return r_noise * abs(value / r_value) if NOISE_FACTOR * r_noise < abs(r_value) < math.inf else r_noise
