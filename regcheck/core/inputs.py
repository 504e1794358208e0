"""`regcheck.fit`: checks what it is given and states the problem."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regcheck.core.arrays import default_names, doubles, model_matrix, new_model_matrix, vector
from regcheck.core.model import Fit
from regcheck.model.problem import Problem


def fit(
    x: ArrayLike,
    y: ArrayLike,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    level: float = 0.95,
    tol: float = 1e-7,
    *,
    new_x: ArrayLike | None = None,
    names: Sequence[str] | None = None,
    terms: Sequence[str] | None = None,
) -> Fit:
    """Fits y on the columns of x, as R's lm does, adding the column of ones itself. Incomplete rows are dropped.

    `names` labels the columns. `terms` gives each column's term, so that a factor's dummies share an ANOVA row.
    """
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
    _check_same_index(x, y, weights)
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
    model = Fit(problem if new_x is None else problem._replace(new_x=new_model_matrix(new_x, problem)))
    if not model.n_obs:
        raise ValueError("there are no rows to fit" + (": each has a missing value or weight 0" if rows else ""))
    _ = model.solution  # so that a design with no solution fails here, not on first use
    return model


def _names(x: Any, width: int) -> list[str]:
    if hasattr(x, "columns"):
        return [str(label) for label in x.columns]
    return [x.name] if isinstance(getattr(x, "name", None), str) else default_names(width)


def _check_same_index(*inputs: Any) -> None:
    indexes = [values.index for values in inputs if hasattr(values, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise ValueError("x, y and weights have different indexes: align them, or pass arrays to pair rows by position")
