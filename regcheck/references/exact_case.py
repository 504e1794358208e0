"""Cases that need no R: the exact answer, with its noise."""

from collections.abc import Iterator, Mapping

import numpy as np

from regcheck.model import axes
from regcheck.model.case import About, Answers, Case, Design, Inputs
from regcheck.model.model import Data, Model
from regcheck.model.problem import Array, Problem
from regcheck.model.quantities import QUANTITIES
from regcheck.model.reference import Reference
from regcheck.references.measured import Measured
from regcheck.references.reference import differ, floats, reference_for
from regcheck.references.unforeseeable import unforeseeable

TIGHTEST_TOL = 1e-12
_WIDE_MARGIN = 100


class ExactReferences(Mapping[str, Reference]):
    """Each is worked out when it is first asked for."""

    def __init__(self, measured: Measured, only_where_r_is_right: bool) -> None:
        self.measured, self._only_where_r_is_right = measured, only_where_r_is_right
        curves = (name for name, quantity in QUANTITIES.items() if quantity.axis is axes.CURVE)
        self.inapplicable = dict.fromkeys(curves, "only R can give this value") | measured.inapplicable()
        self._known: dict[str, Reference] = {}

    def __contains__(self, name: object) -> bool:
        return name in QUANTITIES and name not in self.inapplicable

    def __iter__(self) -> Iterator[str]:
        return (name for name in QUANTITIES if name in self)

    def __len__(self) -> int:
        return len(QUANTITIES) - len(self.inapplicable)

    def __getitem__(self, name: str) -> Reference:
        if name not in self:
            raise KeyError(name)
        if name not in self._known:
            self._known[name] = self._reference(name, self.measured)
        return self._known[name]

    def _reference(self, name: str, measured: Measured) -> Reference:
        doubts = unforeseeable(name, measured) if self._only_where_r_is_right else ()
        return reference_for(name, measured, None, doubts)

    def least_noise(self, name: str) -> Array:
        """A lower bound at a tenth of the cost. Where it is infinite, the element is unchecked."""
        return np.asarray(self._reference(name, self.measured.roughly).noise)

    def unmeasured(self, name: str) -> Array:
        """The values alone, which cost far less than their noise."""
        return self.measured.exact(name)


def design_of(problem: Problem) -> Design:
    names = ("x", "y", "weights", "new_x", "offset", "new_offset", "cluster")
    return {name: floats(part) for name in names if (part := getattr(problem, name)) is not None}


def exact_case(
    id: str,
    model: Model,
    problem: Problem,
    data: Data | None = None,
    new_data: Data | None = None,
    about: About = About(),  # noqa: B008
    *,
    only_where_r_is_right: bool = False,
) -> Case:
    """Raises ValueError if there is nothing to fit."""
    references = ExactReferences(Measured(model, problem), only_where_r_is_right)
    inputs = Inputs(lambda: design_of(problem), lambda: data or {}, lambda: new_data)
    return Case(id, model, inputs, Answers(references.measured.kept, references, references.inapplicable, {}), about)


def is_clear_cut(case: Case) -> bool:
    """Whether the case's cut-off and the tightest keep the same columns, however a solver rounds."""
    assert isinstance(case.references, ExactReferences)
    solution = case.references.measured.solution
    if solution.remainders.min() > 1e-2 and len(solution.kept) <= 4:  # too little can cancel to be worth working out
        return True
    doubts = solution.doubts()
    is_clearly_in = solution.remainders > np.maximum(_WIDE_MARGIN * case.tol, _WIDE_MARGIN**2 * doubts)
    is_clearly_out = solution.remainders + doubts < TIGHTEST_TOL
    if len(solution.kept) == len(case.kept.used):
        is_clearly_out[solution.kept[-1] + 1 :] = True  # there is no room for more
    return bool((is_clearly_in | is_clearly_out).all())


def with_exact_answer(case: Case) -> Case:
    """A case of format 1, with the second reference that it would get today. Its noise stays as it was recorded."""
    measured = Measured(case.model, case.problem, case.kept.columns)

    def completed(name: str, reference: Reference) -> Reference:
        if QUANTITIES[name].axis is axes.CURVE:
            return reference
        exact = measured.exact(name) if (true := measured.true_p_value(name)) is None else true
        is_second = differ(name, np.array(reference.values), exact, np.array(reference.noise))
        return reference._replace(exact=floats(exact)) if is_second else reference

    references = {name: completed(name, reference) for name, reference in case.references.items()}
    return Case(
        case.id, case.model, case.inputs, case.answers._replace(references=references, has_exact=True), case.about
    )
