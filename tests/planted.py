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
    return [q.data[name].count(level) for name, levels in q.levels.items() if name in q.data for level in levels]


# Written along with the generator.
FIRST = {
    "past-2048-rows": (lambda q: q.n > 2048, off("coefficients")),
    "past-32-columns": (lambda q: q.p > 32, off("std_errors")),
    "weighted-past-256-rows": (lambda q: q.weights and q.n > 256, off("sigma")),
    "one-weighted-row": (lambda q: q.n == 1 and q.weights, crash),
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


def has_empty_cell(q):
    pairs = [
        term.split(":")
        for term in q.terms
        if term.count(":") == 1 and set(term.split(":")) <= q.levels.keys() & q.data.keys()
    ]
    return any(len(set(zip(q.data[a], q.data[b], strict=True))) < len(q.levels[a]) * len(q.levels[b]) for a, b in pairs)


def has_repeated_last_row(q):
    return q.n > 2 and (q.x[-1] == q.x[-2]).all() and q.y[-1] == q.y[-2] and q.p > 1


def is_beyond(q):
    return q.new is not None and (np.abs(q.new) > 100 * np.abs(q.x).max(axis=0) + 1).any()


# Written once the generator was finished.
SECOND = {
    "past-4096-rows": (lambda q: q.n > 4096, off("sigma")),
    "multiple-of-64-rows": (lambda q: len(q.y) % 64 == 0, off("ss_residual")),
    "wide-and-weighted": (lambda q: q.p > 16 and q.weights, off("coefficients")),
    "one-df-and-weighted": (lambda q: q.n == q.p + 1 and q.weights and q.p > 2, off("p_values", 0.99)),
    "first-weight-zero": (lambda q: q.weights and q.weights[0] == 0, off("fitted")),
    "zero-weight-and-missing": (lambda q: (q.w == 0).any() and not q.complete.all() and not q.intercept, refusal),
    "weights-sum-to-one": (lambda q: q.weights and q.n > 1 and abs(q.w.sum() - 1) < 1e-9, off("std_errors")),
    "first-y-missing-with-factor": (lambda q: q.data.get("y", [0])[0] is None and q.levels, off("residuals")),
    "repeated-last-row": (has_repeated_last_row, off("leverage")),
    "negative-y-without-intercept": (lambda q: (q.y < 0).all() and not q.intercept, off("r_squared", 0.99)),
    "zero-response": (lambda q: not q.y.any(), lost("coefficients")),
    "empty-cell": (has_empty_cell, off("std_errors")),
    "lone-level-and-weights": (lambda q: q.weights and 1 in level_sizes(q), off("coefficients")),
    "one-far-new-row": (lambda q: is_beyond(q) and len(q.new) == 1, off("predicted")),
    "level-0.5-without-intercept": (lambda q: q.level == 0.5 and not q.intercept, off("conf_lower")),
    "tiny-x-and-huge-y": (
        lambda q: any(0 < np.abs(x).max() < 1e-6 for x in columns(q)) and np.abs(q.y).max() > 1e6,
        off("coefficients"),
    ),
    "two-clusters-past-30-rows": (lambda q: q.cluster and len(set(q.cluster)) == 2 and q.n > 30, off("std_errors")),
}

FAULTS = (
    FIRST
    | SECOND
    | {
        "always-sigma": (lambda q: True, off("sigma", 1.01)),
        "hang-on-missing-weight": (FIRST["missing-weight"][0], hang),
    }
)
