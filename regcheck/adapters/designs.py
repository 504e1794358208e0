"""How a library's model matrix relates to R's."""

import numpy as np

from regcheck.model.problem import Array


def is_same(theirs: Array, ours: Array) -> bool:
    """But for rounding, as between R's x^3 and numpy's."""
    return theirs.shape == ours.shape and bool((np.abs(theirs - ours) <= 1e-14 * np.abs(ours).max()).all())


def matching_columns(theirs: Array, x: Array) -> list[int] | None:
    """Which column of x each of theirs is, or None if one of them is none."""
    free, order = list(range(x.shape[1])), []
    for column in theirs.T:
        place = next((place for place in free if is_same(column, x[:, place])), None)
        if place is None:
            return None
        free.remove(place)
        order.append(place)
    return order


def is_recoding(theirs: Array, x: Array) -> bool:
    """For y ~ g:h, R makes a column too many and drops it. patsy makes fewer columns, which give the same fit."""
    if len(theirs) != len(x) or theirs.shape[1] >= x.shape[1]:
        return False
    return len({_rank(theirs), _rank(x), _rank(np.hstack([theirs, x]))}) == 1


def _rank(x: Array) -> int:
    sizes = np.abs(x).max(axis=0)
    return int(np.linalg.matrix_rank(x / np.where(sizes > 0, sizes, 1)))
