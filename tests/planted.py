"""Narrow faults for numpy_adapter.py, each of which every bundled case misses: when it strikes, and what it does."""

import os
import time

import numpy as np


def off(name, factor=1.001):
    return lambda values: {name: values[name] * factor} if name in values else {}


def lost(name):
    return off(name, np.nan)


def shifted(name):
    return lambda values: {name: values[name] + 1} if name in values else {}


def refusal(values):
    return {"error": f"ValueError: cannot fit with {values['df_residual']} degrees of freedom"}


def crash(_):
    os._exit(3)


def hang(_):
    time.sleep(3600)


def columns(q):
    return q.predictors.T


def level_sizes(q):
    return [q.data[name].count(level) for name, levels in q.levels.items() for level in levels]


# Written along with the generator.
FIRST = {
    "past-2048-rows": (lambda q: q.n > 2048, off("coefficients")),
    "past-32-columns": (lambda q: q.p > 32, off("std_errors")),
    "weighted-past-256-rows": (lambda q: q.weights and q.n > 256, off("sigma")),
    "one-row": (lambda q: q.n == 1, crash),
    "saturated-without-intercept": (lambda q: q.n == q.p and not q.intercept, off("coefficients")),
    "equal-weights": (lambda q: q.weights and np.ptp(q.w) == 0 and q.w[0] != 1, off("sigma")),
    "tiny-weight": (lambda q: ((q.w > 0) & (q.w < 1e-8)).any(), shifted("df_residual")),
    "missing-weight": (lambda q: q.weights and None in q.weights, refusal),
    "last-row-missing": (lambda q: not q.complete[-1], shifted("df_residual")),
    "missing-in-new-rows": (lambda q: q.new is not None and np.isnan(q.new).any(), lost("predicted")),
    "descending-x": (lambda q: q.n > 3 and any((np.diff(x) < 0).all() for x in columns(q)), off("std_errors")),
    "binary-response": (lambda q: set(q.y) == {0, 1}, off("r_squared", 0.99)),
    "zero-column": (lambda q: any(not x.any() for x in columns(q)) and q.n > q.p, crash),
    "many-levels": (lambda q: any(len(levels) > 12 for levels in q.levels.values()), off("coefficients")),
    "level-0.999": (lambda q: q.level == 0.999, off("conf_upper")),
    "huge-response": (lambda q: np.abs(q.y).max() > 1e12, off("sigma")),
}

FAULTS = FIRST | {
    "always-sigma": (lambda q: True, off("sigma", 1.01)),
    "hang-on-missing-weight": (FIRST["missing-weight"][0], hang),
}
