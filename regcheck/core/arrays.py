"""Turns lists, arrays, Series and DataFrames into checked arrays of doubles."""

from typing import Any

import numpy as np

from regcheck.model.problem import Array, Problem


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
