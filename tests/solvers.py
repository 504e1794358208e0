"""Regressions that share no code with the core. Each solver maps (x, y) to (coefficients, inverse factor)."""

import math

import mpmath
import numpy as np
import scipy.linalg
from scipy import stats


def householder(x, y):
    q, r = np.linalg.qr(x)
    return scipy.linalg.solve_triangular(r, q.T @ y), scipy.linalg.solve_triangular(r, np.eye(len(r)))


def plain_householder(x, y):
    """As a first program in C would: every sum from left to right."""
    work = np.column_stack([x, y])
    for column in range(x.shape[1]):
        v = work[column:, column].copy()
        v[0] += np.copysign(np.sqrt(np.cumsum(v * v)[-1]), v[0])
        v /= v[0]
        work[column:] -= np.outer(v, 2 * np.cumsum(v[:, None] * work[column:], axis=0)[-1] / np.cumsum(v * v)[-1])
    return _from_triangle(work[: x.shape[1]])


def givens(x, y):
    """One row at a time, as an updating regression does."""
    width = x.shape[1]
    triangle = [[0.0] * (width + 1) for _ in range(width)]
    for row in np.column_stack([x, y]).tolist():
        for column, top in enumerate(triangle):
            if length := math.hypot(top[column], row[column]):
                c, s = top[column] / length, row[column] / length
                for k in range(column, width + 1):
                    top[k], row[k] = c * top[k] + s * row[k], c * row[k] - s * top[k]
    return _from_triangle(np.array(triangle))


def _from_triangle(rows):
    r = np.triu(rows[:, :-1])
    return scipy.linalg.solve_triangular(r, rows[:, -1]), scipy.linalg.solve_triangular(r, np.eye(len(r)))


def scaled_svd(x, y):
    lengths = np.linalg.norm(x, axis=0)
    u, s, vt = np.linalg.svd(x / lengths, full_matrices=False)
    factor = vt.T / s / lengths[:, None]
    return factor @ (u.T @ y), factor


def normal_equations(x, y):
    lengths = np.linalg.norm(x, axis=0)
    values, vectors = np.linalg.eigh((x / lengths).T @ (x / lengths))
    factor = vectors / np.sqrt(np.abs(values).clip(1e-17)) / lengths[:, None]
    return scipy.linalg.lu_solve(scipy.linalg.lu_factor(x.T @ x), x.T @ y), factor


def rows_reversed(x, y):
    return householder(x[::-1], y[::-1])


def columns_scaled(x, y):
    scales = 3.0 ** np.arange(1, x.shape[1] + 1)
    beta, factor = householder(x * scales, y)
    return beta * scales, factor * scales[:, None]


STABLE = [householder, rows_reversed, plain_householder, givens, scaled_svd]


def used_part(case):
    """Complete rows and the columns that R keeps: these solvers have no rule of their own for either."""
    w = np.ones(case.n_rows) if case.weights is None else case.weights
    complete = ~np.isnan(np.column_stack([case.x, case.y, w])).any(axis=1)
    kept = ~np.isnan(case.references["coefficients"].values)
    return case.x[complete][:, kept], case.y[complete], w[complete]


def solve_case(case, solver):
    x, y, w = used_part(case)
    beta, factor = solver(x * np.sqrt(w)[:, None], y * np.sqrt(w))
    leverage = w * ((x @ factor) ** 2).sum(axis=1)
    return _statistics(case, y, w, beta, factor @ factor.T, y - x @ beta, leverage)


def fitted_by_projection(case, step):
    """As R does it, with the rows in either order. A light row among the first keeps few digits. No weight may be 0."""
    x, y, w = (part[::step] for part in used_part(case))
    q = np.linalg.qr(x * np.sqrt(w)[:, None])[0]
    return (q @ (q.T @ (y * np.sqrt(w))) / np.sqrt(w))[::step]


def solve_exactly(case):
    x, y, w = used_part(case)
    with mpmath.workdps(300):
        big_x, big_y, big_w = (np.vectorize(mpmath.mpf)(part) for part in (x, y, w))
        unscaled = np.array((mpmath.matrix((big_x.T * big_w @ big_x).tolist()) ** -1).tolist())
        beta = unscaled @ (big_x.T @ (big_w * big_y))
        exact = beta, unscaled, big_y - big_x @ beta, big_w * (big_x @ unscaled * big_x).sum(axis=1)
        return _statistics(case, y, w, *(part.astype(float) for part in exact))


@np.errstate(all="ignore")
def _statistics(case, y, w, beta, unscaled, residuals, leverage):
    n, p = np.count_nonzero(w), len(beta)
    rss = w @ residuals**2
    variance = rss / (n - p) if n > p else np.nan
    errors = np.sqrt(variance * unscaled.diagonal())
    margin = stats.t.ppf((1 + case.level) / 2, n - p) * errors
    centre = np.average(y, weights=w) if case.intercept else 0
    standard = np.sqrt(w) * residuals / np.sqrt(variance * (1 - leverage))
    return {
        "coefficients": beta,
        "std_errors": errors,
        "t_values": beta / errors,
        "p_values": 2 * stats.t.sf(np.abs(beta / errors), n - p),
        "conf_lower": beta - margin,
        "conf_upper": beta + margin,
        "vcov": variance * unscaled,
        "sigma": np.sqrt(variance),
        "ss_residual": rss,
        "r_squared": 1 - rss / (w @ (y - centre) ** 2),
        "log_likelihood": (np.log(w[w > 0]).sum() - n * (np.log(2 * np.pi * rss / n) + 1)) / 2,
        "fitted": y - residuals,
        "residuals": residuals,
        "leverage": leverage,
        "rstandard": standard,
        "cooks_distance": standard**2 * leverage / (1 - leverage) / p,
    }
