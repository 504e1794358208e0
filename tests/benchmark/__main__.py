"""Times regcheck beside its peers and prints the tables of docs/speed.md. Run `tox -e bench [-- PART...]`."""

import csv
import importlib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson
from timing import duration, time_calls, time_processes

import regcheck
from regcheck.core.model import Fit

HERE = Path(__file__).parent
REGCHECK = Path(sys.executable).with_name("regcheck")
SAME_WORK = (
    "coefficients std_errors t_values p_values conf_lower conf_upper leverage rstandard rstudent cooks_distance "
    "durbin_watson durbin_watson_p_greater breusch_pagan breusch_pagan_p_value"
)


LEFT_OUT = re.compile("hc|hac|cluster|type|vif|dffits|covratio|dfbetas|se_fit|residual_variance")


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def random_data(rows, predictors):
    random = np.random.default_rng(rows + predictors)
    x = random.normal(size=(rows, predictors))
    return x, 1 + x @ random.normal(size=predictors) + random.normal(size=rows)


def answers(cases):
    """The core's value, and R's, for every quantity that is checked whole and not left out."""
    ours, theirs = {}, {}
    for case in cases:
        fit = Fit(case.problem)
        names = [name for name, part in case.references.items() if not part.unchecked and not LEFT_OUT.match(name)]
        ours[case.id] = {name: np.ravel(getattr(fit, name)).astype(float).tolist() for name in names}
        theirs[case.id] = {name: list(case.references[name].values) for name in names}
    return ours, theirs


def save(path, results):
    path.write_text(json.dumps(results).replace("NaN", '"NA"' if path.suffix == ".r" else "NaN"))
    return path


def spoilt(results):
    random = np.random.default_rng(0)
    return {
        id: {name: (values * random.uniform(1.01, 1.2, len(values))).tolist() for name, values in quantities.items()}
        for id, quantities in results.items()
    }


def save_sheet(path, results):
    with path.open("w", newline="") as file:
        rows = ([id, name, "", value] for id, part in results.items() for name in part for value in part[name])
        csv.writer(file).writerows([["case", "quantity", "label", "value"], *rows])
    return path


def record_command(folder, rows):
    x, y = random_data(rows, 2)
    np.savetxt(folder / f"{rows}.csv", np.column_stack([y, x]), delimiter=",", header="y,a,b", comments="")
    return [REGCHECK, "record", folder / f"{rows}.csv", "y ~ a + b", "--out", folder / f"rows-{rows}"]


def compare_beside_peers(label, folder, cases, flags, repeats):
    ours, theirs = answers(cases)
    count = sum(len(values) for part in ours.values() for values in part.values())
    commands = [
        [REGCHECK, "compare", save(folder / "ours.json", ours), *flags],
        [sys.executable, HERE / "by_hand.py", folder / "ours.json", save(folder / "theirs.json", theirs)],
        ["Rscript", HERE / "by_hand.R", save(folder / "ours.r", ours), save(folder / "theirs.r", theirs)],
    ]
    (us, memory), (python, _), (r, _) = time_processes(commands, repeats)
    row(
        f"{label}, {count:,} values",
        f"{duration(us)}, {memory:.0f} MB",
        *map(duration, (python, r)),
        f"{us / min(python, r):.2f}",
    )


def fit_beside_peers(folder, rows, predictors, repeats):
    x, y = random_data(rows, predictors)

    def core():
        fit = regcheck.fit(x, y)
        return [getattr(fit, name) for name in SAME_WORK.split()]

    def statsmodels():
        fit = sm.OLS(y, sm.add_constant(x)).fit()
        influence = fit.get_influence()
        standard = influence.resid_studentized_internal
        # Its own rstudent refits once per row, and it has no Durbin-Watson p-value: both are left in its favour.
        student = standard * np.sqrt((fit.df_resid - 1) / (fit.df_resid - standard**2))
        cooks = standard**2 * influence.hat_matrix_diag / (1 - influence.hat_matrix_diag) / len(fit.params)
        tests = durbin_watson(fit.resid), het_breuschpagan(fit.resid, fit.model.exog)
        return fit.bse, fit.tvalues, fit.pvalues, fit.conf_int(), student, cooks, tests

    us, python = time_calls([core, statsmodels], repeats)
    r = time_in_r(folder, x, y, repeats, "plain")
    row(f"n = {rows:,}, p = {predictors}", *map(duration, (us, python, r)), f"{us / min(python, r):.2f}")


def time_in_r(folder, x, y, repeats, work):
    np.column_stack([y, x]).tofile(folder / "doubles")
    sizes = map(str, (*x.shape, repeats))
    return float(subprocess.check_output(["Rscript", HERE / "fit.R", folder / "doubles", work, *sizes]))


