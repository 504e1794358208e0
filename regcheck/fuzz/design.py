"""What R makes of a draft: its formula, levels, model matrix and column names, under treatment contrasts."""

from collections.abc import Mapping
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from regcheck.fuzz.draft import CLUSTER, LABELS, RESPONSE, WEIGHTS, Columns, Draft
from regcheck.model.model import Column, Data, Model
from regcheck.model.problem import Array, Problem

Levels = Mapping[str, Array]
Coding = list[dict[str, Array | None]]
"""For each term, the levels that get a column in each of its factors. None for a numeric variable."""


class Design(NamedTuple):
    model: Model
    problem: Problem
    data: Data
    new_data: Data | None


def design_of(draft: Draft) -> Design | None:
    """None where R would refuse the problem, or a request could not state it."""
    complete = draft.complete_rows()
    # R forgets a level that only incomplete rows have.
    levels = {name: distinct(draft.data[name][complete]) for name in draft.variables if name in draft.factors}
    if not (complete.any() and (draft.terms or draft.intercept) and _is_well_formed(draft, levels)):
        return None
    weights, cluster = draft.data.get(WEIGHTS), draft.data.get(CLUSTER)
    if weights is not None and ((weights < 0).any() or not weights[complete].any()):
        return None
    if cluster is not None:
        if np.isnan(cluster).any() or len(distinct(cluster[complete])) < 2:
            return None
        cluster = np.searchsorted(distinct(cluster), cluster).astype(float) + 1
    coding = _coding(draft, levels)
    names = [["(Intercept)"] * draft.intercept, *map(_column_names, coding)]
    columns, assign = [name for part in names for name in part], [at for at, part in enumerate(names) for _ in part]
    terms = [":".join(term) for term in draft.terms]
    model = Model(
        formula=f"{RESPONSE} ~ {' + '.join(['0'] * (not draft.intercept) + terms) or 1}",
        columns=columns,
        terms=terms,
        assign=assign,
        n_rows=draft.n_rows,
        n_new_rows=draft.n_new_rows,
        level=draft.level,
        tol=draft.tol,
        factors=list(levels),
        levels={name: [LABELS[int(code)] for code in codes] for name, codes in levels.items()},
        weights_column=None if weights is None else WEIGHTS,
        cluster_column=None if cluster is None else CLUSTER,
    )
    x = _matrix(draft.data, draft.intercept, coding, levels)
    new_x = _matrix(draft.new, draft.intercept, coding, levels) if draft.new else None
    settings = (draft.intercept, draft.level, draft.tol, columns, terms, assign, model.factors)
    problem = Problem(x, draft.data[RESPONSE], weights, new_x, *settings, cluster=cluster)
    return Design(model, problem, _as_data(draft.data, draft), _as_data(draft.new, draft) if draft.new else None)


def flattened(problem: Problem) -> Draft:
    """The same fit, with each column of the model matrix as a variable of its own."""
    names = {f"x{at}": at for at in range(problem.intercept, problem.x.shape[1])}
    roles = {RESPONSE: problem.y, WEIGHTS: problem.weights, CLUSTER: problem.cluster}
    data = {name: problem.x[:, at] for name, at in names.items()}
    data |= {role: column for role, column in roles.items() if column is not None}
    new = None if problem.new_x is None else {name: problem.new_x[:, at] for name, at in names.items()}
    terms = [(name,) for name in names]
    return Draft(data, terms, frozenset(), problem.intercept, new or None, problem.level, problem.tol)


def distinct(values: Array) -> Array:
    """Sorted, and without NaN."""
    return np.array(sorted(set(values[values == values].tolist())))


def _is_well_formed(draft: Draft, levels: Levels) -> bool:
    """A factor needs two levels and new rows may add none. A column of nothing but nulls would have no type."""
    new = {name: set(column[column == column].tolist()) for name, column in (draft.new or {}).items()}
    return all(new.values()) and all(
        len(codes) > 1 and new.get(name, set()).issubset(codes.tolist()) for name, codes in levels.items()
    )


def _coding(draft: Draft, levels: Levels) -> Coding:
    """A factor loses its first level where an earlier term, or the intercept, already spans the rest of its term."""
    coding: Coding = []
    lacks_constant = not draft.intercept
    for place, term in enumerate(draft.terms):
        coding.append(dict.fromkeys(term))
        for name in filter(levels.__contains__, term):
            rest = set(term) - {name}
            is_spanned = not rest or any(rest.issubset(earlier) for earlier in draft.terms[:place])
            # With no intercept, the model's first factor keeps every level.
            coding[-1][name] = levels[name][int(is_spanned and not lacks_constant) :]
            lacks_constant = False
    return coding


def _column_names(term: Mapping[str, Array | None]) -> list[str]:
    """The first variable's levels vary fastest."""
    parts = [[name] if codes is None else [name + LABELS[int(code)] for code in codes] for name, codes in term.items()]
    return [":".join(reversed(names)) for names in product(*reversed(parts))]


def _matrix(columns: Columns, intercept: bool, coding: Coding, levels: Levels) -> Array:
    def coded(name: str, codes: Array | None) -> Array:
        column = columns[name][:, None]
        if codes is None:
            return column
        return np.where((column == levels[name]).any(axis=1, keepdims=True), column == codes, np.nan)

    def crossed(first: Array, second: Array) -> Array:
        return (second[:, :, None] * first[:, None, :]).reshape(len(first), -1)

    ones = np.ones((len(next(iter(columns.values()))), int(intercept)))
    return np.concatenate([ones, *(reduce(crossed, map(coded, term, term.values())) for term in coding)], axis=1)


def _as_data(columns: Columns, draft: Draft) -> Data:
    def cells(name: str) -> Column:
        values: list[float] = columns[name].tolist()
        if name in draft.factors:
            return [LABELS[int(code)] if code == code else None for code in values]
        return [value if value == value else None for value in values]

    return {name: cells(name) for name in columns}
