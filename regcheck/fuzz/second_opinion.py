"""Asks the installed R about a failure. A value that R gives too is right, whatever the exact answer is."""

import math
import shutil
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from regcheck.errors import RegcheckError
from regcheck.judge.tolerance import Tolerance
from regcheck.model.case import Case
from regcheck.model.problem import Array
from regcheck.model.quantities import QUANTITIES
from regcheck.references.r import ask_r
from regcheck.verdict.judgement import Judgement


class Opinion(NamedTuple):
    values: Mapping[str, Array]
    versions: Mapping[str, str]


def opinion_on(case: Case, quantities: Sequence[str]) -> Opinion | None:
    """None if R is not there to ask, or if it has been asked already."""
    if case.by_r or not shutil.which("Rscript"):
        return None
    wanted = {name: case.references[name] for name in ("coefficients", *quantities) if name in case.references}
    try:
        return Opinion(
            *ask_r(Case(case.id, case.model, case.inputs, case.answers._replace(references=wanted), case.about))
        )
    except RegcheckError:  # R lacks a package; the exact answer stands by itself
        return None


def r_gives(opinion: Opinion, case: Case, name: str, values: Mapping[int, float], rtol: float) -> bool:
    """Whether R has these values at these positions."""
    if name not in opinion.values:
        return False
    tolerance, noise = Tolerance(QUANTITIES[name], rtol), case.references[name].noise
    return all(
        tolerance.agree(value, float(opinion.values[name][at]), noise[at] if math.isfinite(noise[at]) else 0.0)
        for at, value in values.items()
    )


def wrong_values(judgement: Judgement, id: str, name: str) -> dict[int, float]:
    """By position."""
    wrong = {at: each.yours for at, each in judgement.impossible.get((id, name), {}).items()}
    if (comparison := judgement.comparisons[id].get(name)) and comparison.differing:
        positions, yours, *_ = comparison.elements
        wrong |= {positions[index]: yours[index] for index in comparison.differing}
    return wrong
