"""Turns lists, arrays, Series and DataFrames into a checked problem."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from regcheck.model.problem import Array, Problem


def state_problem(
    x: Any,
    y: Any,
    intercept: bool,
    weights: Any,
    level: float,
    tol: float,
    *,
    new_x: Any = None,
    names: Sequence[str] | None = None,
    terms: Sequence[str] | None = None,
    offset: Any = None,
    cluster: Any = None,
) -> Problem:
    if not 0 < level < 1:
        raise ValueError(f"level is {level}, but must lie between 0 and 1")
    if not 0 <= tol < 1:
        raise ValueError(f"tol is {tol}, but must be at least 0 and below 1")
    intercept = bool(intercept)
    matrix = model_matrix(doubles(x, "x"), intercept, "x")
    rows, width = len(matrix), matrix.shape[1] - intercept
    response = vector(y, "y", rows)
    prior = None if weights is None else vector(weights, "weights", rows)
    if prior is not None and (prior < 0).any():
        raise ValueError(f"weights must not be negative, but row {np.argmax(prior < 0) + 1} is")
    _check_same_index(x, y, weights, offset, cluster)
    names = _names(x, width) if names is None else list(names)
    if len(names) != width or (terms is not None and len(terms) != width):
        raise ValueError(f"names and terms need one entry for each of the {width} columns of x")
    term_names = names if terms is None else list(dict.fromkeys(terms))
    assign = range(1, width + 1) if terms is None else [term_names.index(term) + 1 for term in terms]
    columns = ["(Intercept)"] * intercept + names
    if not columns:
        raise ValueError("there is nothing to estimate: x has no columns and there is no intercept")
    problem = Problem(
        matrix, response, prior, None, intercept, level, tol, columns, term_names, [0] * intercept + [*assign]
    )
    problem = problem._replace(
        new_x=None if new_x is None else new_model_matrix(new_x, problem),
        offset=None if offset is None else vector(offset, "offset", rows),
        cluster=None if cluster is None else _cluster_numbers(cluster, rows),
    )
    if (
        problem.cluster is not None
        and (absent := np.isnan(problem.cluster)).any()
        and problem.complete_rows()[absent].any()
    ):
        raise ValueError("cluster is missing in a row that is otherwise complete")
    return problem


def _cluster_numbers(cluster: Any, rows: int) -> Array:
    """Clusters of any labels, as small whole numbers."""
    labels = np.asarray(cluster).ravel()
    if len(labels) != rows:
        raise ValueError(f"x has {rows} rows, but cluster has {len(labels)}")
    if labels.dtype.kind in "iu" and rows and labels.min() >= 0 and labels.max() <= rows:
        return labels.astype(float)
    import pandas as pd

    numbers = pd.factorize(labels)[0]
    return np.where(numbers < 0, np.nan, numbers)


def _names(x: Any, width: int) -> list[str]:
    if hasattr(x, "columns"):
        return [str(label) for label in x.columns]
    return [x.name] if isinstance(getattr(x, "name", None), str) else default_names(width)


def _check_same_index(*inputs: Any) -> None:
    indexes = [values.index for values in inputs if hasattr(values, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise ValueError("x, y and weights have different indexes: align them, or pass arrays to pair rows by position")


def doubles(values: Any, name: str) -> Array:
    """With NaN for whatever the container calls missing. The result may share memory with `values`."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        if hasattr(values, "iloc"):
            values = values.to_numpy(dtype=float, na_value=np.nan)
        array = np.ma.filled(values.astype(float), np.nan) if np.ma.isMaskedArray(values) else np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers, in rows of equal length: {error}") from None
    if np.isinf(array).any():
        raise ValueError(f"{name} holds an infinity in row {np.argwhere(np.isinf(np.atleast_1d(array)))[0, 0] + 1}")
    return array


def vector(values: Any, name: str, rows: int) -> Array:
    array = doubles(values, name)
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be one column, but has the shape {array.shape}")
    if len(array) != rows:
        raise ValueError(f"x has {rows} rows, but {name} has {len(array)}")
    return array.flatten()


def model_matrix(predictors: Array, intercept: bool, name: str) -> Array:
    if predictors.ndim not in (1, 2):
        raise ValueError(f"{name} must be a vector or a matrix, but has the shape {predictors.shape}")
    columns = predictors[:, None] if predictors.ndim == 1 else predictors
    matrix = np.empty((len(columns), intercept + columns.shape[1]), order="F")
    matrix[:, : int(intercept)] = 1
    for start in range(0, len(columns), 4096):  # in blocks, so that a change of layout stays in the cache
        matrix[start : start + 4096, int(intercept) :] = columns[start : start + 4096]
    return matrix


def new_model_matrix(new_x: Any, problem: Problem) -> Array:
    names = list(problem.columns[problem.intercept :])
    labels = {str(label): label for label in getattr(new_x, "columns", ())}
    if labels and set(names) <= set(labels):
        new_x = new_x[[labels[name] for name in names]]
    elif labels and names != default_names(len(names)):
        raise ValueError(f"new_x has the columns {list(labels)}, but the fit needs {names}")
    array = np.atleast_1d(doubles(new_x, "new_x"))
    matrix = model_matrix(array[None] if array.ndim == 1 and len(names) > 1 else array, problem.intercept, "new_x")
    if matrix.shape[1] != len(problem.columns):
        raise ValueError(f"new_x has {matrix.shape[1] - problem.intercept} columns, but the fit needs {len(names)}")
    return matrix


def default_names(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{number}" for number in range(1, count + 1)]
