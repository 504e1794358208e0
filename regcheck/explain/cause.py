"""What a cause is made of."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from regcheck.core.model import Fit

Kind = Literal["bug", "convention", "improvement"]
Override = Callable[["Fit", Any], Any]
"""Takes the fit and the value that the core would give, and returns the value under the cause."""


class Variant(NamedTuple):
    steps: Mapping[str, Override]
    """Steps of the core to override. Everything downstream follows."""
    reports: Mapping[str, Override]
    """Quantities to report differently, with nothing downstream."""

    @property
    def refits(self) -> bool:
        return "problem" in self.steps or "solution" in self.steps


def steps(**overrides: Override) -> Variant:
    return Variant(overrides, {})


def reports(**overrides: Override) -> Variant:
    return Variant({}, overrides)


class Written(NamedTuple):
    """One of the user's values that lies outside the tolerance."""

    yours: float
    expected: float
    allowed: float
    is_p_value: bool
    cell: Callable[[], object]
    """Fetches the value as it was written, which can mean reading the file again."""


class Cause(NamedTuple):
    id: str
    kind: Kind
    explanation: str
    fix: str
    variants: Sequence[Variant] = ()
    """The forms that it takes; any one of them may reproduce a value."""
    when: Callable[[Fit], object] = lambda fit: True
    """Saves trying the variants on fits that they cannot change."""
    storage: Callable[[Written], bool] | None = None
    """For a cause that spoils a value after it is computed: could it have turned `expected` into `yours`?"""
    seen_in: str = ""
