"""The right answers for one quantity of one case."""

from collections.abc import Sequence
from typing import NamedTuple


class Reference(NamedTuple):
    """Each sequence covers the whole axis, with NaN where there is no number."""

    values: Sequence[float]
    """R's values or, unless `by_r`, the exact answer under R's conventions."""
    noise: Sequence[float]
    """What rounding alone does to each value. Infinite for an unchecked element."""
    unchecked: str = ""
    """Why some elements are unchecked."""
    certified: Sequence[float] | None = None
    """NIST's values."""
    exact: Sequence[float] | None = None
    """The exact answer, where it is not `values` to within the noise. It is then right too."""
    by_r: bool = True
