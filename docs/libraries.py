"""The libraries on the scoreboard, how each is run, and how it fares."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import regcheck

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
DEBIAN_JARS = "/usr/share/java/commons-math3.jar:/usr/share/java/gson.jar"


def build(folder):
    """Builds the examples in a folder, and returns the words that follow `regcheck run` for each library."""
    scripts = shutil.copytree(EXAMPLES / "javascript", folder / "js", ignore=shutil.ignore_patterns("node_modules"))
    for command in (
        ["npm", "ci", "--no-audit", "--no-fund", "--silent"],
        ["cc", "-Wall", "-Wextra", EXAMPLES / "c" / "adapter.c", "-o", folder / "gsl", "-lgsl", "-lcjson", "-lm"],
        ["javac", "-cp", DEBIAN_JARS, "-d", folder, EXAMPLES / "java" / "Adapter.java"],
    ):
        subprocess.run(command, cwd=scripts, check=True)
    java = ["java", "-cp", f"{DEBIAN_JARS}:{folder}", "Adapter"]
    commands = {
        **{
            name: [sys.executable, EXAMPLES / "python" / f"with_{name.replace('-', '_')}.py"]
            for name in ("pingouin", "pyfixest", "linearmodels", "polars-ds")
        },
        "DuckDB": [sys.executable, EXAMPLES / "sql" / "adapter.py"],
        "GSL": [folder / "gsl"],
        "Commons Math": java,
        "Commons Math SimpleRegression": [*java, "simple"],
        "ml.js": ["node", scripts / "adapter.js"],
        "jStat": ["node", scripts / "with-jstat.js"],
    }
    bundled = {name: ["--with", name] for name in ("statsmodels", "scikit-learn", "scipy")}
    return bundled | {name: ["--", *map(str, command)] for name, command in commands.items()}


def record_of(*words):
    ran = subprocess.run([sys.executable, "-m", "regcheck", *words], cwd=ROOT, capture_output=True, text=True)
    if ran.returncode not in (0, 1):
        raise SystemExit(f"{words}: {ran.stderr}")
    record = json.loads(ran.stdout)
    if record["faults"]:
        raise SystemExit(f"{words}: {record['faults'][0]}")
    return record


class Score:
    """One library on the bundled cases."""

    def __init__(self, name, command):
        self.name, self.command = name, command
        self.record = record_of("run", "--json", *command)
        self.title = self.record["implementation"]
        self.differing = [check for check in self.record["checks"] if check["verdict"] == "mismatch"]
        self.causes = {cause["id"]: cause for cause in self.record["causes"]}
        self.counts = Counter(id for check in self.differing for id in check["causes"])
        self.errors = [case for case in self.record["cases"] if case["status"] == "error"]

    def causes_of_kind(self, kind):
        return [id for id, _ in self.counts.most_common() if self.causes[id]["kind"] == kind]

    def kind_of(self, check):
        if check["causes"]:
            return "Bug" if any(self.causes[id]["kind"] == "bug" for id in check["causes"]) else "Convention"
        return "Pattern" if "pattern" in check else "Unexplained"

    def plainest_first(self, cause):
        """Its checks: first those with few other causes and an error that is plain to see, on small cases."""

        def clutter(check):
            case = regcheck.case(check["case"])
            return len(check["causes"]), (check["digits"] or 0) > 6.5, case.n_rows * len(case.columns)

        return sorted((check for check in self.differing if cause in check["causes"]), key=clutter)
