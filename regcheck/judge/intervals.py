"""The rule turned round: the numbers that pass, for tests in other languages."""

import math
import struct

from regcheck.judge.answers import RightAnswer, as_judged, right_answers
from regcheck.judge.tolerance import RTOL, Tolerance
from regcheck.model.quantities import Quantity
from regcheck.model.reference import Reference


def passing_intervals(
    quantity: Quantity, reference: Reference, position: int, rtol: float = RTOL
) -> list[tuple[float, float, float]]:
    """Each right answer, with the lowest and the highest double that passes for it. None for an unchecked element."""
    reference = as_judged(quantity, reference)
    if reference.noise[position] == math.inf:
        return []
    tolerance = Tolerance(quantity, rtol)
    answers = right_answers(reference, position, tolerance)
    return [(each.value, _edge(each, tolerance, -1), _edge(each, tolerance, 1)) for each in answers]


def _edge(answer: RightAnswer, tolerance: Tolerance, side: int) -> float:
    """Bisects on the rule itself, so that the two cannot disagree in the last bit."""
    if not math.isfinite(answer.value):
        return answer.value

    def passes(rank: int) -> bool:
        return tolerance.agree(_double(rank), *answer)

    inside, outside = _rank(answer.value), _rank(side * math.inf)
    guess = _rank(answer.value + side * tolerance.allowed(*answer))
    probes = [guess + 2 * side, guess - 2 * side]  # these nearly always bracket it
    while abs(outside - inside) > 1:
        probe = probes.pop() if probes else (inside + outside) // 2
        if min(inside, outside) < probe < max(inside, outside):
            inside, outside = (probe, outside) if passes(probe) else (inside, probe)
    return _double(inside)


def _rank(value: float) -> int:
    """The place of a double among all doubles, counted from 0."""
    return int.from_bytes(struct.pack(">d", abs(value))) * (-1 if value < 0 else 1)


def _double(rank: int) -> float:
    return math.copysign(struct.unpack(">d", abs(rank).to_bytes(8))[0], rank)
