"""`fuzz` beside Hypothesis. Run as a script, it gives the scores of docs/fuzzing.md, in about ten minutes."""

import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import duration, time_processes

HERE = Path(__file__).parent
FUZZ = [sys.executable, "-m", "regcheck", "fuzz"]
NUMPY = ["--", sys.executable, HERE.parent / "numpy_adapter.py"]


def main(folder: Path):
    commands = [[*FUZZ, "--out", folder / "found", *NUMPY, "qr", "fit"], [sys.executable, HERE / "by_hypothesis.py"]]
    (ours, megabytes), (theirs, _) = time_processes(commands, 7)
    print("\n| `fuzz`, whole process | regcheck | Hypothesis + statsmodels | Ratio |\n| --- | --- | --- | --- |")
    cells = [f"{duration(ours)}, {megabytes:.0f} MB", duration(theirs), f"{ours / theirs:.2f}"]
    print(f"| 1,000 problems, a numpy adapter | {' | '.join(cells)} |", flush=True)


def summary(folder, *words):
    ran = subprocess.run([*FUZZ, "--json", "--out", folder, *words], stdout=subprocess.PIPE)
    return json.loads(ran.stdout)["fuzz"]


def planted_faults(folder):
    planted = runpy.run_path(str(HERE.parent / "planted.py"))
    print(
        "\n| Planted | Faults | Found | Reported as one fault | In 6 rows or fewer |\n| --- | --- | --- | --- | --- |"
    )
    for half in ("FIRST", "SECOND"):
        runs = [summary(folder, *NUMPY, "qr", "inference", name)["faults"] for name in planted[half]]
        found = [faults for faults in runs if faults]
        counts = [len(runs), len(found), sum(len(f) == 1 for f in found), sum(f[0]["rows"] <= 6 for f in found)]
        print(f"| {half.lower()} | {' | '.join(map(str, counts))} |", flush=True)


def false_alarms(folder):
    print("\n| Correct implementation | Judged | Faults |\n| --- | --- | --- |")
    adapters = {name: [*NUMPY, name, "inference"] for name in ("qr", "svd")} | {"core": ["--with", "core"]}
    for name, adapter in adapters.items():
        run = summary(folder, "--problems", "20000", *adapter)
        print(f"| {name} | {run['judged']:,} | {len(run['faults'])} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        planted_faults(scratch)
        false_alarms(scratch)
