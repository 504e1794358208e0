"""Everything that needs R: `tox -e r`."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nist
import numpy as np
import pytest
from support import CASES, checks, core_values, r_values

import regcheck
from regcheck.capture.folders import About, record, record_again
from regcheck.capture.session import Job
from regcheck.store.data import data_text

pytestmark = pytest.mark.r

DATA = "name,x,g,w,y\n" + "".join(f"p{i},{i + 1},{'abC'[i % 3]},{i % 4},{math.sin(i) + i / 3 + 2}\n" for i in range(15))


def quietly(done, total):
    pass


def in_parallel(work, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def test_every_fixture_records_again_the_same(tmp_path):
    in_parallel(lambda case: record_again(case, tmp_path / case.id, quietly), CASES)
    for old in CASES:
        new = regcheck.case(old.id, fixtures=tmp_path)
        regcheck.assert_matches(old, r_values(new), require="*")
        regcheck.assert_matches(new, r_values(old), require="*")
        assert (new.r_call, new.columns, new.purpose, new.tags) == (old.r_call, old.columns, old.purpose, old.tags)
        np.testing.assert_allclose(new.x, old.x, rtol=1e-15)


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
    data = {name: [value if value == value else None for value in column.tolist()] for name, column in columns.items()}
    right = random.choice(["a", "0 + a", "a + b", "b + g", "g * b", "a + b + sum", "log(b) + I(b^2)", "0 + g + a"])
    weighted = "w" if seed % 4 == 0 else None
    new = {name: data[name][:3] for name in ("a", "b", "sum", "g")}
    return Job(f"y ~ {right}", data, new, weighted, float(random.choice([0.8, 0.95, 0.99])))


def test_the_core_matches_r_on_100_random_designs(tmp_path):
    in_parallel(lambda seed: record(random_job(seed), About(), tmp_path / f"seed-{seed}", quietly), range(100))
    cases = regcheck.cases(fixtures=tmp_path)
    found = regcheck.compare({case.id: core_values(case) for case in cases}, fixtures=tmp_path, require="*")
    assert [(key, check.get("worst")) for key, check in checks(found).items() if check["fails"]] == []
    assert len(cases) == 100


def test_recording_your_own_case(cli):
    Path("data.csv").write_text(DATA.replace("p3,4,", "p3,,"))
    Path("new.csv").write_text("G;X\nb;2,5\nC;7\n")
    flags = ["--weights", "w", "--new-data", "new.csv", "--level", "0.9", "--tag", "ours"]
    ran = cli("record", "data.csv", "log(y) ~ poly(x, 2, raw = TRUE) + x * g", "--out", "cases/mine", *flags)
    assert ran.code == 0
    assert all(fact in ran.out for fact in ("Categories, not numbers: g", "drops 1 row", "not estimated: x"))
    case = regcheck.case("mine", fixtures="cases")
    assert case.columns[4:6] == ["ga", "gb"], "capitals sort first, in any locale"
    assert "name" not in case.data
    for adapter in ("core", "r"):
        assert cli("run", "--with", adapter, "--fixtures", "cases", "--tag", "ours", "--require", "*").code == 0
    record = cli("run", "--with", "statsmodels", "--fixtures", "cases", "--json").record
    assert set(checks(record)["mine", "std_errors"]["causes"]) == {"minimum-norm", "zero-weights-counted"}


def test_names_and_levels_stay_text(cli):
    data = {"광고 비용": [1.0, 2, 3, 4, 5, 7], "종류": ['q("no")', "나"] * 3, "매출": [2.0, 1, 4, 3, 7, 5]}
    Path("data.csv").write_text(data_text(data), "utf-16")
    Path(".Rprofile").write_text('dir.create("ran")')
    assert cli("record", "data.csv", "매출 ~ `광고 비용` + 종류", "--out", "mine").code == 0
    assert regcheck.case("mine", fixtures="mine").columns == ["(Intercept)", "`광고 비용`", "종류나"]
    assert cli("run", "--with", "r", "--fixtures", "mine").code == 0
    assert not Path("ran").exists()


def test_a_case_is_replaced_only_when_asked_and_only_whole(cli):
    Path("data.csv").write_text(DATA)
    cli("record", "data.csv", "y ~ x", "--out", "mine")
    Path("mine/notes.txt").write_text("keep me")
    Path("mine/data.csv").write_text(DATA)
    before = {path: path.read_bytes() for path in Path("mine").iterdir()}
    assert cli("record", "data.csv", "y ~ g", "--out", "mine").code == 2
    assert "R could not fit" in cli("record", "data.csv", "y ~ log(w)", "--out", "mine", "--force").err
    assert cli("record", "data.csv", "g ~ x", "--out", "other").code == 2
    assert cli("record", "mine").code == 0
    assert {path: path.read_bytes() for path in Path("mine").iterdir()} == before
    assert sorted(os.listdir()) == ["data.csv", "mine"]
    assert cli("record", "data.csv", "y ~ g", "--out", "mine", "--force").code == 0
    assert regcheck.case("mine", fixtures="mine").terms == ["g"]


def test_r_with_its_defaults(cli):
    record = cli("run", "--with", "r", "--json").record
    failed = {case["case"] for case in record["cases"] if case["status"] != "passed"}
    assert failed == {"nist-filip", "large-offset", "dummy-trap", "duplicate-column"}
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
    ],
    ids=["one row", "constant x", "zero y", "minute scale", "perfect at 1000", "alternating", "more columns than rows"],
)
def test_the_core_matches_r_on_odd_data(tmp_path, formula, data):
    columns = {name: [float(value) for value in column] for name, column in data.items()}
    record(Job(formula, columns, None, None, 0.95), About(), tmp_path / "odd", quietly)
    case = regcheck.case("odd", fixtures=tmp_path)
    regcheck.assert_matches(case, core_values(case), require="*")


def test_a_statistic_that_is_0_by_construction_may_come_from_a_subtraction(tmp_path):
    data = {"x": [-2.0, -1, 0, 1, 2] * 2, "y": [4.0, 1, 0, 1, 4] * 2}
    record(Job("y ~ x", data, None, None, 0.95), About(), tmp_path / "flat", quietly)
    case = regcheck.case("flat", fixtures=tmp_path)
    regcheck.assert_matches(case, {"r_squared": 2e-16, "ss_regression": -4e-15, "breusch_pagan": 1e-15})
    assert not regcheck.compare({"flat": {"r_squared": 1e-12}}, fixtures=tmp_path)["passed"]
