"""Right answers pass, however they were reached."""

import numpy as np
import pytest
import solvers
from support import BASIC, CASES, checks, core_values, r_values

import regcheck

SIMPLE = [case for case in BASIC if case.intercept]
NIST = regcheck.cases(tag="nist")


@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_core(case):
    regcheck.assert_matches(case, core_values(case), require="*")


@pytest.mark.parametrize("case", CASES, ids=str)
def test_exact_arithmetic(case):
    regcheck.assert_matches(case, solvers.solve_exactly(case))


@pytest.mark.parametrize("solver", solvers.STABLE)
@pytest.mark.parametrize("case", CASES, ids=str)
def test_stable_solvers(case, solver):
    regcheck.assert_matches(case, solvers.solve_case(case, solver))


def test_nist_certificates_pass_as_a_results_file(cli):
    certified = {
        case.id: {name: part.certified for name, part in case.references.items() if part.certified} for case in NIST
    }
    ran = cli("compare", certified, "--json", "--tag", "nist", "--require", "coefficients")
    assert (ran.code, len(certified)) == (0, 11)
    assert {check["digits"] for check in checks(ran.record, "match").values()} == {15}


def test_digits_are_counted_against_nist_and_not_r():
    record = regcheck.compare({case.id: r_values(case) for case in NIST})
    assert checks(record)["nist-filip", "coefficients"]["digits"] == 7.2
    assert checks(record)["nist-filip", "fitted"]["digits"] == 16


@pytest.mark.parametrize("case", SIMPLE, ids=str)
def test_sxy_over_sxx_by_hand(case):
    x, y = case.predictors[:, 0].tolist(), case.y.tolist()
    x_mean, y_mean = sum(x) / len(x), sum(y) / len(y)
    sxx = sum((a - x_mean) ** 2 for a in x)
    sxy = sum((a - x_mean) * (b - y_mean) for a, b in zip(x, y, strict=True))
    regcheck.assert_matches(case, {"sxx": sxx, "sxy": sxy, "coefficients": [y_mean - sxy / sxx * x_mean, sxy / sxx]})


@pytest.mark.parametrize("case", BASIC, ids=str)
def test_normal_equations_on_the_basic_cases(case):
    regcheck.assert_matches(case, solvers.solve_case(case, solvers.normal_equations))


@pytest.mark.parametrize("case", BASIC, ids=str)
def test_projection_matrices(case):
    x, y, n = case.x, case.y, case.n_rows
    i, h = np.eye(n), x @ np.linalg.pinv(x)
    j = np.full((n, n), case.intercept / n)
    total, regression, residual = (y @ matrix @ y for matrix in (i - j, h - j, i - h))
    regcheck.assert_matches(case, {"ss_total": total, "ss_regression": regression, "ss_residual": residual})
    regcheck.assert_matches(case, {"ss_total": regression + residual})
