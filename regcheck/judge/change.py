"""Compares a quantity with the same one in a baseline: did it get worse, or better?"""

import math
from collections.abc import Mapping

from regcheck.judge.comparison import Comparison
from regcheck.judge.possible import Impossible
from regcheck.judge.tolerance import EPSILON, Tolerance
from regcheck.text.cells import Bound

GROWTH = 100

NEW_MISMATCH = "new mismatch"
MOVED_AWAY = "moved away from R"
MOVED_PAST = "moved past R"
CHANGED = "changed, and is still wrong"
WENT_MISSING = "went missing"
LOST_DIGITS = "lost digits"
_WORST_FIRST = [NEW_MISMATCH, WENT_MISSING, MOVED_AWAY, MOVED_PAST, CHANGED, LOST_DIGITS]


def worsenings(old: Comparison, new: Comparison) -> list[str]:
    """The ways in which elements got worse, with the worst first. With the two exchanged, how they got better."""
    tolerance = new.tolerance
    before = {position: index for index, position in enumerate(old.elements.positions)}
    was_differing, now_differing = set(old.differing), set(new.differing)
    found = set[str | None]()
    for index, (position, yours, expected, noise) in enumerate(zip(*new.elements, strict=True)):
        then = before.pop(position, None)
        if index in now_differing and then not in was_differing:
            found.add(NEW_MISMATCH)
        elif then is None:
            continue
        elif index in now_differing:
            found.add(_movement(old.elements.yours[then], yours, expected, noise, tolerance))
        elif (previous := old.elements.yours[then]) != yours:
            old_error = tolerance.error(previous, old.elements.expected[then])
            if tolerance.error(yours, expected) > GROWTH * max(old_error, noise, EPSILON * abs(expected)):
                found.add(LOST_DIGITS)
    if any(not math.isnan(old.elements.yours[index]) for index in before.values()):
        found.add(WENT_MISSING)
    return [change for change in _WORST_FIRST if change in found]


def less_possible(old: Mapping[int, Impossible], new: Mapping[int, Impossible], tolerance: Tolerance) -> str | None:
    for position, (yours, possible) in new.items():
        if position not in old:
            return NEW_MISMATCH
        if _movement(previous := old[position].yours, yours, possible.nearest(previous), 0.0, tolerance):
            return CHANGED
    return None


def _movement(previous: float, yours: float, expected: float, noise: float, tolerance: Tolerance) -> str | None:
    """A failing value may stay where it was, or move toward the right one from its own side."""
    previous, yours = (value.limit if isinstance(value, Bound) else value for value in (previous, yours))
    if tolerance.agree(yours, previous, noise) or previous <= yours <= expected or expected <= yours <= previous:
        return None
    if not tolerance.is_p_value and abs(yours - previous) <= tolerance.allowed(expected, noise):
        return None
    if math.isnan(expected) or math.isnan(previous):
        return CHANGED
    return MOVED_PAST if previous < expected < yours or yours < expected < previous else MOVED_AWAY
