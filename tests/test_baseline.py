"""`--baseline` fails only on what got worse."""

import json
from pathlib import Path

import pytest
import solvers
from support import CASES, r_value, r_values

import regcheck
from regcheck.verdict import known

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
        ({"sigma": 3.5}, {"sigma": SIGMA - 0.01}, ["moved past R"], []),
        ({"sigma": None}, {"sigma": 1e300}, ["changed, and is still wrong"], []),
        ({"sigma": None}, {"sigma": None}, [], []),
        ({"f_p_value": 1e-20}, {"f_p_value": 0}, ["moved away from R"], []),
        ({"f_p_value": "<0.001"}, {"f_p_value": "<0.5"}, ["moved away from R"], []),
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


def worse(id, old, new, **settings):
    record = regcheck.compare({id: {"n_obs": regcheck.case(id).n_rows} | new}, baseline={id: old}, **settings)
    assert record["passed"] == (not record["baseline"]["worse"])
    return [change["change"] for change in record["baseline"]["worse"]]


@pytest.mark.parametrize(("new", "is_worse"), [(0.39, False), (0.39 + 1e-12, False), (1e300, True), (0.1, True)])
def test_a_number_where_r_has_none_may_only_stay(new, is_worse):
    assert bool(worse("duplicate-column", {"coef": {"copy": 0.39}}, {"coef": {"copy": new}})) == is_worse


@pytest.mark.parametrize(
    ("old", "new", "accept", "is_worse"),
    [
        ({"sigma": SIGMA}, {"sigma": round(SIGMA, 1)}, "rounded", True),
        ({"sigma": round(SIGMA, 5)}, {"sigma": round(SIGMA, 1)}, "rounded", True),
        ({"sigma": round(SIGMA, 1)}, {"sigma": round(SIGMA, 5)}, "rounded", False),
        ({"sigma": SIGMA}, {"sigma": 999}, "ad-spend/sigma", True),
        ({"sigma": 999}, {"sigma": 999}, "ad-spend/sigma", False),
        ({"aic": AIC}, {"aic": AIC - 2}, "aic-without-sigma", True),
        ({"aic": AIC - 2}, {"aic": AIC - 2}, "aic-without-sigma", False),
        ({"aic": AIC + 1}, {"aic": AIC - 2}, "aic-without-sigma", False),
        ({"anova_df": [1, 80]}, {"anova_df": [9, 80]}, "ad-spend/*", True),
    ],
)
def test_an_acceptance_hides_no_decline(old, new, accept, is_worse):
    assert bool(worse("ad-spend", old, new, accept=accept)) == is_worse


@pytest.mark.parametrize(("old", "new", "is_worse"), [(2, 42, True), (42, 42, False), (42, 5, False), (42, -1, True)])
@pytest.mark.parametrize("id", ["perfect-fit", "uneven-weights"])
def test_an_impossible_value(id, old, new, is_worse):
    assert bool(worse(id, {"durbin_watson": old}, {"durbin_watson": new})) == is_worse
    before, after = ({id: {"rank": 2, "durbin_watson": value}} for value in (old, new))
    assert regcheck.compare(after, baseline=regcheck.compare(before))["passed"] != is_worse


def test_a_baseline_excuses_no_required_value():
    results = {"ad-spend": {"coefficients": {"x": 9}}}
    assert not regcheck.compare(results, baseline=results, case="ad-spend", require="coefficients")["passed"]


@pytest.mark.parametrize("kind", ["record", "results"])
def test_what_the_first_release_never_knew_is_new_and_visible(cli, kind):
    results = {"ad-spend": {"n_obs": 10}}
    record = {"format": 1, "cases": [{"case": "ad-spend"}, {"case": "amazon"}], "checks": [], "results": results}
    Path("old.json").write_text(json.dumps(record if kind == "record" else results))
    later = next(case.id for case in CASES if case.id not in known.FIRST_CASES)
    ran = cli(
        "compare", {"ad-spend": {"n_obs": 10, "residual_variance": 99}, later: {"n_obs": 0}}, "--baseline", "old.json"
    )
    assert ran.code == 0
    assert "0 worse and 0 better than old.json, 2 new (2 of them wrong)" in ran.out
    assert "residual_variance" in ran.out
    for could_have_had in ({"ad-spend": {"n_obs": 10, "sigma": 99}}, results | {"amazon": {"n_obs": 0}}):
        assert cli("compare", could_have_had, "--baseline", "old.json").code == 1


def test_a_record_knows_its_own_cases_and_quantities():
    old = regcheck.compare({"ad-spend": {"n_obs": 10}}, case="ad-spend")
    assert not regcheck.compare({"ad-spend": {"n_obs": 10, "residual_variance": 99}}, baseline=old)["passed"]
    assert regcheck.compare({"ad-spend": {"n_obs": 10}, "amazon": {"n_obs": 0}}, baseline=old)["passed"]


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
