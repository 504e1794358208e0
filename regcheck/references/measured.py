"""A problem's exact values, and how far rounding moves each."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from regcheck import limits
from regcheck.judge.tolerance import NOISE_FACTOR
from regcheck.model.model import Kept, Model
from regcheck.model.problem import Array, Problem
from regcheck.model.quantities import QUANTITIES, out_of_scope
from regcheck.references.exact import ExactSolution
from regcheck.references.nudged import NudgedSolution
from regcheck.references.residual_checks import FEWEST_ROWS_TO_APPROXIMATE
from regcheck.references.solution import Rows
from regcheck.references.values import DURBIN_WATSON_P, Values

NUDGES = 10
_MOST_CELLS_TO_KEEP = 100_000


class Measured:
    """Each value is worked out on first use, and covers its whole axis."""

    def __init__(self, model: Model, problem: Problem, columns: Sequence[int] | None = None) -> None:
        self.model, self.rows = model, Rows(problem)
        if not len(self.rows.used):
            raise ValueError("there are no rows to fit")
        self.solution = ExactSolution(self.rows, columns)
        if not len(self.solution.kept):
            raise ValueError("there is no coefficient to estimate: every column is 0")
        complete, used = (
            range(model.n_rows) if len(rows) == model.n_rows else rows.tolist()
            for rows in (self.rows.complete, self.rows.used)
        )
        self.kept = Kept(complete, used, self.solution.kept.tolist())
        self._values = Values(self.solution)
        self._nudged: dict[int, Values] = {}
        self._changes: dict[str, Array] = {}
        self._nudges = NUDGES

    @cached_property
    def roughly(self) -> "Measured":
        """The same after the first nudge alone, so that no noise is larger than the full measure finds."""
        rough = copy(self)
        rough._nudges, rough._changes = 1, {}
        return rough

    def exact(self, name: str) -> Array:
        return self.spread(name, self._values[name], np.nan)

    def true_p_value(self, name: str) -> Array | None:
        """Where R's convention is an approximation."""
        rows = len(self.kept.used)
        if name not in DURBIN_WATSON_P or not FEWEST_ROWS_TO_APPROXIMATE <= rows <= limits.EXACT_DURBIN_WATSON_ROWS:
            return None
        with np.errstate(all="ignore"):
            return self._values.checks.true_tails[[DURBIN_WATSON_P.index(name)]]

    def noise(self, name: str) -> Array:
        self.measure([name])
        return self.spread(name, self._changes[name] / NOISE_FACTOR, 0.0)

    def is_noise(self, name: str) -> NDArray[np.bool_]:
        """Whether rounding alone could give each element, so that a ratio to it means nothing. Not spread."""
        self.measure([name])
        return ~(np.abs(self._values[name]) > self._changes[name])

    def measure(self, names: Iterable[str]) -> None:
        """Asking for many at once spares a large problem its refits, which are too big to keep."""
        exact = {name: self._values[name] for name in names if name not in self._changes}
        self._changes |= {name: np.zeros(len(values)) for name, values in exact.items()}
        for seed in range(self._nudges if exact else 0):
            with np.errstate(all="ignore"):
                nudged = self._nudged.get(seed) or Values(NudgedSolution(self.solution, seed))
            if self.rows.x.size <= _MOST_CELLS_TO_KEEP:
                self._nudged[seed] = nudged
            for name, values in exact.items():
                np.maximum(self._changes[name], distances(values, nudged[name]), out=self._changes[name])

    def spread(self, name: str, values: Array, filler: float) -> Array:
        return spread(name, values, filler, self.model, self.kept)

    def inapplicable(self) -> dict[str, str]:
        reasons = out_of_scope(self.model, self.kept)
        cluster = self.rows.problem.cluster
        if cluster is not None and len(np.unique(cluster[self.rows.used])) < 2:
            reasons |= {name: "it needs two clusters" for name in QUANTITIES if name.startswith("cluster_")}
        return reasons


def spread(name: str, values: Array, filler: float, model: Model, kept: Kept) -> Array:
    """From the elements that R gives to the whole axis."""
    axis = QUANTITIES[name].axis
    size = axis.size(model, kept)
    if len(values) == size:
        return values
    *_, positions = (layout for layout in axis.layouts(model, kept) if len(layout) == len(values))
    whole = np.full(size, filler)
    whole[np.array(positions, np.intp)] = values
    return whole


def distances(first: Array, second: Array) -> Array:
    """0 between two NaN, and infinite between a number and none."""
    with np.errstate(all="ignore"):
        gaps = np.abs(first - second)
    if (unclear := np.isnan(gaps)).any():
        gaps[unclear] = np.where((first == second) | (np.isnan(first) & np.isnan(second)), 0, np.inf)[unclear]
    return gaps
