"""The libraries on the scoreboard, and how each is run."""

import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"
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
