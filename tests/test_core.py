"""`regcheck.fit` as users call it, and its invariants."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special

import regcheck
from regcheck.core.durbin_watson import _probability_negative

AD_SPEND = regcheck.case("ad-spend")
SEEDS = st.integers(0, 2**32)


def design(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(8, 40), random.integers(1, 4)
    return random, random.normal(size=(rows, columns)), random.normal(size=rows)


def assert_same(first, second, names):
    for name in names.split():
        assert_allclose(getattr(first, name), getattr(second, name), rtol=1e-8, atol=1e-11, err_msg=name)


@given(SEEDS)
def test_row_order_changes_nothing(seed):
    random, x, y = design(seed)
    order = random.permutation(len(y))
    fit, shuffled = regcheck.fit(x, y), regcheck.fit(x[order], y[order])
    assert_same(fit, shuffled, "coefficients vcov r_squared aic anova_sum_sq breusch_pagan shapiro_w")
    assert_allclose(fit.cooks_distance[order], shuffled.cooks_distance, atol=1e-11)


@given(SEEDS)
def test_rescaling_moves_only_the_units(seed):
    random, x, y = design(seed)
    scales, unit = 10.0 ** random.integers(-30, 30, x.shape[1]), 10.0 ** random.integers(-30, 30)
    fit, scaled = regcheck.fit(x, y), regcheck.fit(x * scales, y * unit)
    assert_same(fit, scaled, "rank t_values r_squared leverage rstudent durbin_watson_p_less shapiro_p_value")
    assert_allclose(scaled.coefficients * np.append(1, scales) / unit, fit.coefficients, atol=1e-11)


@given(SEEDS)
def test_whole_weights_fit_as_repeated_rows_do(seed):
    random, x, y = design(seed)
    weights = np.append(np.ones(6, int), random.integers(0, 4, len(y) - 6))
    repeated = regcheck.fit(x.repeat(weights, axis=0), y.repeat(weights))
    assert_same(regcheck.fit(x, y, weights=weights), repeated, "coefficients r_squared ss_residual anova_sum_sq")


@given(SEEDS)
def test_a_dependent_column_is_dropped_and_changes_nothing(seed):
    random, x, y = design(seed)
    wider = regcheck.fit(np.column_stack([x, x @ random.normal(size=x.shape[1]) + 2]), y)
    assert np.isnan(wider.coefficients[-1])
    assert_same(regcheck.fit(x, y), wider, "rank fitted sigma leverage durbin_watson_p_greater breusch_pagan_p_value")


@pytest.mark.parametrize(("positive", "negative"), [(1, 1), (1, 2), (5, 3), (60, 2), (400, 300)])
@pytest.mark.parametrize("ratio", [0.5, 1e-2, 1e-5])
def test_the_exact_tail_against_the_f_distribution(positive, negative, ratio):
    weights = np.array([1.0] * positive + [-ratio] * negative)
    expected = special.fdtr(positive, negative, ratio * negative / positive)
    assert _probability_negative(weights) == pytest.approx(expected, rel=1e-10, abs=1e-300)


@given(SEEDS)
def test_an_offset_is_taken_from_the_response(seed):
    random, x, y = design(seed)
    offset = random.normal(size=len(y))
    fit, less = regcheck.fit(x, y, offset=offset), regcheck.fit(x, y - offset)
    assert_same(fit, less, "coefficients residuals r_squared anova_sum_sq hc3_vcov")
    assert_allclose(fit.fitted, less.fitted + offset)


@given(SEEDS)
def test_clusters_of_one_row_give_hc1_whatever_their_labels(seed):
    random, x, y = design(seed)
    for labels in (random.permutation(len(y)), [f"firm {row}" for row in range(len(y))]):
        fit = regcheck.fit(x, y, cluster=labels)
        assert_allclose(fit.cluster_vcov, fit.hc1_vcov, atol=1e-12)


def test_a_tall_design_with_a_dependent_and_a_rare_column():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 20_001))
    x, y = np.column_stack([a, b + 1e4, a - b, np.arange(len(a)) > 19_990]), a + random.normal(size=len(a))
    fit = regcheck.fit(x, y)
    regcheck.assert_matches(
        regcheck.make_case(x, y), {name: getattr(fit, name) for name in ("coefficients", "hc3_vcov", "leverage")}
    )


def test_more_columns_than_rows():
    fit = regcheck.fit(np.random.default_rng(0).normal(size=(3, 5)), [1, 2, 4])
    assert np.isnan(fit.coefficients).tolist() == [False] * 3 + [True] * 3
    assert_allclose(fit.fitted, [1, 2, 4])


def test_no_n_by_n_matrix_is_made():
    x = np.random.default_rng(0).normal(size=20_000)
    fit = regcheck.fit(x, np.sin(x))
    fit.vary(x=fit.x[:20], y=fit.y[:20]).smooth_by_index.sum()  # imports are not the fit's memory
    names = ("cooks_distance", "durbin_watson_p_less", "smooth_by_fitted", "hc3_vcov", "hac_vcov", "dfbetas")
    tracemalloc.start()
    values = [getattr(fit, name, None) for name in names]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert all(np.isfinite(value).all() for value in values)
    assert peak < 20_000**2 / 4


def test_frames_give_their_names_and_predict_finds_columns_by_them():
    case = regcheck.case("correlated-predictors")
    fit = regcheck.fit(case.data[["x1", "x2", "x3"]].astype("Float64"), case.data["y"])
    new = case.new_data[["x3", "x1", "x2"]]
    predicted, lower, upper = fit.predict(new, "prediction").T
    values = {"predicted": predicted, "prediction_lower": lower, "prediction_upper": upper}
    regcheck.assert_matches(case, values | {"mean_upper": fit.predict(new, "confidence")[:, 2]})
    assert fit.predict(case.new_predictors[0]) == pytest.approx(predicted[:1])
    with pytest.raises(ValueError, match="needs"):
        fit.predict(new[["x1", "x2"]])


def test_later_changes_to_the_inputs_do_not_reach_the_fit():
    x, y = AD_SPEND.predictors, AD_SPEND.y
    fit = regcheck.fit(x, y)
    x[:], y[:] = 0, 0
    regcheck.assert_matches(AD_SPEND, {"residuals": fit.residuals})


def test_it_prints_as_summary_does(snapshot):
    snapshot("fit.txt", f"{regcheck.fit(AD_SPEND.data['x'], AD_SPEND.y)}\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": [1, 2, 3], "y": [1, 2]}, "x has 3 rows, but y has 2"),
        ({"x": [1, np.inf, 3]}, "x holds an infinity in row 2"),
        ({"weights": [1, 1, -1]}, "must not be negative, but row 3"),
        ({"x": [], "y": []}, "no rows"),
        ({"weights": [0, 0, 0]}, "no rows"),
        ({"x": ["a", "b", "c"]}, "real numbers"),
        ({"y": [1j, 2, 3]}, "real numbers"),
        ({"y": [[1, 2], [3, 4], [5, 6]]}, "one column"),
        ({"level": 95}, "between 0 and 1"),
        ({"x": [0, 0, 0], "intercept": False}, "every column is 0"),
        ({"x": pd.Series([1, 2, 3]), "y": pd.Series([1, 2, 4], index=[2, 1, 0])}, "different indexes"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        regcheck.fit(**{"x": [1, 2, 3], "y": [1, 2, 4]} | arguments)
