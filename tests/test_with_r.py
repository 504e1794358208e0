"""Everything that needs R: `tox -e r`."""

import json
import math
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nist
import numpy as np
import pytest
from awkward import assert_no_alarm, assert_one_in_a_million_fails, awkward
from support import CASES, ROOT, checks, core_values, r_values

import regcheck
from regcheck.capture.folders import record, record_again
from regcheck.capture.session import Job
from regcheck.model.case import About
from regcheck.model.quantities import QUANTITIES
from regcheck.model.r_code import r_code
from regcheck.store.suite import Suite

pytestmark = pytest.mark.r


def in_parallel(work, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def test_every_fixture_records_again_the_same(tmp_path):
    in_parallel(lambda case: record_again(Suite().folder(case.id), tmp_path / case.id), CASES)
    for old in CASES:
        new = regcheck.case(old.id, fixtures=tmp_path)
        regcheck.assert_matches(old, r_values(new), require="*")
        regcheck.assert_matches(new, r_values(old), require="*")
        assert (new.r_call, new.columns, new.purpose, new.tags) == (old.r_call, old.columns, old.purpose, old.tags)
        np.testing.assert_allclose(new.x, old.x, rtol=1e-15, atol=1e-15 * ("poly(" in old.formula))  # by a QR


@pytest.mark.skipif(not nist.FOLDER.exists(), reason="needs Debian's gretl-data")
def test_the_nist_cases_hold_nists_data_and_certificates():
    for path in nist.FOLDER.glob("*.dat"):
        case = regcheck.case(f"nist-{path.stem}")
        certified = {name: part.certified for name, part in case.references.items() if part.certified}
        assert (case.data_columns, certified) == nist.read_nist(path.stem)


def random_job(seed):
    random = np.random.default_rng(seed)
    n = int(random.choice([6, 9, 14, 30, 70, 130]))
    scale = 10.0 ** random.integers(-3, 4)
    a, b = random.normal(size=n) * scale + random.choice([0, 100]) * scale, random.uniform(1, 9, n).round(seed % 3)
    y = random.normal(size=n) + b / 2
    y[random.random(n) < 0.04] = np.nan
    weights = random.uniform(0.1, 4, n) * (random.random(n) > 0.05)
    columns = {"a": a, "b": b, "sum": a / scale + b, "g": np.resize(list("uvuw"), n), "w": weights, "y": y}
    columns["site"] = random.permutation(np.resize([3.0, 3, 5, 8, 8, 8, 9], n))
    data = {name: [value if value == value else None for value in column.tolist()] for name, column in columns.items()}
    right = random.choice(["a", "0 + a", "a + b", "b + g", "g * b", "a + b + sum", "log(b) + I(b^2)", "0 + g + a"])
    weighted = "w" if seed % 4 == 0 else None
    new = {name: data[name][:3] for name in ("a", "b", "sum", "g")}
    return Job(f"y ~ {right}", data, new, weighted, float(random.choice([0.8, 0.95, 0.99])), "site")


def test_the_core_matches_r_on_100_random_designs(tmp_path):
    in_parallel(lambda seed: record(random_job(seed), About(), tmp_path / f"seed-{seed}"), range(100))
    cases = regcheck.cases(fixtures=tmp_path)
    found = regcheck.compare({case.id: core_values(case) for case in cases}, fixtures=tmp_path, require="*")
    assert [(key, check.get("worst")) for key, check in checks(found).items() if check["fails"]] == []
    assert len(cases) == 100


def test_300_awkward_designs_raise_no_alarm_and_hide_no_error(tmp_path):
    def recorded(seed):
        formula, data, weights = awkward(seed)
        record(Job(formula, data, None, weights, 0.95), About(), tmp_path / f"seed-{seed}")

    in_parallel(recorded, range(300))
    cases = regcheck.cases(fixtures=tmp_path)
    for case in cases:
        assert_no_alarm(case)
    assert sum(map(assert_one_in_a_million_fails, cases)) > 600


RUN_AS_PASTED = """
job <- jsonlite::fromJSON(file("stdin"), simplifyVector = FALSE)
cat(jsonlite::toJSON(lapply(job, function(case) lapply(case$code, function(code) {
  given <- list(data = read.csv(case$data), new = if (file.exists(case$new)) read.csv(case$new))
  value <- suppressMessages(suppressWarnings(eval(parse(text = code), given, globalenv())))
  sprintf("%.17g", as.numeric(if (is.matrix(value)) t(value) else value))
}))))
"""


def test_the_printed_r_code_gives_the_value_shown_as_rs():
    job = {
        case.id: {
            "data": str(ROOT / "fixtures" / case.id / "data.csv"),
            "new": str(ROOT / "fixtures" / case.id / "new-data.csv"),
            "code": {
                name: r_code(QUANTITIES[name], case.model, case.kept)
                for name, reference in case.references.items()
                if min(reference.noise) < math.inf
            },
        }
        for case in CASES
    }
    said = subprocess.check_output(["Rscript", "-e", RUN_AS_PASTED], input=json.dumps(job).encode())
    found = regcheck.compare(json.loads(said), require="*")
    assert [(key, check.get("worst")) for key, check in checks(found).items() if check["fails"]] == []
    assert found["totals"]["match"] > 3000


CALLED_PLAINLY = """
suppressMessages({library(sandwich); library(lmtest); library(car)})
data <- transform(mtcars, gear = c("three", "four", "five")[gear - 2], carb = as.numeric(carb))
write.csv(data, "cars.csv", row.names = FALSE)
fit <- lm(mpg ~ wt * gear + qsec, data, weights = drat)
covariances <- list(cluster = vcovCL(fit, ~carb), hac = NeweyWest(fit, 3, prewhite = FALSE))
for (kind in 0:3) covariances[[paste0("hc", kind)]] <- vcovHC(fit, paste0("HC", kind))
values <- list(vif = vif(fit)[, 1], dffits = dffits(fit), covratio = covratio(fit), dfbetas = unname(dfbetas(fit)))
for (kind in names(covariances)) {
  table <- coeftest(fit, covariances[[kind]])
  values[[paste0(kind, "_vcov")]] <- unname(covariances[[kind]])
  values[paste0(kind, c("_std_errors", "_p_values"))] <- list(table[, 2], table[, 4])
}
values[paste0("type2_", c("sum_sq", "f", "p_value"))] <- Anova(fit)[-2]
values[paste0("type3_", c("sum_sq", "f", "p_value"))] <- Anova(fit, type = 3)[-1, -2]
jsonlite::write_json(list(cars = values), "cars.json", digits = NA)
"""


def test_sandwich_and_car_called_plainly(cli):
    Path("analysis.R").write_text(CALLED_PLAINLY)
    subprocess.run(["Rscript", "analysis.R"], check=True)
    flags = ["--weights", "drat", "--cluster", "carb", "--out", "cars"]
    assert cli("record", "cars.csv", "mpg ~ wt * gear + qsec", *flags).code == 0
    assert cli("compare", "cars.json", "--fixtures", "cars", "--json").record["totals"]["match"] == 28


def test_r_with_its_defaults(cli):
    record = cli("run", "--with", "r", "--json").record
    failed = {case["case"] for case in record["cases"] if case["status"] != "passed"}
    assert failed == {"nist-filip", "large-offset", "dummy-trap", "duplicate-column", "constant-x"}
    assert checks(record)["nist-filip", "coefficients"]["causes"] == ["rank-cutoff"]


@pytest.mark.parametrize(
    ("formula", "data"),
    [
        ("y ~ x", {"x": [1], "y": [2]}),
        ("y ~ x", {"x": [3] * 9, "y": np.sin(range(9))}),
        ("y ~ x", {"x": np.cos(range(9)), "y": [0] * 9}),
        ("y ~ x", {"x": np.cos(range(99)) * 1e-80, "y": np.sin(np.arange(99) ** 2) * 1e-70}),
        ("y ~ x", {"x": np.cos(range(1000)), "y": 1 + 2 * np.cos(range(1000))}),
        ("y ~ x", {"x": range(60), "y": np.resize([-1, 1], 60) + np.sin(range(60)) / 10}),
        ("y ~ poly(x, 9, raw = TRUE)", {"x": range(5), "y": np.sin(range(5))}),
        ("y ~ x", {"x": np.repeat([0, 1], 500), "y": np.repeat([9.99, 19.99], 500)}),
        ("y ~ x", {"x": np.cos(range(500)), "y": [0.1] * 500}),
        ("y ~ x", {"x": np.cos(range(20)), "y": np.sin(np.arange(20) ** 2), "w": [1e10] + [1] * 19}),
        ("y ~ x", {"x": np.cos(range(30)), "y": np.sin(np.arange(30) ** 2) * 1e120}),
        ("y ~ x", {"x": np.cos(range(30)), "y": np.sin(np.arange(30) ** 2) * 1e-120}),
        ("y ~ x", {"x": np.cos(range(2000)), "y": np.sin(np.arange(2000) ** 2) + 1e9}),
        ("y ~ x", {"x": np.cos(range(9000)), "y": np.sin(np.arange(9000) ** 2)}),
        ("y ~ .", {f"x{k}" if k else "y": np.sin(np.arange(70) ** 2 * (k + 1)) for k in range(45)}),
    ],
    ids=["one row", "constant x", "zero y", "minute scale", "perfect at 1000", "alternating", "more columns than rows",
         "two prices", "0.1 throughout", "one heavy row", "vast y", "minute y", "y far from 0", "too long to refit",
         "too wide for car"],
)  # fmt: skip
def test_right_answers_pass_on_odd_data(tmp_path, formula, data):
    columns = {name: [float(value) for value in column] for name, column in data.items()}
    record(Job(formula, columns, None, "w" if "w" in data else None, 0.95), About(), tmp_path / "odd")
    assert_no_alarm(regcheck.case("odd", fixtures=tmp_path))


def test_a_statistic_that_is_0_by_construction_may_come_from_a_subtraction(tmp_path):
    data = {"x": [-2.0, -1, 0, 1, 2] * 2, "y": [4.0, 1, 0, 1, 4] * 2}
    record(Job("y ~ x", data, None, None, 0.95), About(), tmp_path / "flat")
    case = regcheck.case("flat", fixtures=tmp_path)
    regcheck.assert_matches(case, {"r_squared": 2e-16, "ss_regression": -4e-15, "breusch_pagan": 1e-15})
    assert not regcheck.compare({"flat": {"r_squared": 1e-12}}, fixtures=tmp_path)["passed"]
