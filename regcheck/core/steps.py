"""A fit is a set of named steps, each a short formula over other steps, worked out on first use."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np

T = TypeVar("T")


class Steps:
    steps: ClassVar[dict[str, Callable[[Any], Any]]] = {}
    """Each step's formula, by name."""

    def work_out(self, name: str) -> Any:
        """Called whenever a step is read that is not in `vars(self)`. A subclass may watch or change steps here."""
        value = vars(self)[name] = self.steps[name](self)
        return value


class _Step(cached_property[T]):
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name
        Steps.steps[name] = self.func

    def __get__(self, fit: Any, owner: type | None = None) -> Any:
        return self if fit is None else fit.work_out(self._name)


def step(formula: Callable[[Any], T]) -> "cached_property[T]":
    """One value of a fit. As in R, 0 / 0 is NaN and no warning."""
    return _Step(np.errstate(all="ignore")(formula))
