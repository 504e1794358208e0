"""`regcheck.make_case`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regcheck.model.arrays import state_problem
from regcheck.model.case import Case
from regcheck.model.model import DEFAULT_LEVEL, DEFAULT_TOL, Data, Model
from regcheck.model.problem import Array
from regcheck.model.r_code import r_name
from regcheck.references.exact_case import exact_case


def make_case(
    x: ArrayLike,
    y: ArrayLike,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    level: float = DEFAULT_LEVEL,
    *,
    new_x: ArrayLike | None = None,
    tol: float = DEFAULT_TOL,
    names: Sequence[str] | None = None,
    terms: Sequence[str] | None = None,
    cluster: ArrayLike | None = None,
) -> Case:
    """A case in memory, from what `fit` takes. It needs no R, and is judged against the exact answer."""
    extras: dict[str, Any] = {"new_x": new_x, "names": names, "terms": terms, "cluster": cluster}
    problem = state_problem(x, y, intercept, weights, level, tol, **extras)
    first = int(problem.intercept)
    predictors = problem.columns[first:]
    response, by_weight, by_cluster = (_unused(name, predictors) for name in ("y", "w", "cluster"))
    right = " + ".join(["0"] * (1 - first) + [r_name(name) for name in predictors]) or "1"
    model = Model(
        f"{response} ~ {right}" if terms is None and len(set(predictors)) == len(predictors) else None,
        *(problem.columns, problem.terms, problem.assign, len(problem.y)),
        *(0 if problem.new_x is None else len(problem.new_x), level, tol),
        weights_column=None if weights is None else by_weight,
        cluster_column=None if cluster is None else by_cluster,
    )
    others = {response: problem.y, by_weight: problem.weights, by_cluster: problem.cluster}
    data = _as_data(dict(zip(predictors, problem.x.T[first:], strict=True)) | others)
    new = None if problem.new_x is None else _as_data(dict(zip(predictors, problem.new_x.T[first:], strict=True)))
    return exact_case("made", model, problem, data, new)


def _unused(name: str, taken: Sequence[str]) -> str:
    return _unused(f"{name}_", taken) if name in taken else name


def _as_data(columns: dict[str, Array | None]) -> Data:
    return {
        name: np.where(np.isnan(column), np.array(None), column).tolist()
        for name, column in columns.items()
        if column is not None
    }
