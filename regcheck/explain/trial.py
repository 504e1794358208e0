"""The core under a set of variants. A trial takes from its parent every step that its own variant cannot reach."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from regcheck.core.model import Fit
from regcheck.explain.catalogue import CAUSES
from regcheck.explain.cause import Cause, Variant
from regcheck.model.case import Case
from regcheck.model.problem import Array, Problem
from regcheck.model.quantities import QUANTITIES

_FORMULAS = {name: step.func for name in dir(Fit) if isinstance(step := getattr(Fit, name), cached_property)}
_BITS = {name: 1 << number for number, name in enumerate(_FORMULAS)}
_FORMS = [
    (rank, cause, variant, sum(_BITS[name] for name in variant.steps))
    for rank, cause in enumerate(CAUSES.values())
    for variant in cause.variants
]
_FAILURES = (ValueError, ArithmeticError)  # a variant may have no answer on some fit


class Trial(Fit):
    def __init__(self, problem: Problem, parent: Trial | None = None, form: int = -1) -> None:
        super().__init__(problem)
        self._parent = parent
        self.causes: tuple[str, ...] = ()
        self.variants: tuple[Variant, ...] = ()
        self._rank, self._overridden = -1, 0
        if parent is not None:
            self._rank, cause, variant, self._overridden = _FORMS[form]
            self.causes, self.variants = (*parent.causes, cause.id), (*parent.variants, variant)
        self._known: dict[str, tuple[Any, int]] = {}
        self._reading = [0]
        self._children: dict[int, Trial] = {}
        self._applicable: dict[str, bool] = {}

    @classmethod
    def of(cls, case: Case) -> Trial:
        return cls(case.problem)

    def extensions(self, quantity: str) -> Iterator[Trial]:
        """This trial with one more cause, for each later cause that could change the quantity."""
        reads = self._look_up(quantity)[1]
        for form, (rank, cause, variant, overridden) in enumerate(_FORMS):
            if rank > self._rank and (reads & overridden or quantity in variant.reports) and self._applies(cause):
                if form not in self._children:
                    self._children[form] = Trial(self._problem, self, form)
                yield self._children[form]

    def reported(self, quantity: str) -> Array | None:
        """The quantity along its whole axis, as R's is stored, or None if there is none under these causes."""
        try:
            value = self._read(quantity)
            for variant in self.variants:
                if quantity in variant.reports:
                    value = variant.reports[quantity](self, value)
        except _FAILURES:
            return None
        values = np.asarray(value, float)
        width = len(self._problem.columns)
        match QUANTITIES[quantity].axis.name:
            case "row" if len(values) != len(self.complete):
                rows = np.flatnonzero(self.complete)
                whole = np.full(len(self.complete), np.nan)
                whole[rows if len(values) == len(rows) else rows[self.used]] = values
                return whole
            case "coefficient":
                return values[-width:]  # an added intercept has no place in R's model
            case "matrix":
                return values[-width:, -width:].ravel()
        return values.ravel()

    def _applies(self, cause: Cause) -> bool:
        if cause.id not in self._applicable:
            try:
                self._applicable[cause.id] = bool(cause.when(self))
            except _FAILURES:
                self._applicable[cause.id] = False
        return self._applicable[cause.id]

    def _read(self, name: str) -> Any:
        value, reads = self._known.get(name) or self._look_up(name)
        self._reading[-1] |= reads
        if isinstance(value, Exception):
            raise value.with_traceback(None)
        return value

    def _look_up(self, name: str) -> tuple[Any, int]:
        """A step's value or failure, and the bits of all the steps that went into it."""
        if name not in self._known:
            inherited = None
            if self._parent is not None and not self._overridden & _BITS["problem"]:
                inherited = self._parent._look_up(name)
            is_current = inherited is not None and not inherited[1] & self._overridden
            self._known[name] = inherited if inherited and is_current else self._work_out(name)
        return self._known[name]

    def _work_out(self, name: str) -> tuple[Any, int]:
        self._reading.append(_BITS[name])
        try:
            value = _FORMULAS[name](self)
            for variant in self.variants:
                if name in variant.steps:
                    value = variant.steps[name](self, value)
        except _FAILURES as failure:
            value = failure
        return value, self._reading.pop()


for _name in _FORMULAS:
    setattr(Trial, _name, property(lambda trial, name=_name: trial._read(name)))  # type: ignore[misc]
