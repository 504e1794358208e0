"""Compares a quantity with the same one in a baseline: did it get worse, or better?"""

import math

from regcheck.judge.comparison import Comparison
from regcheck.judge.tolerance import EPSILON

GROWTH = 100


def worsening(old: Comparison, new: Comparison) -> str | None:
    """How the worst element got worse. With the two exchanged, how the best got better."""
    tolerance = new.tolerance
    before = {position: (yours, expected) for position, yours, expected, _ in zip(*old.elements, strict=True)}
    now_differing = set(new.differing)
    found = set()
    for index, (position, yours, expected, noise) in enumerate(zip(*new.elements, strict=True)):
        previous, old_expected = before.pop(position, (None, expected))
        if previous == yours:
            continue
        error = tolerance.error(yours, expected)
        old_error = None if previous is None else tolerance.error(previous, old_expected)
        if index in now_differing:
            allowed = tolerance.allowed(expected, noise)
            if old_error is None or old_error <= allowed:
                return "new mismatch"
            if error > old_error + allowed:
                found.add("moved away from R")
        elif old_error is not None and error > GROWTH * max(old_error, noise, EPSILON * abs(expected)):
            found.add("lost digits")
    if any(not math.isnan(value) for value, _ in before.values()):
        found.add("went missing")
    return max(found, default=None)
