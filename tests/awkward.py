"""Seeded data on which rounding is at its worst: ties, perfect fits, wild weights, and values far from 0."""

import numpy as np
import pytest
import solvers
from support import core_values

import regcheck


def awkward(seed):
    """The formula, the data by column, and the name of the weights or None."""
    random = np.random.default_rng([11, seed])
    n = int(random.choice([4, 7, 12, 20, 45, 120, 500, 2000, 5000], p=np.array([2, 3, 4, 5, 4, 3, 2, 1, 1]) / 25))
    shapes = [
        random.normal(size=n),
        random.integers(0, 4, n) + (np.arange(n) == 0) * 4.0,
        np.arange(n, dtype=float),
        np.round(random.exponential(size=n), 2) + (np.arange(n) == 1),
    ]
    a, b = (shapes[kind] for kind in random.choice(4, 2, replace=False))
    group = np.resize([0, 1], n) if random.random() < 0.5 else (np.arange(n) >= n // 2).astype(int)
    right = str(random.choice(["a", "a", "0 + a", "g", "a + b", "a + g", "a * g"]))
    signal = 1.1 * ("0" not in right) + 0.7 * a * ("a" in right) + 10 * group * ("g" in right)
    y = [
        signal + random.normal(size=n),
        signal + random.normal(size=n),
        np.round(signal + random.normal(size=n)),
        signal + 1e-7 * random.normal(size=n),
        signal,
        np.full(n, random.choice([0.1, 9.99, 1 / 3, 7])),
    ][random.integers(6)]
    y = (y + random.choice([0, 0, 0, 1e3, 1e6, 1e9])) * random.choice([1, 1, 1, 1, 1e-9, 1e120, 1e-120])
    a = (a + random.choice([0, 0, 0, 2000, 1e5])) * random.choice([1, 1, 1e-6, 1e8])
    data = {"a": a, "b": b, "g": np.array(["u", "v"])[group], "y": y}
    if random.random() < 0.3:
        one_heavy = np.where(np.arange(n) == random.integers(n), 1e10, 1)
        data["w"] = [10 ** random.uniform(-6, 6, n), one_heavy, random.integers(1, 4, n) / 10][random.integers(3)]
    used = {name: column.tolist() for name, column in data.items() if name in right + "yw"}
    return f"y ~ {right}", used, "w" if "w" in used else None


def assert_no_alarm(case):
    for solver in solvers.STABLE:
        regcheck.assert_matches(case, solvers.solve_case(case, solver))
    for step in (1, -1):
        regcheck.assert_matches(case, {"fitted": solvers.fitted_by_projection(case, step)})
    if case.n_rows <= 500:  # beyond which it is slow
        regcheck.assert_matches(case, solvers.solve_exactly(case))
    regcheck.assert_matches(case, core_values(case), require="*")


def assert_one_in_a_million_fails(case):
    """In each value that is well determined: every stable solver has 10 digits of it. Returns how many those are."""
    answers = [solvers.solve_case(case, solver) for solver in solvers.STABLE]
    answers += [answers[0] | {"fitted": solvers.fitted_by_projection(case, step)} for step in (1, -1)]
    spoilt = {}
    for name in ("coefficients", "std_errors", "sigma", "ss_residual", "fitted", "leverage"):
        values = np.array([np.ravel(answer[name]) for answer in answers])
        largest = np.abs(values[0]).argmax()
        if np.ptp(values[:, largest]) < 1e-10 * abs(values[0, largest]) and not (name != "fitted" and is_rough(case)):
            spoilt[name] = values[0] * np.where(np.arange(values.shape[1]) == largest, 1 + 1e-6, 1)
    if spoilt:
        with pytest.raises(AssertionError, match=f" {len(spoilt)} differ"):
            regcheck.assert_matches(case, spoilt)
    return len(spoilt)


def is_rough(case):
    """The residuals are among the last digits of the data, where solvers may agree and yet all be off."""
    x, y, w = solvers.used_part(case)
    beta = solvers.householder(x * np.sqrt(w)[:, None], y * np.sqrt(w))[0]
    sizes = np.sqrt(w) * (np.abs(y) + np.abs(x) @ np.abs(beta))
    return np.abs(np.sqrt(w) * (y - x @ beta)).mean() < 1e-5 * sizes.max()
