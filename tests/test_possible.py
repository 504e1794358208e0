"""A value that cannot be checked is still held to what is possible."""

import math
import shutil

import pytest
import solvers
from support import CASES, ROOT, checks, r_value, r_values
from test_two_references import case_with, judged

import regcheck
from regcheck.model.case import Case
from regcheck.model.reference import Reference

FORMAT_1 = ROOT / "tests" / "stored" / "format-1" / "case"
SIGNS = [math.copysign(1, estimate) for estimate in r_value("perfect-fit", "coefficients")]


def verdict(id, name, value):
    return checks(regcheck.compare({id: {"n_obs": len(regcheck.case(id).kept.used), name: value}}))[id, name]["verdict"]


@pytest.mark.parametrize(
    ("id", "name", "value"),
    [
        ("constant-response", "correlation", 0.0868),
        ("constant-response", "r_squared", 42),
        ("constant-response", "f_p_value", 1.5),
        ("perfect-fit", "p_values", [0.9, 0.9]),
        ("perfect-fit", "p_values", [-0.1, 0]),
        ("perfect-fit", "hc3_p_values", [0, 0.01]),
        ("perfect-fit", "t_values", [2 * sign for sign in SIGNS]),
        ("perfect-fit", "t_values", [-1e16 * sign for sign in SIGNS]),
        ("perfect-fit", "f_statistic", 3),
        ("perfect-fit", "f_p_value", 0.2),
        ("perfect-fit", "anova_f", {"x": -1e30}),
        ("perfect-fit", "type2_p_value", {"x": 0.5}),
        ("perfect-fit", "log_likelihood", -10),
        ("perfect-fit", "aic", 10),
        ("perfect-fit", "bic", math.inf),
        ("perfect-fit", "durbin_watson", 4.1),
        ("perfect-fit", "shapiro_w", 0),
        ("perfect-fit", "breusch_pagan", 13),
        ("perfect-fit", "cooks_distance", {"1": -1}),
        ("uneven-weights", "correlation", 42),
        ("uneven-weights", "durbin_watson_p_less", "2"),
    ],
    ids=str,
)
def test_impossible(id, name, value):
    assert verdict(id, name, value) == "mismatch"


@pytest.mark.parametrize(
    ("id", "name", "value"),
    [
        ("constant-response", "r_squared", -math.inf),
        ("constant-response", "adj_r_squared", -3),
        ("constant-response", "f_statistic", -8),
        ("perfect-fit", "p_values", [0, None]),
        ("perfect-fit", "p_values", ["<0.001", 2.2e-16]),
        ("perfect-fit", "t_values", [math.inf * sign for sign in SIGNS]),
        ("perfect-fit", "f_statistic", 1e16),
        ("perfect-fit", "breusch_pagan", -math.inf),
        ("perfect-fit", "log_likelihood", math.inf),
        ("uneven-weights", "correlation", 1.0000001),
    ],
    ids=str,
)
def test_possible(id, name, value):
    assert verdict(id, name, value) == "unchecked"


@pytest.mark.parametrize("case", [case for case in CASES if case.references["t_values"].unchecked], ids=str)
def test_r_and_sound_solvers_give_only_what_is_possible(case):
    regcheck.assert_matches(case, r_values(case))
    for solver in (solvers.householder, solvers.rows_reversed, solvers.columns_scaled):
        regcheck.assert_matches(case, solvers.solve_case(case, solver))


def test_the_original_breusch_pagan_statistic_has_no_ceiling():
    regcheck.assert_matches("perfect-fit", {"rank": 2, "breusch_pagan": 13}, accept="bp-not-studentized")


def test_the_report_says_what_is_possible(cli):
    assert "must be between 0 and 4" in cli("compare", {"perfect-fit": {"durbin_watson": 5}}).out


def test_a_correlation_that_format_1_left_unchecked_as_na():
    case = case_with(correlation=Reference([math.nan], [math.inf], "the response is constant"))
    assert [judged(case, {"n_obs": 10, "correlation": value})["passed"] for value in (0.0868, None)] == [False, True]


def test_what_was_never_recorded_says_how_to_get_it(cli):
    shutil.copytree(FORMAT_1, "mine")
    results = {"mine": {"rank": len(regcheck.case("case", fixtures=FORMAT_1).kept.columns), "residual_variance": 999}}
    for flags in ([], ["--require", "ra*"], ["--require", "r[ae][ns]*[ke]"]):
        ran = cli("compare", results, "--fixtures", "mine", *flags)
        assert ran.code == 0
        assert "never recorded for mine: residual_variance. To add them: regcheck record mine" in ran.out
    for name in ("residual_variance", "df[fb]*"):
        ran = cli("compare", results, "--fixtures", "mine", "--require", name)
        assert ran.code == 2
        assert "regcheck record mine" in ran.err


@pytest.mark.parametrize("glob", ["bic", "*", "*ic"])
def test_a_glob_excuses_nothing_that_the_case_should_have(glob):
    case = regcheck.case("case", fixtures=FORMAT_1)
    references = {name: reference for name, reference in case.references.items() if name != "bic"}
    lacking = Case(case.id, case.model, case.inputs, case.answers._replace(references=references), case.about)
    regcheck.assert_matches(case, r_values(case), require=glob)
    with pytest.raises(regcheck.RegcheckError, match="bic is required, but was never recorded"):
        regcheck.assert_matches(lacking, r_values(case) | {"bic": 999}, require=glob)
