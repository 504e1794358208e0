"""`regcheck.fit`."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from regcheck.core.model import Fit
from regcheck.model.arrays import state_problem
from regcheck.model.model import DEFAULT_LEVEL, DEFAULT_TOL


def fit(
    x: ArrayLike,
    y: ArrayLike,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    level: float = DEFAULT_LEVEL,
    tol: float = DEFAULT_TOL,
    *,
    new_x: ArrayLike | None = None,
    names: Sequence[str] | None = None,
    terms: Sequence[str] | None = None,
    offset: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> Fit:
    """Fits y on the columns of x, as R's lm does, adding the column of ones itself. Incomplete rows are dropped.

    `names` labels the columns. `terms` gives each column's term, so that a factor's dummies share an ANOVA row.
    """
    extras: dict[str, Any] = {"new_x": new_x, "names": names, "terms": terms, "offset": offset, "cluster": cluster}
    model = Fit(state_problem(x, y, intercept, weights, level, tol, **extras))
    if not model.n_obs:
        reason = ": each has a missing value or weight 0" if len(model.complete) else ""
        raise ValueError(f"there are no rows to fit{reason}")
    _ = model.solution  # so that a design with no solution fails here, not on first use
    return model
