"""What a cause is made of. Whatever is special about a cause is declared here, so that the search names none."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from regcheck.explain.trial import Trial
    from regcheck.model.problem import Array, Problem

Kind = Literal["bug", "convention", "improvement"]
Override = Callable[["Trial", Any], Any]
"""Takes the fit and the value that the core would give, and returns the value under the cause."""

THE_FIT = ("coefficients", "fitted", "predicted", "residuals")
"""Each of these shows which model was fitted."""
THE_MODEL = (*THE_FIT, "sigma", "ss_residual", "r_squared")
"""So do these, unless a library works them out apart from the fit."""


class Variant:
    """One way of departing from R's computation."""

    def __init__(self, steps: Mapping[str, Override], reports: Mapping[str, Override]) -> None:
        self.steps = steps
        """Steps of the core to override. Everything downstream follows."""
        self.reports = reports
        """Quantities to report differently, with nothing downstream."""
        self.refits = "problem" in steps or "solution" in steps
        self.replaces = {"solution", "effects"}.intersection(steps)
        """The costly steps that it works out afresh, which would undo an earlier variant of them."""


def steps(**overrides: Override) -> Variant:
    return Variant(overrides, {})


def reports(**overrides: Override) -> Variant:
    return Variant({}, overrides)


def refit(change: Callable[..., Problem], *arguments: object) -> Variant:
    """The fit of the problem that `change(problem, *arguments)` returns."""

    def override(_: Trial, problem: Problem) -> Problem:
        changed = change(problem, *arguments)
        if not changed.complete_rows().any():
            raise ValueError("no row is left to fit")
        return changed

    return steps(problem=override)


class Written(NamedTuple):
    """One of the user's values that lies outside the tolerance."""

    yours: float
    expected: float
    allowed: float
    is_p_value: bool
    cell: Callable[[], object]
    """Fetches the value as it was written, which can mean reading the file again."""


Storage = Callable[[Written], float | None]
"""If storing `expected` in this way could give `yours`: by how much it can move such a value. Otherwise None."""


class Cause(NamedTuple):
    id: str
    kind: Kind
    explanation: str
    fix: str
    variants: Sequence[Variant] = ()
    """The forms that it takes; any one of them may reproduce a value."""
    when: Callable[[Trial], object] = lambda fit: True
    """Saves trying the variants on fits that they cannot change."""
    witnesses: Sequence[str] = ()
    """If the cause would change them, none of these may match R, and the first that was supplied must show it."""
    plain: bool = False
    """A count, 0, 1, infinity or NaN is its usual sign, and so enough to name it."""
    sporadic: bool = False
    """It can strike one case and spare a similar one, so a match elsewhere is no evidence against it."""
    rare: bool = False
    """Too seldom met to be tried together with other causes of which there is no sign yet."""
    storage: Storage | None = None
    """For a cause that spoils a value after it is computed."""
    arrangement: Callable[[Sequence[float] | Array, Sequence[float]], Sequence[int]] | None = None
    """For a cause that moves values about: given the right ones and yours, where each of yours came from."""
    inferred: bool = False
    """It is recognised by its signs and not reproduced, so it cannot be accepted."""
