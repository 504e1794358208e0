"""An element has one right answer, or two where R's own rounding parts it from the exact one."""

import math
from typing import NamedTuple

from regcheck.judge.tolerance import Tolerance
from regcheck.model.quantities import Quantity
from regcheck.model.reference import Reference


class RightAnswer(NamedTuple):
    value: float
    noise: float


def as_judged(quantity: Quantity, reference: Reference) -> Reference:
    """Cases of format 1 leave a correlation of NA unchecked. It is no accident of rounding: no number is right."""
    if reference.unchecked and quantity.name == "correlation" and math.isnan(reference.values[0]):
        return reference._replace(noise=[0.0], unchecked="")
    return reference


def right_answers(reference: Reference, position: int, tolerance: Tolerance) -> list[RightAnswer]:
    """R's comes first."""
    value, noise = reference.values[position], reference.noise[position]
    if reference.exact is None or tolerance.error(exact := reference.exact[position], value) == 0:
        return [RightAnswer(value, noise)]
    # The noise of a p-value is in proportion to it. R's would swamp an exact one that is orders smaller.
    share = exact / value if tolerance.is_p_value and 0 <= exact < value else 1.0
    return [RightAnswer(value, noise), RightAnswer(exact, noise * share)]


def nearer_answer(yours: float, reference: Reference, position: int, tolerance: Tolerance) -> RightAnswer:
    return min(
        right_answers(reference, position, tolerance),
        key=lambda answer: (not tolerance.agree(yours, *answer), tolerance.error(yours, answer.value)),
    )


def is_r_off(quantity: Quantity, reference: Reference, position: int) -> bool:
    """Whether the exact answer would fail against R's alone, under the default tolerance."""
    if reference.exact is None or reference.noise[position] == math.inf:
        return False
    return not Tolerance(quantity).agree(
        reference.exact[position], reference.values[position], reference.noise[position]
    )
