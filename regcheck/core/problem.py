"""Everything that a fit depends on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Problem(NamedTuple):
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


class NotApplicableError(AttributeError, ValueError):
    """The fit has no such quantity, as a weighted fit has no Durbin-Watson test."""
