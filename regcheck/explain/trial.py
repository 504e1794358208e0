"""The core, computed under some variants.

A trial is its parent with one variant more. It notes which steps each value reads, and takes from its parent every
value that its own variant cannot reach, so that most trials cost a few multiplications.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from regcheck.core.model import Fit
from regcheck.explain.cause import Variant
from regcheck.model.case import Case
from regcheck.model.problem import Array, NotApplicableError
from regcheck.model.quantities import QUANTITIES

NO_ANSWER = (ValueError, ArithmeticError)
"""What a variant raises on a fit for which it has no value."""


class _Outcome(NamedTuple):
    value: Any
    """Or the exception that took its place."""
    reads: set[str]
    """The step itself, and every step that went into it."""


class Trial(Fit):
    def __init__(self, case: Case, parent: Trial | None = None, variants: tuple[Variant, ...] = ()) -> None:
        super().__init__(parent._problem if parent else case.problem)
        self.case, self.parent, self.variants = case, parent, variants
        self._outcomes: dict[str, _Outcome] = {}
        self._reading: list[set[str]] = []
        """What each formula that is running has read so far, the innermost last."""
        self._children: dict[Variant, Trial] = {}

    def under(self, *variants: Variant) -> Trial:
        """This trial with more variants."""
        if not variants:
            return self
        if variants[0] not in self._children:
            self._children[variants[0]] = Trial(self.case, self, (*self.variants, variants[0]))
        return self._children[variants[0]].under(*variants[1:])

    def reads(self, quantity: str) -> set[str]:
        return self._outcome(quantity).reads

    def touching(self, quantity: str, variants: Iterable[Variant]) -> list[Variant]:
        """Those that could change the quantity."""
        reads = self.reads(quantity)
        return [each for each in variants if quantity in each.reports or not reads.isdisjoint(each.steps)]

    def reported(self, quantity: str) -> Array | None:
        """The quantity along its whole axis, as R's is stored, or None if there is none under these variants."""
        try:
            value = self.work_out(quantity)
            for variant in self.variants:
                if quantity in variant.reports:
                    value = variant.reports[quantity](self, value)
            return self.spread(quantity, value)
        except NO_ANSWER:
            return None

    def spread(self, quantity: str, value: Any) -> Array:
        """With NaN at the positions that the core leaves out, as R does."""
        values, size = np.asarray(value, float).ravel(), self.case.size(QUANTITIES[quantity].axis)
        if len(values) == size:
            return values
        whole = np.full(size, np.nan)
        whole[self.layout(quantity, len(values))] = values
        return whole

    def layout(self, quantity: str, length: int) -> Sequence[int]:
        """The positions that the core's own value covers. A variant may keep other rows than R."""
        rows = np.flatnonzero(self.complete)
        kept = self.case.kept._replace(complete=rows.tolist(), used=rows[self.used].tolist())
        axis = QUANTITIES[quantity].axis
        positions = axis.positions(length, self.case.model, kept)
        if positions is None or length > self.case.size(axis):
            raise NotApplicableError("these values do not lie along R's axis")
        return positions

    def work_out(self, name: str) -> Any:
        value, reads = self._outcome(name)
        if self._reading:
            self._reading[-1] |= reads
        if isinstance(value, Exception):
            raise value.with_traceback(None)
        return value

    def _outcome(self, name: str) -> _Outcome:
        if name not in self._outcomes:
            self._outcomes[name] = self._inherited(name) or self._computed(name)
        return self._outcomes[name]

    def _inherited(self, name: str) -> _Outcome | None:
        if self.parent is None or "problem" in self.variants[-1].steps:  # which every step reads
            return None
        outcome = self.parent._outcome(name)
        return outcome if outcome.reads.isdisjoint(self.variants[-1].steps) else None

    def _computed(self, name: str) -> _Outcome:
        self._reading.append({name})
        try:
            value = self.steps[name](self)
            for variant in self.variants:
                if name in variant.steps:
                    value = variant.steps[name](self, value)
        except NO_ANSWER as failure:
            value = failure
        return _Outcome(value, self._reading.pop())
