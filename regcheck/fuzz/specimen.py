"""A draft that has one right answer, together with the case that holds that answer."""

from functools import cached_property

import numpy as np

from regcheck.fuzz.design import Design, design_of
from regcheck.fuzz.draft import Draft
from regcheck.fuzz.generate import drafts
from regcheck.fuzz.traits import traits_of
from regcheck.model.case import About, Case
from regcheck.references.exact_case import exact_case, is_clear_cut

# Beyond this, the squares and products that R itself forms leave the range of doubles.
_LARGEST = 1e64


class Specimen:
    def __init__(self, id: str, draft: Draft, design: Design) -> None:
        self.id, self.draft, self.design = id, draft, design
        self.case = exact_case(id, *design, only_where_r_is_right=True)

    @cached_property
    def traits(self) -> frozenset[str]:
        return traits_of(self.draft, self.design.problem, self.case.kept)


def specimen_of(id: str, draft: Draft) -> Specimen | None:
    """None where R would refuse the problem, or where correct solvers could keep different columns."""
    design = design_of(draft)
    if design is None or not _is_in_range(design):
        return None
    try:
        specimen = Specimen(id, draft, design)
    except ValueError:  # there is nothing to estimate
        return None
    return specimen if is_clear_cut(specimen.case) else None


def case_of(id: str, draft: Draft, about: About | None = None) -> Case:
    """For a draft that has made a specimen before."""
    design = design_of(draft)
    assert design is not None
    return exact_case(id, *design, about or About(), only_where_r_is_right=True)


def generated(seed: int, number: int) -> Specimen:
    return next(filter(None, (specimen_of(f"problem-{number}", draft) for draft in drafts(seed, number))))


def _is_in_range(design: Design) -> bool:
    sizes = np.fmax.reduce(np.abs(np.column_stack([design.problem.x, design.problem.y])))
    return not ((sizes > _LARGEST) | ((sizes > 0) & (sizes < 1 / _LARGEST))).any()
