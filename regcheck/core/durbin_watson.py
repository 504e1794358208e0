"""The null distribution of the Durbin-Watson statistic d, for residuals orthogonal to the columns of `basis`.

Both functions return the two tails, P(D <= d) and P(D >= d).
"""

import numpy as np
from scipy import special

from regcheck.model.problem import Array


def approximate_tails(d: float, basis: Array) -> tuple[float, float]:
    """The normal distribution with D's mean and variance, in O(n p^2)."""
    n, rank = basis.shape
    df = np.float64(n - rank)
    steps = np.diff(basis, axis=0)
    gram = steps.T @ steps
    # The squared length of the second differences, with one first difference at each end, multiplied out.
    bends = 2 * gram.trace() - 2 * np.einsum("ij,ij->", steps[1:], steps[:-1])
    trace = 2 * (n - 1) - gram.trace()
    trace_of_square = 6 * n - 8 - 2 * bends + np.sum(gram**2)
    variance = 2 * (trace_of_square - trace**2 / df) / (df * (df + 2))
    z = (d - trace / df) / np.sqrt(variance)
    return special.ndtr(z), special.ndtr(-z)


def exact_tails(d: float, basis: Array) -> tuple[float, float]:
    """D is a weighted mean of n - p eigenvalues with chi-squared weights. Finding them costs O(n^3)."""
    n, rank = basis.shape
    if n - rank < 2 or not np.isfinite(d):
        return np.nan, np.nan
    steps = np.diff(basis, axis=0)
    second_difference = 2 * np.eye(n - 1) - np.eye(n - 1, k=1) - np.eye(n - 1, k=-1)
    excess = np.linalg.eigvalsh(second_difference - steps @ steps.T)[rank - 1 :] - d
    if excess.sum() > 0:
        below = _probability_negative(excess)
        return below, 1 - below
    above = _probability_negative(-excess)
    return 1 - above, above


def _probability_negative(weights: Array) -> float:
    """P(sum(weights * chi-squared) < 0), with relative accuracy however small it is.

    The moment generating function is inverted along the vertical line through its saddle point.
    """
    if weights.min() >= 0:
        return 0.0
    candidates = special.expit(np.linspace(-12, 12, 49)) / (2 * weights.min())
    heights = -np.log1p(-2 * np.outer(candidates, weights)).sum(axis=1) / 2 - np.log(-candidates)
    saddle = candidates[heights.argmin()]
    rates = 2 * weights / (1 - 2 * saddle * weights)
    width = 1 / np.sqrt(rates @ rates / 2 + saddle**-2)
    # Under t = width * sinh(u) the integrand dies away exponentially, which suits the trapezoid rule.
    step = 0.08
    u = np.arange(step / 2, 5 + 80 / len(weights), step)
    t = width * np.sinh(u)
    slopes = np.outer(t, rates)
    log_ratio = -np.log1p(slopes**2).sum(axis=1) / 4 + 0.5j * np.arctan(slopes).sum(axis=1)
    integrand = (np.exp(log_ratio) / (1 + 1j * t / saddle)).real * width * np.cosh(u)
    return float(np.exp(heights.min()) * integrand.sum() * step / np.pi)
