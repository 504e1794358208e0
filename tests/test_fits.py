"""The bundled Python adapters, and fitted models in place of values."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import linregress
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from statsmodels.stats.anova import anova_lm
from support import checks, r_value

import regcheck
from regcheck.adapters import with_scikit_learn, with_scipy, with_statsmodels
from regcheck.model.model import Model
from regcheck.references.exact_case import exact_case

pytestmark = pytest.mark.filterwarnings("ignore")

AD_SPEND, INTERACTION = regcheck.case("ad-spend"), regcheck.case("interaction")
CONVENTIONS = ["aic-without-sigma", "robust-p-from-normal", "qq-weibull"]


def request_for(case, **changes):
    named = {"formula": case.formula, "data": case.data_columns, "levels": case.levels, "lag": case.lag}
    return case.problem._asdict() | named | changes


def verdicts(id, values):
    return {name: check["verdict"] for (_, name), check in checks(regcheck.compare({id: values})).items()}


def with_model(case, formula, columns, terms, assign, x, **changes):
    model = Model(formula, columns, terms, assign, case.n_rows, levels=case.levels, has_offset="offset" in changes)
    problem = case.problem._replace(x=x, new_x=None, columns=columns, terms=terms, assign=assign, **changes)
    return exact_case("mine", model, problem, case.data_columns)


def test_a_factor_reaches_statsmodels_as_a_factor():
    case = regcheck.case("factor-after-numeric")
    data = case.data_columns | {"g": [float("abc".index(level)) for level in case.data_columns["g"]]}
    names = {"terms": ["x", "factor(g)"], "columns": ["(Intercept)", "x", "factor(g)1", "factor(g)2"]}
    values = with_statsmodels.answer(request_for(case, formula="y ~ x + factor(g)", data=data, levels={}, **names))
    as_users_get = anova_lm(smf.ols("y ~ x + C(g)", pd.DataFrame(data)).fit())["sum_sq"]
    assert values["anova_sum_sq"]["factor(g)"] == pytest.approx(as_users_get["C(g)"])
    assert values["anova_sum_sq"]["factor(g)"] != pytest.approx(r_value(case.id, "anova_sum_sq")[1])


def test_without_a_formula_there_are_no_anova_tables():
    values = with_statsmodels.answer(request_for(INTERACTION, formula=None))
    assert not [name for name in values if name.startswith(("anova", "type"))]
    assert verdicts("interaction", values)["coefficients"] == "match"


def test_another_coding_of_the_same_fit_is_no_error():
    case = regcheck.case("two-way-treatment")
    cells = [(a, b) for b in case.levels["b"] for a in case.levels["a"]]
    x = np.column_stack([np.ones(case.n_rows), *((case.data["a"] == a) & (case.data["b"] == b) for a, b in cells)])
    case = with_model(case, "y ~ a:b", ["(Intercept)", *(f"a{a}:b{b}" for a, b in cells)], ["a:b"], [0] + [1] * 6, x)
    values = with_statsmodels.answer(request_for(case))
    assert "coefficients" not in values
    for given in (values, smf.ols("y ~ a:b", case.data).fit()):
        regcheck.assert_matches(case, given, accept=CONVENTIONS, require=["fitted", "anova_f", "sigma"])


@pytest.mark.parametrize("id", ["few-clusters", "clusters-weights-missing", "ordered-factor", "two-way-treatment"])
def test_statsmodels_gives_the_rest_of_an_analysis(id):
    found = verdicts(id, with_statsmodels.answer(request_for(regcheck.case(id))))
    expected = ["hc0_vcov", "hc1_std_errors", "hac_std_errors", "type3_sum_sq", "residual_variance"]
    expected += ["cluster_vcov"] if "cluster" in id else ["dffits", "covratio"]
    assert {name: found[name] for name in expected} == dict.fromkeys(expected, "match")


def test_one_quantity_that_raises_costs_no_other():
    assert (
        verdicts("more-columns", with_statsmodels.answer(request_for(regcheck.case("more-columns"))))["n_obs"]
        == "match"
    )


@pytest.mark.parametrize("adapter", [with_statsmodels, with_scikit_learn, with_scipy])
def test_an_offset_is_subtracted_and_added_back(adapter):
    names = (AD_SPEND.columns, AD_SPEND.terms, AD_SPEND.assign)
    case = with_model(AD_SPEND, None, *names, AD_SPEND.x, offset=np.arange(10.0) ** 2)
    values = adapter.answer(request_for(case))
    regcheck.assert_matches(
        case, {name: values[name] for name in {"coefficients", "fitted", "residuals"} & set(values)}
    )


@pytest.mark.parametrize(
    ("adapter", "fit"),
    [
        (with_statsmodels, lambda data: smf.ols("y ~ x", data).fit()),
        (with_scikit_learn, lambda data: LinearRegression().fit(data[["x"]], data["y"])),
        (with_scipy, lambda data: linregress(data["x"], data["y"])),
    ],
)
def test_a_fit_is_judged_as_its_adapter_is(adapter, fit):
    found = verdicts("ad-spend", fit(AD_SPEND.data))
    assert found == verdicts("ad-spend", adapter.answer(request_for(AD_SPEND)))
    assert found["coefficients"] == found["r_squared"] == "match"


@pytest.mark.parametrize(
    ("id", "fit"),
    [
        ("ad-spend", lambda case: sm.OLS(case.y, sm.add_constant(case.predictors, prepend=False)).fit()),
        ("ad-spend", lambda case: smf.ols("y ~ spend", case.data.rename(columns={"x": "spend"})).fit()),
        ("ad-spend", lambda case: LinearRegression(fit_intercept=False).fit(case.x, case.y[:, None])),
        ("missing-values", lambda case: smf.ols(case.formula, case.data).fit()),
        ("missing-values", lambda case: linregress(case.data.dropna()["x"], case.data.dropna()["y"])),
        ("uneven-weights", lambda case: LinearRegression().fit(case.predictors, case.y, case.weights / 7)),
        ("duplicate-column", lambda case: smf.ols("y ~ x + z", case.data).fit()),
        (
            "factor-after-numeric",
            lambda case: LinearRegression().fit(
                pd.get_dummies(case.data[["g", "x"]], drop_first=True).iloc[:, ::-1], case.y
            ),
        ),
    ],
)
def test_fits_as_users_make_them(id, fit):
    case = regcheck.case(id)
    regcheck.assert_matches(case, fit(case), accept=[*CONVENTIONS, "qq-filliben"], require="coefficients")


def test_rows_in_another_order_go_by_their_index():
    found = verdicts("ad-spend", smf.ols("y ~ x", AD_SPEND.data.sample(frac=1, random_state=1)).fit())
    assert found["residuals"] == found["dfbetas"] == found["vcov"] == "match"


FITS = {
    "statsmodels": lambda x, y: sm.OLS(y, sm.add_constant(x)).fit(),
    "scikit-learn": lambda x, y: LinearRegression().fit(x[:, None], y),
    "scipy": linregress,
}
OTHER_DATA = {
    "each row twice": lambda x, y: (np.tile(x, 2), np.tile(y, 2)),
    "a row short": lambda x, y: (x[1:], y[1:]),
    "another response": lambda x, y: (x, y + 1),
    "the same line on other x": lambda x, y: (x + 2 * (x - x.mean()), y + 2 * (x - x.mean()) * linregress(x, y).slope),
}


@pytest.mark.parametrize("library", FITS)
@pytest.mark.parametrize("change", OTHER_DATA)
def test_a_fit_on_other_data_does_not_pass(library, change):
    fit = FITS[library](*OTHER_DATA[change](AD_SPEND.predictors[:, 0], AD_SPEND.y))
    with pytest.raises((AssertionError, regcheck.RegcheckError)):
        regcheck.assert_matches(AD_SPEND, fit, accept=[*CONVENTIONS, "qq-filliben"])


@pytest.mark.parametrize(
    ("id", "fit", "message"),
    [
        ("ad-spend", lambda case: sm.OLS(case.y, case.x), "not a fitted linear model"),
        ("ad-spend", lambda case: LinearRegression(), "not a fitted linear model"),
        ("ad-spend", lambda case: make_pipeline(LinearRegression()).fit(case.x, case.y), "not a fitted linear model"),
        ("ad-spend", lambda case: LinearRegression().fit(case.x, case.y), "an intercept of its own"),
        ("ad-spend-no-intercept", lambda case: LinearRegression().fit(case.x, case.y), "an intercept of its own"),
        ("interaction", lambda case: LinearRegression().fit(case.x[:, 1:3], case.y), "2 coefficients where R's has 5"),
        ("interaction", lambda case: linregress(case.x[:, 1], case.y), "one predictor"),
        ("interaction", lambda case: smf.ols("y ~ x * C(g, Treatment('b'))", case.data).fit(), "baseline of g"),
    ],
)
def test_a_fit_that_cannot_be_judged_says_why(id, fit, message):
    with pytest.raises(regcheck.RegcheckError, match=message):
        regcheck.assert_matches(id, fit(regcheck.case(id)))


def test_a_fit_without_its_data_says_so():
    fit = smf.ols("y ~ x", AD_SPEND.data).fit()
    fit.remove_data()
    with pytest.raises(regcheck.RegcheckError, match="remove_data"):
        regcheck.assert_matches(AD_SPEND, fit)


def test_statsmodels_frames():
    fit = smf.ols("y ~ a * b", regcheck.case("two-way-treatment").data).fit()
    frames = {"anova": anova_lm(fit), "type2": anova_lm(fit, typ=2), "type3": anova_lm(fit, typ=3)}
    for name, frame in (frames | {"conf_int": fit.conf_int()}).items():
        required = ["conf_*"] if name == "conf_int" else [f"{name}_*", "anova_df"]
        for given in (frame, {name: frame}, {name: frame.to_dict()}, {name: frame.to_dict("index")}):
            regcheck.assert_matches("two-way-treatment", given, require=required)
        with pytest.raises(AssertionError):
            regcheck.assert_matches("two-way-treatment", frame * 1.001)
    regcheck.assert_matches("two-way-treatment", frames | {"conf_int": fit.conf_int().to_numpy()}, require="conf_*")
    regcheck.assert_matches("two-way-treatment", fit.summary2().tables[1], require="p_values")
    with pytest.raises(AssertionError):
        regcheck.assert_matches("two-way-treatment", {"anova": frames["type2"]})


def test_a_failure_says_how_to_accept_it_in_python():
    with pytest.raises(AssertionError, match="accept=") as failure:
        regcheck.assert_matches(AD_SPEND, smf.ols("y ~ x", AD_SPEND.data).fit())
    assert "--accept" not in str(failure.value)
