"""The exact answer: that it is right, that it cures R's own rounding, and that it still catches small errors."""

import math
from fractions import Fraction

import numpy as np
import pytest
import solvers
from awkward import assert_no_alarm, assert_one_in_a_million_fails, awkward
from scipy import special
from support import CASES, allowed, checks, core_values

import regcheck
from regcheck.model.quantities import QUANTITIES
from regcheck.references.exact_case import exact_case, is_clear_cut
from regcheck.references.residual_checks import _chance_positive


def made(seed):
    formula, data, weights = awkward(seed)
    a, g = np.array(data.get("a", 0)), np.array(data.get("g", "")) == "v"
    columns = {"a": a, "b": data.get("b"), "g": g}
    x = [column for name, column in columns.items() if name in data] + ([a * g] if "*" in formula else [])
    return regcheck.make_case(np.column_stack(x), data["y"], "0" not in formula, data.get(weights))


@pytest.mark.parametrize("case", CASES, ids=str)
def test_it_is_rs_answer_except_where_a_package_is_known_to_err(case):
    exact = exact_case(case.id, case.model, case.problem)
    assert exact.kept.columns == case.kept.columns
    for name in case.references.keys() & exact.references.keys():
        is_lost = case.id == "tiny-response" and name.startswith("hc")  # sandwich takes tiny scores for 0
        if "durbin_watson_p" not in name and not is_lost:
            r, ours = case.references[name], exact.references.unmeasured(name)
            for value, noise, own in zip(r.values, r.noise, ours, strict=True):
                assert noise == math.inf or own == pytest.approx(value, abs=allowed(name, value, noise), nan_ok=True)


def test_the_last_bit_of_a_badly_conditioned_fit_against_fractions():
    case = regcheck.case("nist-filip")
    x, y = (np.vectorize(Fraction)(part) for part in (case.x, case.y))
    system = np.column_stack([x.T @ x, x.T @ y])
    for pivot in range(len(system)):
        row = system[pivot] / system[pivot, pivot]
        system = system - np.outer(system[:, pivot], row)
        system[pivot] = row
    references = regcheck.make_case(case.predictors, case.y, tol=1e-10).references
    assert list(references["coefficients"].values) == system[:, -1].astype(float).tolist()
    assert list(references["residuals"].values) == (y - x @ system[:, -1]).astype(float).tolist()


@pytest.mark.parametrize(("positive", "negative"), [(1, 1), (1, 2), (5, 3), (2, 60), (400, 300), (900, 1000)])
@pytest.mark.parametrize("ratio", [2, 1e2, 1e5])
def test_the_true_tail_against_the_f_distribution(positive, negative, ratio):
    expected = special.fdtrc(positive, negative, ratio * negative / positive)
    found = _chance_positive(np.array([1.0] * positive + [-ratio] * negative))
    assert found == pytest.approx(expected, rel=1e-10, abs=1e-300)


@pytest.mark.parametrize("seed", range(40))
def test_awkward_data_raise_no_alarm_and_hide_no_error(seed):
    case = made(seed)
    assert_no_alarm(case)
    assert_one_in_a_million_fails(case)


def test_the_core_cannot_vouch_for_its_own_durbin_watson(monkeypatch):
    from regcheck.core import durbin_watson

    right = durbin_watson.exact_tails
    monkeypatch.setattr(durbin_watson, "exact_tails", lambda d, basis: right(1.1 * d, basis))
    record = regcheck.compare({"amazon": core_values(regcheck.case("amazon"))}, accept="dw-exact")
    assert {name for _, name in checks(record, "mismatch")} == {n for n in QUANTITIES if "durbin_watson_p" in n}


def test_either_answer_passes_and_what_lies_between_fails():
    reference = regcheck.case("factor-after-numeric").references["durbin_watson_p_greater"]
    [r], [exact] = reference.values, reference.exact
    for value, passes in ((r, True), (exact, True), ((r + exact) / 2, False)):
        assert regcheck.compare({"factor-after-numeric": {"durbin_watson_p_greater": value}})["passed"] == passes


def test_a_made_case_is_never_said_to_be_against_r():
    case = regcheck.make_case([1, 2, 3, 5], [1, 3, 2, 6], weights=[1, 2, 1, 0.5], level=0.9, new_x=[4, None])
    regcheck.assert_matches(case, solvers.solve_case(case, solvers.scaled_svd))
    regcheck.assert_matches(case, core_values(case), require="*")
    with pytest.raises(AssertionError, match="against the exact answer") as failure:
        regcheck.assert_matches(case, {"sigma": 1})
    assert "against R" not in str(failure.value)


def test_a_sum_that_is_0_may_be_the_difference_of_two_rounding_errors():
    case = regcheck.make_case(np.empty((2, 0)), [1, 1])
    regcheck.assert_matches(case, {"ss_regression": -2.2e-31})
    with pytest.raises(AssertionError):
        regcheck.assert_matches(case, {"ss_regression": 1e-20})


def test_a_flat_matrix_of_two_possible_shapes_is_refused():
    a, b = np.sin(range(8)), np.cos(range(8))
    x, y = np.column_stack([a, b, a + b]), [1, 3, 2, 5, 4, 7, None, None]
    case, dfbetas = regcheck.make_case(x, y), regcheck.fit(x, y).dfbetas
    regcheck.assert_matches(case, {"dfbetas": dfbetas})
    with pytest.raises(regcheck.RegcheckError, match="6 by 4 or 8 by 3"):
        regcheck.assert_matches(case, {"dfbetas": dfbetas.ravel()})


@pytest.mark.parametrize("dfbetas", [[[None, None]], [[None], [None]]])
def test_a_matrix_of_one_row_or_column_shows_its_shape(dfbetas):
    regcheck.assert_matches(regcheck.make_case([1, 2], [1, 3], weights=[1, None]), {"n_obs": 1, "dfbetas": dfbetas})


def test_perfection_and_leverage_are_decided_exactly():
    groups = np.repeat([0, 1], 500)
    tied = regcheck.make_case(groups, np.where(groups, 19.99, 9.99)).references
    assert (tied["sigma"].values[0], "perfect" in tied["t_values"].unchecked) == (0, True)
    assert "constant" in regcheck.make_case(np.arange(500), np.full(500, 0.1)).references["r_squared"].unchecked
    alone = regcheck.make_case(np.column_stack([np.arange(6), np.arange(6) == 2]), np.sin(range(6))).references
    assert np.isinf(alone["rstandard"].noise).tolist() == [False, False, True, False, False, False]


@pytest.mark.parametrize(("gap", "is_clear"), [(1, True), (1e-6, False), (1e-9, False), (0, True)])
def test_a_column_near_a_cut_off_is_not_clear_cut(gap, is_clear):
    x = np.arange(8.0)
    assert is_clear_cut(regcheck.make_case(np.column_stack([x, 2 * x + gap * np.sin(x)]), np.cos(x))) == is_clear


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": [1, 2]}, "x has 3 rows, but y has 2"),
        ({"weights": [0, 0, 0]}, "no rows"),
        ({"x": [0, 0, 0], "intercept": False}, "every column is 0"),
        ({"cluster": ["a", None, "b"]}, "cluster is missing"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        regcheck.make_case(**{"x": [1, 2, 3], "y": [1, 2, 4]} | arguments)
