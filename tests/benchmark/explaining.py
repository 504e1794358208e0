"""How long a whole suite takes to compare and explain, once the imports are done."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from timing import duration, time_calls

import regcheck


def main(folder: Path):
    print("\n| In a running process | Time |\n| --- | --- |")
    saved = folder / "statsmodels.json"
    subprocess.run([sys.executable, "-m", "regcheck", "run", "--with", "statsmodels", "-o", saved], capture_output=True)
    random = np.random.default_rng(0)
    all_wrong = {
        case.id: {
            name: np.array(part.values) * (1 + 10 ** random.uniform(-7, 0) * random.normal(size=len(part.values)))
            for name, part in case.references.items()
        }
        for case in regcheck.cases()
    }
    for name, results in [("statsmodels' results", saved), ("a random error in every value", all_wrong)]:
        differing = regcheck.compare(results)["totals"]["mismatch"]
        [seconds] = time_calls([lambda results=results: regcheck.compare(results)], 3)
        print(f"| comparing and explaining {name}: {differing:,} differences | {duration(seconds)} |")
