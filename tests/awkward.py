"""Seeded data on which rounding is at its worst: ties, perfect fits, wild weights, and values far from 0."""

import numpy as np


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
