"""Other libraries' ways of solving."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import qr

from regcheck.core.solver import Solution, solve
from regcheck.explain.trial import Trial
from regcheck.model.problem import Array, NotApplicableError


def finite(matrix: Array) -> Array:
    """LAPACK's SVD prints a complaint on standard output if it is given anything else."""
    if not np.isfinite(matrix).all():
        raise NotApplicableError
    return matrix


def is_ill_conditioned(fit: Trial) -> bool:
    return bool(np.linalg.norm(fit.system[0]) * np.sqrt(np.nansum(fit.solution.inverse**2)) > 1e4)


def by_svd(fit: Trial, rank: int, centred: bool) -> Solution:
    """The shortest solution within the largest singular directions. Centring leaves the intercept out of both."""
    x, y = fit.system
    if not centred:
        basis, inverse = _truncated(x, rank)
    elif fit.problem.intercept:
        ones, length = x[:, 0], np.linalg.norm(x[:, 0])
        means = ones @ x[:, 1:] / length**2
        basis, slopes = _truncated(x[:, 1:] - np.outer(ones, means), rank - 1)
        basis = np.column_stack([ones / length, basis])
        inverse = np.block([[np.array([[1 / length]]), -means[None] @ slopes], [np.zeros((len(slopes), 1)), slopes]])
    else:
        raise NotApplicableError
    return Solution(basis, inverse, y @ basis, inverse @ (y @ basis))


def singular_values(fit: Trial, centred: bool) -> Array:
    x = fit.system[0]
    if centred and fit.problem.intercept:
        x = x[:, 1:] - np.outer(x[:, 0], x[:, 0] @ x[:, 1:] / (x[:, 0] @ x[:, 0]))
    return np.asarray(np.linalg.svd(finite(x), compute_uv=False))


def above_cutoff(fit: Trial, usual_rank: int, share: float, centred: bool) -> Solution:
    """Within the directions whose singular values pass this share of the largest."""
    values = singular_values(fit, centred)
    rank = int(np.sum(values > share * values.max())) + centred
    if rank >= usual_rank:
        raise NotApplicableError
    return by_svd(fit, rank, centred)


def feels_a_penalty(fit: Trial) -> bool:
    """Otherwise a penalty of 1 leaves each direction alone or wipes it out, just as a cut-off would."""
    values = singular_values(fit, centred=True)
    return bool(np.any((values > 1e-3) & (values < 1e4)))


def by_scaled_svd(fit: Trial, rank: int, powers_of_two: bool) -> Solution:
    """The same after scaling each column: to unit length, or by a power of two to an absolute sum of at most 1."""
    x, y = fit.system
    scales = 2 ** np.ceil(np.log2(np.abs(x).sum(axis=0))) if powers_of_two else np.linalg.norm(x, axis=0)
    scales[scales == 0] = 1
    basis, inverse = _truncated(x / scales, rank)
    inverse = inverse / scales[:, None]
    return Solution(basis, inverse, y @ basis, inverse @ (y @ basis))


def _truncated(x: Array, rank: int) -> tuple[Array, Array]:
    left, singular, right = np.linalg.svd(finite(x), full_matrices=False)
    if rank < 1 or singular[rank:].max(initial=0) > 1e-4 * singular[0]:  # no library cuts this deep
        raise NotApplicableError
    return left[:, :rank], right[:rank].T / singular[:rank]


def on_columns(fit: Trial, columns: Sequence[int]) -> Solution:
    """R's solver, given only these columns and in this order."""
    x, y = fit.system
    if not len(columns):
        raise NotApplicableError
    part = solve(x[:, columns], y, fit.problem.tol)
    inverse, coefficients = np.full((x.shape[1], len(part.effects)), np.nan), np.full(x.shape[1], np.nan)
    inverse[columns], coefficients[columns] = part.inverse, part.coefficients
    return Solution(part.basis, inverse, part.effects, coefficients)


def by_pivoting(fit: Trial, rank: int) -> Solution:
    """Keeps the columns that LAPACK's pivoted QR takes first."""
    triangle, order = qr(fit.system[0], mode="r", pivoting=True, check_finite=False)
    if np.abs(triangle.diagonal()[rank:]).max(initial=0) > 1e-4 * abs(triangle[0, 0]):
        raise NotApplicableError
    return on_columns(fit, sorted(order[: max(rank, 0)]))


def dropping_another(fit: Trial, usual: Solution, which: int) -> Solution:
    """Of the columns that the aliased ones depend on, this one goes instead."""
    x, aliased = fit.system[0], np.isnan(usual.coefficients)
    shares = np.abs(usual.inverse @ (usual.basis.T @ x[:, aliased])) * np.linalg.norm(x, axis=0)[:, None]
    involved = np.flatnonzero((shares > 1e-6 * np.linalg.norm(x[:, aliased], axis=0)).any(axis=1))
    if which >= len(involved):
        raise NotApplicableError
    return on_columns(fit, sorted(range(x.shape[1]), key=lambda column: column == involved[which]))


def by_ridge(fit: Trial, penalties: Array) -> Solution:
    """With each coefficient's square penalised by so much."""
    x, y = fit.system
    stacked = solve(np.vstack([x, np.diag(np.sqrt(penalties))]), np.append(y, np.zeros(len(penalties))), 0.0)
    return stacked._replace(basis=stacked.basis[: len(y)])


def slopes_only(fit: Trial) -> Array:
    """1 for each column but the intercept's."""
    return np.not_equal(fit.problem.assign, 0).astype(float)


def through_the_means(fit: Trial, slopes: Array) -> Array:
    """All the coefficients, with the intercept that these slopes imply."""
    if not fit.problem.intercept:
        raise NotApplicableError
    return np.append(np.average(fit.response - fit.x[:, 1:] @ slopes, weights=fit.weights), slopes)


def pairwise(fit: Trial, by_correlation: bool) -> Array:
    """Each mean, variance and covariance from the rows in which its own columns are present."""
    columns = np.column_stack([fit.problem.x[:, 1:], fit.problem.y]).T
    spreads = np.nanstd(columns, axis=1, ddof=1)

    def covariance(i: int, j: int) -> float:
        both = columns[[i, j]][:, ~np.isnan(columns[i] + columns[j])]
        return float(np.corrcoef(both)[0, 1] * spreads[i] * spreads[j] if by_correlation else np.cov(both)[0, 1])

    matrix = np.array([[covariance(i, j) for j in range(len(columns))] for i in range(len(columns) - 1)])
    slopes, means = np.linalg.solve(matrix[:, :-1], matrix[:, -1]), np.nanmean(columns, axis=1)
    return np.append(means[-1] - means[:-1] @ slopes, slopes)
