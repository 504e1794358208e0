"""Finds the traits under which a symptom appears. A set of problems is an integer with one bit for each."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

_LEAST_GAIN = 2.0
"""In log-likelihood, for a trait to be worth naming."""


class Condition(NamedTuple):
    traits: Sequence[str]
    met: int
    """The problems that have all the traits."""
    struck: int
    """Those of them that show the symptom."""

    @property
    def rate(self) -> float:
        return self.struck.bit_count() / max(1, self.met.bit_count())


def bits(places: Iterable[int]) -> int:
    return sum(1 << place for place in places)


def places(problems: int) -> list[int]:
    return [place for place, bit in enumerate(reversed(f"{problems:b}")) if bit == "1"]


class Census:
    def __init__(self, traits: Iterable[Collection[str]]) -> None:
        self.having: defaultdict[str, int] = defaultdict(int)
        for place, own in enumerate(traits):
            for trait in own:
                self.having[trait] |= 1 << place

    def condition(self, offered: Iterable[str], struck: int, among: int) -> Condition:
        """Adds one of the offered traits at a time, while that parts the struck problems from the others."""

        def within(traits: Sequence[str]) -> int:
            return reduce(and_, map(self.having.__getitem__, traits), among)

        def score(traits: Sequence[str]) -> float:
            met = within(traits)
            if traits and (struck & met).bit_count() * among.bit_count() <= struck.bit_count() * met.bit_count():
                return -math.inf
            return _likelihood(struck, met) + _likelihood(struck, among & ~met) - _LEAST_GAIN * len(traits)

        offered, chosen = sorted(offered), list[str]()
        while True:
            fewer = [[other for other in chosen if other != trait] for trait in chosen]
            best = max([chosen, *fewer, *([*chosen, trait] for trait in offered)], key=score)
            if best is chosen:
                return Condition(chosen, within(chosen), struck & within(chosen))
            chosen = best

    def common(self, offered: Iterable[str], problems: int) -> list[str]:
        return [trait for trait in offered if not problems & ~self.having[trait]]


def _likelihood(struck: int, part: int) -> float:
    """That each problem in the part is struck at the part's own rate."""
    size, hits = part.bit_count(), (struck & part).bit_count()
    return sum(count * math.log(count / size) for count in (hits, size - hits) if count)
