"""`record`, on long and on wide data. With OLD_RELEASE naming a checkout of 0.1.0, that is timed beside it."""

import os
import sys
from pathlib import Path

import numpy as np
from timing import duration, time_processes

_IN_R = "fit <- lm(y ~ ., read.csv(commandArgs(TRUE))); s <- summary(fit); i <- influence(fit)"


def _data(folder: Path, rows: int, columns: int) -> Path:
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, columns))
    table = np.column_stack([x, x.sum(axis=1) + random.normal(size=rows)])
    path = folder / f"{rows}-by-{columns}.csv"
    header = ",".join([*(f"x{number}" for number in range(columns)), "y"])
    np.savetxt(path, table, "%.8g", ",", header=header, comments="")
    return path


def _record(data: Path, *before: str) -> list[object]:
    out = data.with_name(f"{data.stem}-{len(before)}")
    return [*before, sys.executable, "-P", "-m", "regcheck", "record", data, "y ~ .", "--out", out, "--force"]


def main(folder: Path) -> None:
    print("\n| `record` | regcheck | Beside | Ratio |\n| --- | --- | --- | --- |")
    long = _data(folder, 60_000, 3)
    (ours, _), (in_r, _) = time_processes([_record(long), ["Rscript", "-e", _IN_R, long]], 3)
    peer = f"`lm`, `summary` and `influence` in Rscript: {duration(in_r)}"
    print(f"| `record`, 60,000 rows by 3 columns | {duration(ours)} | {peer} | {ours / in_r:.1f} |")

    wide, widest = _data(folder, 1000, 200), _data(folder, 1000, 900)
    old = [_record(wide, "env", f"PYTHONPATH={os.environ['OLD_RELEASE']}")] if "OLD_RELEASE" in os.environ else []
    (ours, _), *others = time_processes([_record(wide), *old], 1)
    peer = f"release 0.1.0: {duration(others[0][0])} | {ours / others[0][0]:.2f}" if others else " | "
    print(f"| `record`, 1,000 rows by 200 columns | {duration(ours)} | {peer} |")

    [(longer, _)] = time_processes([_record(widest)], 1)
    squared = ours * (900 / 200) ** 2
    peer = f"200 columns' time, times (900 / 200)²: {duration(squared)}"
    print(f"| `record`, 1,000 rows by 900 columns | {duration(longer)} | {peer} | {longer / squared:.2f} |")
