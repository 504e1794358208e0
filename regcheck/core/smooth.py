"""The curve that scatter.smooth draws: robust local lines at the vertices of a k-d tree, joined by cubics."""

from collections.abc import Iterator

import numpy as np

from regcheck.model.problem import Array

SPAN = 2 / 3
POINTS = 50
ROBUST_FITS = 4


def smooth(x: Array, y: Array) -> Array:
    from scipy.interpolate import CubicHermiteSpline

    order = np.argsort(x, kind="stable")
    x, y = np.ldexp(x[order], -np.frexp(np.abs(x).max())[1]), y[order]  # exactly, so that no cube overflows
    if not x[0] < x[-1]:
        return np.full(POINTS, np.nan)
    margin = 0.005 * (x[-1] - x[0])
    low, high = x[0] - margin, x[-1] + margin
    vertices = np.unique([low, high, *_splits(x, 0, len(x) - 1, low, high)])
    offsets = x - vertices[:, None]
    closeness = _tricube(np.abs(offsets))
    robustness = np.ones_like(y)
    for _ in range(ROBUST_FITS):
        curve = CubicHermiteSpline(vertices, *_local_lines(offsets, y, closeness * robustness))
        robustness = _bisquare(np.abs(y - curve(x)))
    return np.asarray(curve(np.linspace(x[0], x[-1], POINTS)))


def _splits(x: Array, first: int, last: int, low: float, high: float) -> Iterator[float]:
    """Halves the cell of sorted points first..last until each part is small, never between tied points."""
    if last - first + 1 <= max(1, int(0.2 * len(x) * SPAN)):
        return
    middle = split = (first + last) // 2
    offset = 0
    while first <= middle + offset < last:
        if x[middle + offset] != x[middle + offset + 1]:
            split = middle + offset
            break
        offset = -offset if offset > 0 else 1 - offset
    if x[split] not in (low, high):
        yield x[split]
        yield from _splits(x, first, split, low, x[split])
        yield from _splits(x, split + 1, last, x[split], high)


def _tricube(distances: Array) -> Array:
    neighbours = max(1, int(distances.shape[1] * SPAN + 1e-5))
    radii = np.partition(distances, neighbours - 1, axis=1)[:, [neighbours - 1]]
    return np.where(distances < radii, (1 - (distances / radii) ** 3) ** 3, 0.0)


def _local_lines(offsets: Array, y: Array, weights: Array) -> Array:
    """The value and slope at each vertex. The pseudo-inverse copes with a neighbourhood of one distinct point."""
    roots = np.sqrt(weights)
    designs = np.stack([roots, roots * offsets], axis=2)
    lengths = np.linalg.norm(designs, axis=1, keepdims=True)
    lengths[lengths == 0] = 1
    lines = np.linalg.pinv(designs / lengths, 100 * np.finfo(float).eps) @ (roots * y)[:, :, None]
    return np.asarray((lines[:, :, 0] / lengths[:, 0]).T)


def _bisquare(sizes: Array) -> Array:
    scale = 6 * np.median(sizes)
    if scale == 0:
        return np.ones_like(sizes)
    ratios = sizes / scale
    return np.select([ratios <= 0.001, ratios > 0.999], [1.0, 0.0], (1 - ratios**2) ** 2)
