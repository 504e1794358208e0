"""`compare` on a large CSV sheet, beside a pandas script that reads, merges and asserts."""

import csv
import sys
from pathlib import Path

import numpy as np
from timing import duration, time_processes

import regcheck
from regcheck.store.write import write_case

REGCHECK = [sys.executable, "-m", "regcheck"]
ROWS = 60_000
PER_ROW = ["fitted", "residuals", "leverage", "rstandard", "rstudent", "cooks_distance"]
WITH_PANDAS = """
import sys
import numpy as np, pandas as pd
yours, r = (pd.read_csv(path) for path in sys.argv[1:])
both = yours.merge(r, on=["case", "quantity", "label"], validate="one_to_one")
assert len(both) == len(yours)
np.testing.assert_allclose(both["value_x"], both["value_y"], rtol=1.5e-8, atol=1e-10)
"""


def save_sheet(path, values, **style):
    with path.open("w", newline="") as file:
        rows = (["sheet", name, str(row), value] for name in values for row, value in enumerate(values[name], 1))
        csv.writer(file, **style).writerows([["case", "quantity", "label", "value"], *rows])
    return path


def prepare(folder: Path):
    """The commands to time, for a plain sheet and for one with its text in quotes, as R writes it."""
    random = np.random.default_rng(0)
    x = random.normal(size=(ROWS, 2))
    y = 1 + x @ [2, -1] + random.normal(size=ROWS)
    case = folder / "sheet"
    write_case(regcheck.make_case(x, y), case)
    fit, references = regcheck.fit(x, y), regcheck.case("sheet", fixtures=case).references
    theirs = save_sheet(folder / "sheet-r.csv", {name: references[name].values for name in PER_ROW})
    ours = {name: getattr(fit, name).tolist() for name in PER_ROW}
    for style, quoting in (("plain", csv.QUOTE_MINIMAL), ("quoted", csv.QUOTE_NONNUMERIC)):
        sheet = save_sheet(folder / f"sheet-{style}.csv", ours, quoting=quoting)
        yield (
            style,
            [*REGCHECK, "compare", sheet, "--fixtures", case],
            [sys.executable, "-c", WITH_PANDAS, sheet, theirs],
        )


def main(folder: Path):
    print("\n| `compare` on a CSV, whole process | regcheck | pandas | Ratio |\n| --- | --- | --- | --- |")
    for style, *commands in prepare(folder):
        (ours, megabytes), (peer, _) = time_processes(commands, 7)
        work = f"{ROWS * len(PER_ROW):,} values, {style}"
        print(f"| {work} | {duration(ours)}, {megabytes:.0f} MB | {duration(peer)} | {ours / peer:.2f} |", flush=True)