def robust_beside_peers(folder):
    x, y = random_data(1_000_000, 10)
    cluster = np.arange(len(y)) % 1000

    def core():
        fit = regcheck.fit(x, y, cluster=cluster)
        return fit.hc3_std_errors, fit.cluster_std_errors, fit.dffits

    def statsmodels():
        fit = sm.OLS(y, sm.add_constant(x)).fit()
        # Its own dffits refits once per row. This one, from the internal residuals, is the least that it could do.
        dffits = fit.get_influence().dffits_internal
        return fit.HC3_se, fit.get_robustcov_results("cluster", groups=cluster).bse, dffits

    us, python = time_calls([core, statsmodels], 7)
    r = time_in_r(folder, x, y, 3, "robust")
    row("n = 1,000,000, p = 10, robust", *map(duration, (us, python, r)), f"{us / min(python, r):.2f}")


def measured(command, repeats=3, status=0):
    [(seconds, memory)] = time_processes([command], repeats, status)
    return f"{duration(seconds)}, {memory:.0f} MB"


def small_work(folder):
    ours, _ = answers(regcheck.cases())
    good, bad = save(folder / "good.json", ours), save(folder / "bad.json", spoilt(ours))
    heading("Command", "Time, memory")
    for words in (["--help"], ["list"], ["list", "causes"], ["show", "heights"], ["run"]):
        row(f"`{' '.join(words)}`", measured([REGCHECK, *words], 5))
    row("`export --expected`", measured([REGCHECK, "export", folder / "vectors", "--expected"]))
    row("`show heights --plot`", measured([REGCHECK, "show", "heights", "--plot", folder / "plot.png"]))
    row("`compare`, whole suite, every value wrong", measured([REGCHECK, "compare", bad], 5, status=1))
    row("`compare`, whole suite, as CSV", measured([REGCHECK, "compare", save_sheet(folder / "good.csv", ours)]))
    for suffix in ("json", "xml", "md", "html"):
        row(
            f"`compare`, whole suite, `.{suffix}` report",
            measured([REGCHECK, "compare", good, "--report", folder / f"r.{suffix}"]),
        )
    case = regcheck.case("ad-spend")
    values = {name: np.array(ours[case.id][name]) for name in ("coefficients", "std_errors", "residuals")}
    x, y = random_data(100, 3)
    fit = {name: getattr(regcheck.fit(x, y), name) for name in values}
    made = time_calls([lambda: regcheck.assert_matches(regcheck.make_case(x, y), fit)], 100)
    row("`make_case` and `assert_matches`, 100 rows", duration(*made))
    row("one `assert_matches` in a loop", duration(*time_calls([lambda: regcheck.assert_matches(case, values)], 500)))


def growth(folder):
    recordings = {rows: measured(record_command(folder, rows), 1) for rows in (14_286, 142_858)}
    columns = []
    for rows, recording in recordings.items():
        fixtures = ["--fixtures", folder / f"rows-{rows}"]
        ours, _ = answers(regcheck.cases(fixtures=fixtures[1]))
        compare, good = [REGCHECK, "compare", *fixtures], save(folder / "good.json", ours)
        columns.append({
            "`record`": recording,
            "`compare`": measured([*compare, good]),
            "`compare`, as CSV": measured([*compare, save_sheet(folder / "good.csv", ours)], 1),
            "`compare`, every value wrong": measured([*compare, save(folder / "bad.json", spoilt(ours))], 1, status=1),
            "`compare --baseline`": measured([*compare, good, "--baseline", good], 1),
            "`compare --json`": measured([*compare, good, "--json"], 1),
            "`compare`, `.html` report": measured([*compare, good, "--report", folder / "r.html"], 1),
            "`run`": measured([REGCHECK, "run", *fixtures], 1),
            "`export --expected`": measured([REGCHECK, "export", folder / f"out-{rows}", "--expected", *fixtures], 1),
        })  # fmt: skip
    heading("Command", *(f"{rows:,} rows" for rows in recordings))
    for label in columns[0]:
        row(label, *(column[label] for column in columns))


def comparing(folder):
    subprocess.run(record_command(folder, 142_858), check=True, stdout=subprocess.DEVNULL)
    heading("`compare`, whole process", "regcheck", "json + numpy", "R + jsonlite", "Ratio")
    compare_beside_peers("the five basic cases", folder, regcheck.cases(tag="basic"), [], 31)
    large = folder / "rows-142858"
    compare_beside_peers("one recorded case", folder, regcheck.cases(fixtures=large), ["--fixtures", large], 7)


def fitting(folder):
    heading("The core", "regcheck", "statsmodels", "R", "Ratio")
    for rows, repeats in ((1_000, 201), (1_000_000, 5)):
        for predictors in (1, 10):
            fit_beside_peers(folder, rows, predictors, repeats)
    robust_beside_peers(folder)


PARTS = {"comparing": comparing, "fitting": fitting, "commands": small_work, "growth": growth}
PARTS |= {name: importlib.import_module(name).main for name in ("sheets", "page", "recording", "fuzzing", "explaining")}

for part in sys.argv[1:] or PARTS:
    with tempfile.TemporaryDirectory() as scratch:
        PARTS[part](Path(scratch))
