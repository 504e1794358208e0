"""The HTML report, over the same run without it."""

import subprocess
import sys
from pathlib import Path

from timing import duration, time_processes

REGCHECK = [sys.executable, "-m", "regcheck"]


def main(folder: Path):
    results, page = folder / "core.json", folder / "page.html"
    subprocess.run([*REGCHECK, "run", "-o", results], stdout=subprocess.DEVNULL, check=True)
    print("\n| The whole suite | With the page | Without | Ratio | Size |\n| --- | --- | --- | --- | --- |")
    for name, words, status in (
        ("`compare`, every quantity, passing", ["compare", results], 0),
        ("`run`, the core", ["run"], 0),
        ("`run`, statsmodels", ["run", "--with", "statsmodels"], 1),
    ):
        commands = [[*REGCHECK, *words, "--report", page], [*REGCHECK, *words]]
        (slower, _), (plain, _) = time_processes(commands, 3 if status else 7, status)
        size = f"{page.stat().st_size / 1e6:.1f} MB"
        print(f"| {name} | {duration(slower)} | {duration(plain)} | {slower / plain:.1f} | {size} |", flush=True)
