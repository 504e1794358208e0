"""Other problems that a user may have stated in place of R's."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from regcheck.core.model import Fit
from regcheck.explain.methods.solvers import finite
from regcheck.explain.trial import Trial
from regcheck.model.model import variables_in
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


def unweighted(fit: Fit) -> Fit:
    """On the same rows, although some may be incomplete only for want of a weight."""
    return fit.vary(weights=None, y=np.where(fit.complete, fit.problem.y, np.nan))


def exchanged(problem: Problem) -> Problem:
    x = problem.x.copy()
    x[:, -1] = problem.y
    return problem._replace(x=x, y=problem.x[:, -1])


def reparameterised(problem: Problem, x: Array) -> Problem:
    """With other columns, of the same span or a part of it. New rows are carried over to them."""
    rows = problem.complete_rows()
    if problem.new_x is None:
        return problem._replace(x=x)
    return problem._replace(
        x=x, new_x=problem.new_x @ np.linalg.lstsq(finite(problem.x[rows]), finite(x[rows]), rcond=None)[0]
    )


def standardised(problem: Problem, ddof: int | None, response: bool = False) -> Problem:
    """The predictors less their means and, unless `ddof` is None, over their standard deviations."""
    if not problem.intercept:
        raise NotApplicableError
    rows = problem.complete_rows()

    def scores(values: Array, like: Array) -> Array:
        return np.asarray((values - like[rows].mean(axis=0)) / (1 if ddof is None else like[rows].std(0, ddof=ddof)))

    def columns(x: Array) -> Array:
        return np.column_stack([x[:, 0], scores(x[:, 1:], problem.x[:, 1:])])

    new_x = None if problem.new_x is None else columns(problem.new_x)
    y = scores(problem.y, problem.y) if response else problem.y
    return problem._replace(x=columns(problem.x), y=y, new_x=new_x)


def orthogonal(problem: Problem) -> Problem:
    """Columns that are the successive powers of one variable, as the orthonormal polynomials of R's poly."""
    x, rows = problem.x.copy(), problem.complete_rows()
    for first in range(int(problem.intercept), x.shape[1] - 1):
        last = first
        while last + 1 < x.shape[1] and np.allclose(x[rows, last + 1], x[rows, last] * x[rows, first], 1e-9, 0):
            last += 1
        if last > first and len(np.unique(x[rows, first])) > 2:
            q, r = np.linalg.qr(np.vander(x[rows, first] - x[rows, first].mean(), last - first + 2, increasing=True))
            x[rows, first : last + 1] = (q * np.sign(r.diagonal()))[:, 1:]
            return reparameterised(problem, x)
    raise NotApplicableError


def raw_powers(fit: Trial, problem: Problem) -> Problem:
    """Each poly(x, k) as x, x^2 and so on."""
    x, data = problem.x.copy(), fit.case.data_columns
    for term, name in enumerate(problem.terms, 1):
        variable = name.removeprefix("poly(").partition(",")[0]
        if name.startswith("poly(") and len(variables_in(name)) == 1 and variable in data:
            own = np.equal(problem.assign, term)
            x[:, own] = np.array(data[variable], float)[:, None] ** np.arange(1, own.sum() + 1)
    return reparameterised(problem, x)


Coding = Callable[[int], Array]
"""Gives the contrast matrix for so many levels: a row for each."""


def baseline(level: int) -> Coding:
    return lambda count: np.delete(np.eye(count), min(level, count - 1), axis=1)


def sum_to_zero(count: int) -> Array:
    return np.vstack([np.eye(count - 1), -np.ones(count - 1)])


def helmert(count: int) -> Array:
    return np.diag(np.arange(1.0, count), -1)[:, :-1] - np.triu(np.ones((count, count - 1)))


def polynomial(count: int) -> Array:
    q, r = np.linalg.qr(np.vander(np.arange(count) - (count - 1) / 2, increasing=True))
    return np.asarray(q * np.sign(r.diagonal()))[:, 1:]


def recoded(fit: Trial, problem: Problem, coding: Coding | None, only: int | None = None) -> Problem:
    """With other contrasts for every factor, or for one. With no coding, a factor is the number that its level spells.

    Each variable of an interaction must also be a term of its own, since the columns are rebuilt from those.
    """
    factors = problem.factors if only is None else problem.factors[only : only + 1]
    blocks = {name: problem.x[:, np.equal(problem.assign, term)] for term, name in enumerate(problem.terms, 1)}
    parts = [variables_in(term) for term in problem.terms]
    if not (factors and problem.intercept and all(name in blocks for part in parts for name in part)):
        raise NotApplicableError
    for name in factors:
        count = blocks[name].shape[1] + 1
        contrasts = _numbers(fit, name, count) if coding is None else coding(count)
        blocks[name] = _indicators(blocks[name]) @ contrasts
    terms = [problem.x[:, :1], *(reduce(_interaction, [blocks[name] for name in part]) for part in parts)]
    assign = [term for term, block in enumerate(terms) for _ in block.T]
    return reparameterised(problem, np.hstack(terms))._replace(assign=assign)


def _numbers(fit: Trial, factor: str, count: int) -> Array:
    try:
        return np.array(fit.case.levels[factor], float).reshape(count, 1)
    except (KeyError, ValueError):
        return np.arange(1.0, count + 1)[:, None]


def _indicators(block: Array) -> Array:
    """Each row's level, read back from the contrasts that R used."""
    is_missing = np.isnan(block).any(axis=1, keepdims=True)
    for coding in (baseline(0), sum_to_zero, helmert, polynomial):
        matches = np.asarray(np.isclose(block[:, None], coding(block.shape[1] + 1)).all(axis=2))
        if (matches.any(axis=1, keepdims=True) | is_missing).all():
            return np.where(is_missing, np.nan, matches)
    raise NotApplicableError


def _interaction(first: Array, second: Array) -> Array:
    return (second[:, :, None] * first[:, None, :]).reshape(len(first), -1)
