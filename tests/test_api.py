"""The Python interface."""

import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from support import r_value

import regcheck

A, B = r_value("ad-spend", "coefficients")
RESIDUALS = pd.Series(r_value("missing-values", "residuals"))
VCOV = pd.DataFrame(np.reshape(r_value("ad-spend", "vcov"), (2, 2)), ["const", "x"], ["const", "x"])


@pytest.mark.parametrize(
    ("id", "values"),
    [
        ("ad-spend", {"coefficients": (np.float64(A), Decimal(B))}),
        ("ad-spend", {"coefficients": np.array([[A], [B]]), "n_obs": np.int64(10)}),
        ("ad-spend", {"coefficients": pd.Series({"x": B, "Intercept": A})}),
        ("ad-spend", {"coefficients": pd.DataFrame({"estimate": {"x": B, "Intercept": A}})}),
        ("ad-spend", {"vcov": VCOV.iloc[::-1]}),
        ("ad-spend", pd.Series({"n_obs": 10, "rank": 2})),
        ("missing-values", {"residuals": RESIDUALS.dropna()}),
        ("missing-values", {"residuals": RESIDUALS.dropna().sample(frac=1, random_state=0)}),
        ("missing-values", {"residuals": RESIDUALS.dropna().reset_index(drop=True)}),
        ("missing-values", {"residuals": RESIDUALS.set_axis(range(1, 17))}),
        ("missing-values", {"residuals": RESIDUALS.astype("Float64")}),
        ("missing-values", {"residuals": np.ma.masked_invalid(RESIDUALS.to_numpy())}),
    ],
)
def test_values_are_taken_as_they_come(id, values):
    regcheck.assert_matches(id, values, require=list(values.keys()))


def test_labels_win_over_position():
    with pytest.raises(AssertionError, match="reordered"):
        regcheck.assert_matches("ad-spend", {"coefficients": pd.Series({"x": A, "Intercept": B})})


@pytest.mark.parametrize(
    "values", [{}, {"sigma": True}, {"sigma": 1j}, {"coef": {A, B}}, {"coef": pd.Series([A, A], ["x", "x"])}]
)
def test_nothing_or_nonsense_is_no_pass(values):
    with pytest.raises(regcheck.RegcheckError):
        regcheck.assert_matches("ad-spend", values)


def test_a_selection_of_nothing_raises():
    with pytest.raises(regcheck.RegcheckError, match="no case has the tag"):
        regcheck.cases(tag="basics")


def test_a_case_of_your_own(own_case):
    for folder in (own_case, own_case.parent):
        [case] = regcheck.cases(fixtures=folder)
        assert (str(case), case.x.shape, case.predictors.shape) == ("mine", (10, 2), (10, 1))
        regcheck.assert_matches(case, {"coefficients": [A, B]})


def test_compare_returns_what_json_prints(cli):
    printed = cli("compare", {"ad-spend": {"coefficients": [A, None]}}, "--json").record
    assert regcheck.compare("results") == printed


def test_pytest_shows_the_explanation_and_none_of_our_frames(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "import regcheck\n"
        "def test_wrong(): regcheck.assert_matches('ad-spend', {'sigma': 6.919565217391307})\n"
        "def test_misspelt(): regcheck.assert_matches('ad-spend', {'sgima': 1})\n"
    )
    shown = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert "variance-for-sigma (bug) explains 1 difference" in shown
    assert "Did you mean sigma" in shown
    assert "regcheck/" not in shown
