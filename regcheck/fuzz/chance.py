"""Seeded choices that come out the same under every version of numpy."""

import math
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

T = TypeVar("T")

_GOLDEN_RATIO = (1 + 5**0.5) / 2


class Chance(np.random.RandomState):
    """RandomState's streams are frozen, where those of numpy's newer Generator may change."""

    def __init__(self, seed: int, number: int) -> None:
        super().__init__(np.random.PCG64([abs(seed), seed < 0, number]))
        self._evenly_spread = (seed % 1000 / 1000 + number * _GOLDEN_RATIO) % 1

    def happens(self, probability: float) -> bool:
        return self.random_sample() < probability

    def one_of(self, *options: T) -> T:
        return options[int(self.random_sample() * len(options))]

    def weighted(self, shares: Mapping[T, float], *, evenly: bool = False) -> T:
        """`evenly` gives each option its share of any long stretch of problems, so that no rare one is left out."""
        left = (self._evenly_spread if evenly else self.random_sample()) * sum(shares.values())
        return next((option for option, share in shares.items() if (left := left - share) < 0), next(iter(shares)))

    def between(self, low: int, high: int) -> int:
        """Both included, and each doubling as likely as the next, so that small sizes are the most common."""
        return min(high, math.floor(low * ((high + 1) / low) ** self.random_sample()))
