"""Turns a case that already exists into a draft, so that its failure can be shrunk."""

import numpy as np

from regcheck.fuzz.design import design_of, flattened
from regcheck.fuzz.draft import LABELS, ROLES, Draft
from regcheck.model.case import Case
from regcheck.model.model import Data, variables_in
from regcheck.model.problem import Array


def draft_of(case: Case) -> Draft:
    """With the case's own terms if they rebuild its model matrix, and otherwise with that matrix as plain columns."""
    problem = case.problem
    if problem.offset is not None:
        problem = problem._replace(y=problem.y - problem.offset)
    plain = flattened(problem)
    termed = _with_its_terms(case, plain)
    design = termed and design_of(termed)
    is_same = design and np.array_equal(design.problem.x, problem.x, equal_nan=True)
    return (termed if termed and is_same else plain).plainly_named()


def _with_its_terms(case: Case, plain: Draft) -> Draft | None:
    terms = [tuple(name.strip("`") for name in variables_in(term)) for term in case.terms]
    names = {name: f"v{place}" for place, name in enumerate(dict.fromkeys(name for term in terms for name in term))}
    if case.formula is None or not names.keys() <= case.data_columns.keys():
        return None
    if any(len(levels) > len(LABELS) for levels in case.levels.values()):
        return None

    def column(data: Data, name: str) -> Array:
        if name not in case.levels:
            return np.array(data[name], float)
        codes: dict[object, int] = {level: code for code, level in enumerate(case.levels[name])}
        return np.array([codes.get(cell) for cell in data[name]], float)

    def columns(data: Data) -> dict[str, Array]:
        return {ours: column(data, name) for name, ours in names.items()}

    return plain._replace(
        data=columns(case.data_columns) | {role: plain.data[role] for role in ROLES if role in plain.data},
        factors=frozenset(ours for name, ours in names.items() if name in case.levels),
        new=columns(case.new_data_columns) if case.new_data_columns else None,
    ).with_terms([tuple(map(names.__getitem__, term)) for term in terms])
