"""`--baseline` fails only on what got worse."""

from pathlib import Path

import pytest
import solvers
from support import CASES, r_value, r_values

import regcheck

[SIGMA], [AIC] = r_value("ad-spend", "sigma"), r_value("ad-spend", "aic")


def solved(solver):
    return {case.id: solvers.solve_case(case, solver) for case in CASES}


@pytest.fixture(scope="module")
def from_qr():
    return regcheck.compare(solved(solvers.householder))


def test_switching_to_the_normal_equations_names_the_cases_that_lost_digits(from_qr):
    record = regcheck.compare(solved(solvers.normal_equations), baseline=from_qr)
    worse = {change["case"]: change for change in record["baseline"]["worse"] if change["quantity"] == "coefficients"}
    assert not record["passed"]
    assert worse.keys() >= {"nist-filip", "nist-longley", "timestamps"}
    assert "ad-spend" not in worse
    assert worse["nist-longley"]["old_digits"] > worse["nist-longley"]["new_digits"] + 2


@pytest.mark.parametrize("solver", [solvers.rows_reversed, solvers.columns_scaled])
def test_harmless_changes_pass(from_qr, solver):
    assert regcheck.compare(solved(solver), baseline=from_qr)["baseline"]["worse"] == []


@pytest.mark.parametrize(
    ("old", "new", "worse", "better"),
    [
        ({"sigma": SIGMA}, {"sigma": SIGMA * (1 + 1e-14)}, [], []),
        ({"sigma": SIGMA}, {"sigma": SIGMA * (1 + 1e-10)}, ["lost digits"], []),
        ({"sigma": SIGMA * (1 + 1e-10)}, {"sigma": SIGMA}, [], ["gained digits"]),
        ({"sigma": SIGMA}, {"sigma": 3.5}, ["new mismatch"], []),
        ({}, {"sigma": 3.5}, ["new mismatch"], []),
        ({"sigma": 3.5}, {"sigma": 3.5 + 1e-9}, [], []),
        ({"sigma": 3.5}, {"sigma": 3.5001}, ["moved away from R"], []),
        ({"sigma": 3.5}, {"sigma": None}, ["moved away from R"], []),
        ({"sigma": 3.5}, {"sigma": 3.4}, [], ["moved towards R"]),
        ({"sigma": 3.5}, {"sigma": SIGMA}, [], ["no longer differs"]),
        ({"sigma": SIGMA}, {}, ["went missing"], []),
        ({}, {"sigma": SIGMA}, [], ["newly supplied"]),
        ({"anova_df": [1, 8]}, {"anova_df": {"x": 1}}, ["went missing"], []),
        ({"anova_df": [1, 80]}, {"anova_df": [2, 9]}, ["new mismatch"], []),
        ({}, {"error": "boom"}, ["new error"], []),
        ({"error": "boom"}, {"error": "boom"}, [], []),
    ],
)
def test_each_kind_of_change(old, new, worse, better):
    before, after = ({"ad-spend": {"n_obs": 10} | answer} for answer in (old, new))
    for baseline in (before, regcheck.compare(before)):
        record = regcheck.compare(after, baseline=baseline)
        found = [[change["change"] for change in record["baseline"][side]] for side in ("worse", "better")]
        assert (found, record["passed"]) == ([worse, better], not worse)


@pytest.mark.parametrize("answer", [{}, {"amazon": {"skip": "no longer"}}])
def test_a_case_that_went_missing(answer):
    both = {"ad-spend": {"n_obs": 10}, "amazon": {"n_obs": 17}}
    assert not regcheck.compare({"ad-spend": {"n_obs": 10}} | answer, baseline=both)["passed"]
    assert regcheck.compare({"ad-spend": {"n_obs": 10}} | answer, baseline=both, case="ad-*")["passed"]


def test_leaving_an_accepted_convention_is_worse_even_towards_r():
    old, new = ({"ad-spend": {"aic": aic}} for aic in (AIC - 2, AIC - 1))
    assert not regcheck.compare(new, baseline=old, accept="aic-without-sigma")["passed"]


def test_a_known_failure_may_not_grow():
    old, new = ({"ad-spend": {"sigma": sigma}} for sigma in (3.5, 4.5))
    assert not regcheck.compare(new, baseline=old, accept="ad-spend/sigma")["passed"]


def test_a_saved_record_is_a_baseline_and_is_never_overwritten(cli):
    results = {case.id: r_values(case) for case in CASES if case.n_rows < 30}
    results["amazon"] |= {"sigma": 0.123456, "p_values": ["<1e-3", "<1e-3"]}
    assert cli("compare", results, "--report", "old.json").code == 1
    saved = Path("old.json").read_bytes()
    ran = cli("compare", results, "--baseline", "old.json")
    assert ran.code == 0
    assert "PASSED: 0 worse and 0 better than old.json" in ran.out
    assert cli("compare", results, "--baseline", "old.json", "--report", "old.json").code == 2
    assert Path("old.json").read_bytes() == saved
