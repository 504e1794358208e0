"""The answers of a model that R has fitted: R's values, with the exact answer and the noise beside them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from regcheck import limits
from regcheck.judge.tolerance import NOISE_FACTOR
from regcheck.model import axes
from regcheck.model.case import Answers
from regcheck.model.model import Model
from regcheck.model.problem import Problem
from regcheck.model.quantities import QUANTITIES
from regcheck.references import rules
from regcheck.references.measured import Measured
from regcheck.references.r import evaluate, packages_for
from regcheck.references.reference import FromR, reference_for
from regcheck.references.values import DURBIN_WATSON_P

REFITS_IN_R = 8
MARGIN_ON_LOST_DIGITS = 8
MOST_WORK_TO_REFIT = 200_000
"""Rows times columns squared. Above it, the noise of R's packages is taken to be that of a stable method."""


def answers_from_r(folder: Path, model: Model, problem: Problem, columns: Sequence[int]) -> Answers:
    """The folder holds fit.rds, a list of `fit`, `data` and `new`. `columns` are those that the fit keeps."""
    measured = Measured(model, problem, columns)
    inapplicable = measured.inapplicable()
    names = [name for name in QUANTITIES if name not in inapplicable]
    is_too_wide = len(model.terms) > limits.TERMS_FOR_CAR
    exact_only = [name for name in names if is_too_wide and "car" in packages_for(name)]
    asked = [name for name in names if name not in exact_only]
    refits = REFITS_IN_R if model.n_rows * max(len(model.columns), 5) ** 2 <= MOST_WORK_TO_REFIT else 0
    with ThreadPoolExecutor() as meanwhile:
        in_r = meanwhile.submit(evaluate, folder, model, measured.kept, asked, refits)
        measured.measure([*(name for name in names if QUANTITIES[name].axis is not axes.CURVE), *rules.DIVISORS])
        if DURBIN_WATSON_P[0] in names:
            measured.true_p_value(DURBIN_WATSON_P[0])
        reply = in_r.result()
    references = {}
    for name in names:
        if name in exact_only:
            references[name] = reference_for(name, measured)
        elif name in reply.values:
            references[name] = reference_for(name, measured, _as_weighed(name, reply.values[name]))
        elif name in reply.stopped and QUANTITIES[name].axis is axes.SCALAR and np.isnan(measured.exact(name)[0]):
            references[name] = reference_for(name, measured, FromR(measured.exact(name)))  # so no number is right
        elif name in reply.stopped:
            inapplicable[name] = f"R stops here: {' '.join(reply.stopped[name].split())[:200]}"
    return Answers(measured.kept, references, inapplicable, reply.versions)


def _as_weighed(name: str, from_r: FromR) -> FromR:
    """The digits that sandwich and car lose are no property of the problem, so they earn a narrower margin."""
    if from_r.noise is None or {"sandwich", "car"}.isdisjoint(packages_for(name)):
        return from_r
    return from_r._replace(noise=from_r.noise * (MARGIN_ON_LOST_DIGITS / NOISE_FACTOR))
