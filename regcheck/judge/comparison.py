"""Compares one supplied quantity with the right answers, element by element."""

import math
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from regcheck.judge.answers import nearer_answer
from regcheck.judge.tolerance import NOISE_FACTOR, Tolerance
from regcheck.model.reference import Reference
from regcheck.results.vectors import Supplied

MOST_DIGITS = 16
CERTIFIED_DIGITS = 15


class Elements(NamedTuple):
    """The supplied elements that can be checked, each beside the nearer of its right answers."""

    positions: Sequence[int]
    yours: Sequence[float]
    expected: Sequence[float]
    noise: Sequence[float]


class Comparison(NamedTuple):
    elements: Elements
    tolerance: Tolerance
    differing: list[int]
    """Indexes into `elements`, as is `worst`."""
    worst: int
    digits: float | None

    @property
    def has_finite_number(self) -> bool:
        return any(map(math.isfinite, self.elements.yours))


def pick(values: Sequence[float], positions: Sequence[int]) -> Sequence[float]:
    return values if positions == range(len(values)) else [values[position] for position in positions]


def checked_elements(supplied: Supplied, reference: Reference, tolerance: Tolerance) -> Elements:
    positions, yours = supplied.positions, supplied.values
    if reference.unchecked:
        kept = [index for index, position in enumerate(positions) if reference.noise[position] != math.inf]
        positions, yours = [positions[index] for index in kept], [yours[index] for index in kept]
    if reference.exact is not None:
        nearer = [nearer_answer(value, reference, at, tolerance) for value, at in zip(yours, positions, strict=True)]
        return Elements(positions, yours, [each.value for each in nearer], [each.noise for each in nearer])
    return Elements(positions, yours, pick(reference.values, positions), pick(reference.noise, positions))


def compare(supplied: Supplied, reference: Reference, tolerance: Tolerance) -> Comparison:
    elements = checked_elements(supplied, reference, tolerance)
    differing: list[int] = []
    worst, worst_rank = 0, (False, 0.0)
    # Most elements pass and are not the worst so far. One inequality shows both, and they cost nothing more.
    bar = min(10.0**-MOST_DIGITS, tolerance.rtol)
    for index, yours, expected in zip(count(), elements.yours, elements.expected):
        if abs(yours - expected) < bar * abs(expected):
            continue
        noise = elements.noise[index]
        error = tolerance.error(yours, expected)
        differs = not tolerance.agree(yours, expected, noise)
        if differs:
            differing.append(index)
        rank = (differs, _relative(error, expected, noise, differs))
        if rank > worst_rank:
            worst, worst_rank = index, rank
            bar = min(rank[1], tolerance.rtol, 0.5)
    if not differing and not any(map(math.isfinite, elements.expected)):
        return Comparison(elements, tolerance, differing, worst, None)
    digits = _digits([worst_rank[1]], MOST_DIGITS)
    if reference.certified:
        rows = zip(elements.yours, pick(reference.certified, elements.positions), elements.noise, strict=True)
        errors = (_relative(tolerance.error(yours, true), true, noise, bool(differing)) for yours, true, noise in rows)
        digits = _digits(errors, CERTIFIED_DIGITS)
    return Comparison(elements, tolerance, differing, worst, digits)


def _relative(error: float, expected: float, noise: float, differs: bool) -> float:
    """As in NIST's log relative error, the absolute error stands in where the true value may be 0 and is small."""
    if error in (0, math.inf):
        return error
    if abs(expected) <= NOISE_FACTOR * noise and not differs:
        return error / max(1.0, abs(expected))
    return error / abs(expected) if expected else 1.0


def _digits(relative_errors: Iterable[float], most: int) -> float:
    worst = min(1.0, max(10.0**-most, *relative_errors))
    return round(abs(math.log10(worst)), 1)
