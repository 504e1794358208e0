"""Everything that a fit depends on, as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Problem(NamedTuple):
    """Arrays hold every data row, with NaN for a missing value."""

    x: Array
    """The model matrix. With an intercept, its first column is all ones."""
    y: Array
    weights: Array | None
    new_x: Array | None
    intercept: bool
    level: float
    tol: float
    columns: Sequence[str]
    terms: Sequence[str]
    assign: Sequence[int]
    """The 1-based term of each column, and 0 for the intercept."""
    factors: Sequence[str] = ()
    offset: Array | None = None
    new_offset: Array | None = None
    cluster: Array | None = None

    def complete_rows(self) -> NDArray[np.bool_]:
        missing = np.isnan(self.x).any(axis=1)
        for column in (self.y, self.weights, self.offset):
            if column is not None:
                missing |= np.isnan(column)
        return np.asarray(~missing)


class NotApplicableError(AttributeError, ValueError):
    """The fit has no such quantity, as a weighted fit has no Durbin-Watson test."""
