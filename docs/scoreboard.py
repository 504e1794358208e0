"""Runs each implementation, then writes scoreboard.md and its headline in the README. Run it with `tox -e docs`."""

import json
import platform
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import regcheck
from regcheck.reports.markdown import markdown_table

ROOT = Path(__file__).parent.parent
IMPLEMENTATIONS = {
    "R": ["--with", "r"],
    "statsmodels": ["--with", "statsmodels"],
    "scikit-learn": ["--with", "scikit-learn"],
    "scipy": ["--with", "scipy"],
    "ml.js": ["--", "node", "examples/javascript/adapter.js"],
    "DuckDB": ["--", sys.executable, "examples/sql/adapter.py"],
}


def run(words):
    ran = subprocess.run([sys.executable, "-m", "regcheck", "run", "--json", *words], cwd=ROOT, stdout=subprocess.PIPE)
    record = json.loads(ran.stdout)
    if errors := [case for case in record["cases"] if case["status"] == "error"]:
        raise SystemExit(f"{words} gave an error: {errors[0]}")
    return record


def causes(record):
    differing = (check for check in record["checks"] if check["verdict"] == "mismatch")
    return Counter(cause for check in differing for cause in check["causes"] or ["unexplained"])


def headline(records):
    rows = []
    for record in records.values():
        statuses = Counter(case["status"] for case in record["cases"])
        supplied = {check["quantity"] for check in record["checks"] if check["compared"]}
        counts = (statuses["passed"] + statuses["failed"], len(supplied), record["totals"]["match"])
        counts += (record["totals"]["mismatch"], causes(record)["unexplained"])
        commonest = [f"`{cause}`" for cause, _ in causes(record).most_common() if cause != "unexplained"]
        rows.append([record["implementation"], *(f"{count:,}" for count in counts), ", ".join(commonest[:2])])
    headings = ["With default settings", "Cases", "Quantities", "Match", "Differ", "Unexplained", "Commonest causes"]
    return markdown_table(headings, rows)


def digits_on_nist(records):
    def digits(record, id):
        found = (check for check in record["checks"] if (check["case"], check["quantity"]) == (id, "coefficients"))
        return next((f"{check['digits']:.1f}" + " (fails)" * check["fails"] for check in found), "")

    rows = [
        [f"`{case}`", *(digits(record, case.id) for record in records.values())] for case in regcheck.cases(tag="nist")
    ]
    return markdown_table(["Case", *records], rows)


def causes_table(records):
    counts = [causes(record) for record in records.values()]
    names = sorted({name for each in counts for name in each}, key=lambda name: (name == "unexplained", name))
    return markdown_table(
        ["Cause", *records], [[f"`{name}`", *(str(each[name] or "") for each in counts)] for name in names]
    )


def main():
    records = {name: run(words) for name, words in IMPLEMENTATIONS.items()}
    (ROOT / "docs" / "scoreboard.md").write_text(f"""# Scoreboard

<!-- Written by docs/scoreboard.py. -->

Each library is called as its users call it, with default settings and nothing corrected or accepted. Match and Differ
count checks, which are one quantity of one case. Many differences are conventions, not errors. `tox -e docs` measured
this on {platform.system()} {platform.machine()}; the last digits depend on the BLAS.

{headline(records)}

R differs from its own fixtures where they are recorded with a tighter `tol`, and where `dwtest` is handed a design
with a dropped column, which it gets wrong without a warning.

## Digits on NIST

Correct digits in the worst coefficient, against the certified values. A blank is a case that the library cannot fit.

{digits_on_nist(records)}

## Causes

The number of differing checks that each [cause](causes.md) takes part in.

{causes_table(records)}
""")
    readme = ROOT / "README.md"
    marked = r"(<!-- scoreboard -->\n).*?(<!-- /scoreboard -->)"
    readme.write_text(re.sub(marked, rf"\1{headline(records)}\n\2", readme.read_text(), flags=re.S))


if __name__ == "__main__":
    main()
