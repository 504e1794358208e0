"""Other libraries' ways of solving, and of splitting sums of squares, for the causes that need them."""

import numpy as np

from regcheck.core.model import Fit
from regcheck.core.solver import Solution
from regcheck.model.problem import Array, NotApplicableError, Problem


def without_intercept(problem: Problem) -> Problem:
    """The column stays, as zeros, so that the coefficients keep their places."""
    mask = np.arange(problem.x.shape[1]) > 0
    return problem._replace(x=problem.x * mask, intercept=False)


def with_intercept(problem: Problem) -> Problem:
    new_x = None if problem.new_x is None else np.insert(problem.new_x, 0, 1, axis=1)
    return problem._replace(
        x=np.insert(problem.x, 0, 1, axis=1), new_x=new_x, intercept=True, assign=[0, *problem.assign]
    )


def in_single_precision(problem: Problem) -> Problem:
    def stored(values: Array) -> Array:
        return values.astype(np.float32).astype(float)

    weights, new_x = (None if part is None else stored(part) for part in (problem.weights, problem.new_x))
    return problem._replace(x=stored(problem.x), y=stored(problem.y), weights=weights, new_x=new_x)


def is_ill_conditioned(fit: Fit) -> bool:
    return bool(np.linalg.norm(fit.system[0]) * np.sqrt(np.nansum(fit.solution.inverse**2)) > 1e4)


def by_svd(fit: Fit, rank: int, centred: bool) -> Solution:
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


def _truncated(x: Array, rank: int) -> tuple[Array, Array]:
    left, singular, right = np.linalg.svd(x, full_matrices=False)
    if rank < 1 or singular[rank:].max(initial=0) > 1e-4 * singular[0]:  # no library cuts this deep
        raise NotApplicableError
    return left[:, :rank], right[:rank].T / singular[:rank]


def breusch_pagan_by_subtraction(fit: Fit) -> float:
    """Differs from the core's only where a truncated basis no longer holds the constant."""
    squares, basis = fit.unweighted_residuals**2, fit.solution.basis
    return float(len(squares) - np.sum((squares - basis @ (squares @ basis)) ** 2) / fit.variance_of_squares)


def marginal_effects(fit: Fit, respect_hierarchy: bool) -> Array:
    """Each term after all the others (type III), or after those that do not contain it (type II)."""
    assign = np.array(fit.problem.assign)
    parts = [set(), *(set(term.split(":")) for term in fit.problem.terms)]
    # The triangular factor has the same sums of squares as the data, in far fewer rows.
    triangle = np.asarray(np.linalg.qr(np.column_stack(fit.system), mode="r"))
    small = Fit(fit.problem._replace(x=triangle[:, :-1], y=triangle[:, -1], weights=None))
    effects = np.full(len(assign), np.nan)
    for term in range(1, len(parts)):
        own = np.flatnonzero(assign == term)
        before = [
            column
            for column, other in enumerate(assign)
            if other != term and not (respect_hierarchy and parts[term] < parts[other])
        ]
        effects[own] = small.effects_in_order([*before, *own])[own]
    return effects


def factors_first(problem: Problem) -> list[int]:
    """patsy's order: terms grouped by their numeric variables, those with none first, then by degree."""
    parts = [[], *(term.split(":") for term in problem.terms)]
    numeric = [frozenset(term) - set(problem.factors) for term in parts]
    return sorted(
        range(len(problem.assign)),
        key=lambda column: (numeric.index(numeric[problem.assign[column]]), len(parts[problem.assign[column]])),
    )


def effects_without_dropping(fit: Fit) -> Array:
    """QR of every column: an aliased one takes a direction that rounding picks."""
    x, y = fit.system
    effects = np.full(x.shape[1], np.nan)
    effects[fit.column_order[: len(y)]] = np.linalg.qr(x[:, fit.column_order])[0].T @ y
    return effects


def filliben_positions(n: int) -> Array:
    positions = (np.arange(1.0, n + 1) - 0.3175) / (n + 0.365)
    positions[-1] = 0.5 ** (1 / n)
    positions[0] = 1 - positions[-1]
    return positions
