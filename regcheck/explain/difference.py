"""A quantity that differs from R's, and the test of whether other values reproduce it."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from regcheck.explain.cause import Written
from regcheck.explain.storage import digits_written
from regcheck.judge.comparison import Comparison
from regcheck.judge.tolerance import NOISE_FACTOR
from regcheck.text.cells import Bound

Storage = Callable[[Written], bool]


class Explanation(NamedTuple):
    causes: tuple[str, ...]
    spoilt: Sequence[int] = ()
    """The elements that agree only once the way they were stored is allowed for."""
    refits: int = 0


class Difference:
    def __init__(self, quantity: str, comparison: Comparison, cells: Callable[[], dict[int, object]]) -> None:
        self.quantity = quantity
        self.comparison = comparison
        self._fetch_cells = cells
        self._cells: dict[int, object] = {}

    def cell(self, index: int) -> object:
        self._cells = self._cells or self._fetch_cells()
        return self._cells[self.comparison.elements.positions[index]]

    def digits_written(self, index: int) -> int | None:
        """None for a bound, which claims no digits."""
        return None if isinstance(self.comparison.elements.yours[index], Bound) else digits_written(self.cell(index))

    def all_differing(self, test: Callable[[float], bool]) -> bool:
        return all(test(self.comparison.elements.yours[index]) for index in self.comparison.differing)

    def is_accounted_for(self, expected: Sequence[float], origins: Sequence[int] | None, closely: bool) -> bool:
        """Just past the tolerance, an error can land by chance near a variant that changes little or nothing."""
        elements, tolerance, _, worst, _ = self.comparison
        _, yours, r_value, noise = (part[worst] for part in elements)
        value = expected[worst if origins is None else origins[worst]]
        if tolerance.agree(value, r_value, noise):
            return False
        return not closely or tolerance.error(yours, value) <= max(
            tolerance.error(yours, r_value) / 1000, NOISE_FACTOR * noise
        )

    def spoilt_elements(
        self,
        expected: Sequence[float],
        storage: Storage | None = None,
        origins: Sequence[int] | None = None,
        noise_factor: float = 1.0,
    ) -> list[int] | None:
        """None unless every element is as close to `expected` as it would have to be to R, or `storage` spoilt it.

        `origins` says which element of `expected` each of the user's stands for, if they are in another order.
        """
        elements, tolerance = self.comparison.elements, self.comparison.tolerance
        worst, spoilt = self.comparison.worst, []
        for index in chain([worst], range(worst), range(worst + 1, len(elements.yours))):
            origin = index if origins is None else origins[index]
            yours, value = elements.yours[index], float(expected[origin])
            noise = noise_factor * _noise_at(value, elements.expected[origin], elements.noise[origin])
            if tolerance.agree(yours, value, noise):
                continue
            if storage is None or tolerance.is_count or not math.isfinite(value):
                return None
            allowed = tolerance.allowed(value, noise)
            if not storage(Written(yours, value, allowed, tolerance.is_p_value, partial(self.cell, index))):
                return None
            spoilt.append(index)
        return spoilt


def _noise_at(value: float, r_value: float, r_noise: float) -> float:
    """R's noise, in proportion to the value that takes the place of R's."""
    return r_noise * abs(value / r_value) if NOISE_FACTOR * r_noise < abs(r_value) < math.inf else r_noise
