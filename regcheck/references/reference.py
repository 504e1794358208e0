"""Puts one quantity's reference together: from the exact answer, and from R's where there is one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

import numpy as np

from regcheck.judge.tolerance import EPSILON, NOISE_FACTOR
from regcheck.model import axes
from regcheck.model.problem import Array
from regcheck.model.quantities import QUANTITIES
from regcheck.model.reference import Reference
from regcheck.references import rules
from regcheck.references.measured import Measured, distances


class FromR(NamedTuple):
    """Along the whole axis."""

    values: Array
    noise: Array | None = None
    """What nudges did to the value in R, which matters where a package's own method loses digits."""


@np.errstate(all="ignore")
def reference_for(
    name: str, measured: Measured, from_r: FromR | None = None, more_doubts: Iterable[rules.Doubt] = ()
) -> Reference:
    quantity, doubts = QUANTITIES[name], [*rules.doubts(name, measured), *more_doubts]
    if quantity.axis is axes.CURVE:  # a procedure of R's, with no exact answer
        assert from_r is not None
        typical = np.median(measured.noise("residuals")[measured.rows.complete])
        exact, noise = from_r.values, np.full(len(from_r.values), typical / 2)  # it averages the residuals
    else:
        exact = measured.exact(name)
        noise = np.zeros(1) if rules.is_undefined(name, measured) else measured.noise(name)
    values = exact if from_r is None else from_r.values
    doubts.append(rules.swamped(name, exact, noise))
    if from_r is not None and from_r.noise is not None:
        is_lost = ~(NOISE_FACTOR * from_r.noise <= np.fmax(np.abs(exact) / 2, 1e6 * NOISE_FACTOR * noise))
        doubts.append((is_lost, "R's package loses all its digits here"))
        noise = np.maximum(noise, from_r.noise)
        doubts.append(rules.swamped(name, exact, noise))
    if (true := measured.true_p_value(name)) is not None:
        exact = true
    reasons = []
    is_checked = np.ones(len(values), bool)
    for mask, reason in doubts:
        if (is_checked & mask).any():
            is_checked &= np.logical_not(mask)
            reasons.append(reason)
    noise = np.where(is_checked, noise, np.inf)
    second = floats(exact) if differ(name, values, exact, noise) else None
    return Reference(floats(values), floats(noise), "; ".join(reasons), None, second, from_r is not None)


def floats(values: Array) -> Sequence[float]:
    """Flat, with Python's own floats for elements, and no copy."""
    return cast(Sequence[float], np.ravel(values).data)


def differ(name: str, values: Array, exact: Array, noise: Array) -> bool:
    """By enough for a second answer to be worth keeping: a quarter of what is allowed when rtol is 0."""
    slack = (16 * EPSILON + QUANTITIES[name].least_rtol / 2) * np.nan_to_num(np.abs(values), posinf=0)
    return bool((distances(values, exact) > NOISE_FACTOR / 4 * noise + slack).any())
