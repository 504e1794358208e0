"""Causes are named when they reproduce the numbers, and only then."""

import math
import tomllib

import numpy as np
import pytest
from support import causes, checks, r_value
from wrong_results import WRONG, ols

import regcheck
from regcheck.core.model import Fit
from regcheck.errors import suggestion
from regcheck.explain.catalogue import CAUSES
from regcheck.model.case import Case
from regcheck.reports.terminal import terminal_report
from regcheck.results.objects import plain

pytestmark = pytest.mark.filterwarnings("ignore")
EACH_WRONG = pytest.mark.parametrize(("cause", "id", "make"), WRONG, ids=[f"{cause} on {id}" for cause, id, _ in WRONG])


def test_every_cause_is_exposed():
    elsewhere = {"dw-exact", "singular-determinant"}  # on a match, and beside another cause in statsmodels' run
    assert {cause for cause, _, _ in WRONG} == set(CAUSES) - elsewhere


@EACH_WRONG
def test_the_cause_is_named_alone(cause, id, make):
    record = regcheck.compare({id: make(regcheck.case(id))})
    assert {tuple(check["causes"]) for check in record["checks"] if check["differing"]} == {(cause,)}
    assert not record["passed"]


def with_a_second_fault(value):
    if isinstance(value, dict):
        return {label: with_a_second_fault(item) for label, item in value.items()}
    return np.nan_to_num(value, posinf=1) * 1.0123 + 1e-9


@EACH_WRONG
def test_accepting_it_passes_but_hides_no_second_fault(cause, id, make):
    if CAUSES[cause].inferred:
        with pytest.raises(regcheck.RegcheckError, match="inferred"):
            regcheck.compare({id: make(regcheck.case(id))}, accept=cause)
        return
    values = plain(make(regcheck.case(id)))
    record = regcheck.compare({id: values}, accept=cause)
    assert record["passed"]
    for name, value in values.items():
        assert not regcheck.compare({id: values | {name: with_a_second_fault(value)}}, accept=cause)["passed"]


def test_an_accepted_convention_is_held_to_the_usual_tolerance():
    aic = r_value("ad-spend", "aic")[0] - 2
    assert regcheck.compare({"ad-spend": {"aic": aic * (1 + 1e-8)}}, accept="aic-without-sigma")["passed"]
    assert not regcheck.compare({"ad-spend": {"aic": aic * (1 + 2e-8)}}, accept="aic-without-sigma")["passed"]


def test_a_count_off_by_one_does_not_accuse_the_model():
    assert not causes(regcheck.compare({"ad-spend": {"df_residual": 9}}))


def test_right_coefficients_rule_out_another_model():
    through_origin = r_value("ad-spend-no-intercept", "sigma")
    assert causes(regcheck.compare({"ad-spend": {"sigma": through_origin}})) == {"intercept-omitted"}
    both = {"sigma": through_origin, "coefficients": r_value("ad-spend", "coefficients")}
    assert not causes(regcheck.compare({"ad-spend": both}))
    assert not regcheck.compare({"ad-spend": both}, accept="intercept-omitted")["passed"]


def test_causes_combine_in_a_single_number():
    fit = ols(regcheck.case("zero-weight"))
    p = math.erfc(abs(fit.tvalues[1]) / math.sqrt(2)) / 2
    results = {"zero-weight": {"p_values": {"x": p}}}
    three = {"zero-weights-counted", "normal-for-t", "one-sided-p"}
    assert causes(regcheck.compare(results)) == three
    assert not regcheck.compare(results, accept=three - {"one-sided-p"})["passed"]
    assert regcheck.compare(results, accept=three)["passed"]


def test_causes_combine_with_rounding_and_order():
    fit = ols(regcheck.case("ad-spend"))
    assert causes(regcheck.compare({"ad-spend": {"aic": round(fit.aic, 3)}})) == {"aic-without-sigma", "rounded"}
    assert causes(regcheck.compare({"ad-spend": {"coef": fit.params[::-1].round(4)}})) == {"reordered", "rounded"}


def test_a_known_failure_covers_only_what_it_names():
    results = {"ad-spend": {"sigma": 1.5, "aic": 1.5}, "amazon": {"sigma": 1.5}}
    record = regcheck.compare(results, accept=["ad-*/sigma", "heights/*", "ad-spend/bic", "qq-weibull"])
    assert set(checks(record, "accepted")) == {("ad-spend", "sigma")}
    assert not record["passed"]
    assert [each["name"] for each in record["acceptances"] if each["stale"]] == ["ad-spend/bic", "qq-weibull"]


@pytest.mark.parametrize("library", ["statsmodels", "scikit-learn"])
def test_every_difference_of_a_real_library_has_a_name_and_fits_one_screen(cli, library):
    record = cli("run", "--with", library, "--json").record
    differences = checks(record, "mismatch")
    assert [key for key, check in differences.items() if not check["causes"]] == []
    assert "error" not in {case["status"] for case in record["cases"]}
    assert differences["timestamps" if library == "statsmodels" else "mixed-scales", "coefficients"]["causes"] == [
        "rank-cutoff"
    ]
    lines = terminal_report(record).splitlines()
    assert len(lines) <= 60 < len(terminal_report(record, verbose=True).splitlines()) + 20
    if library == "statsmodels":
        assert differences["dummy-trap", "covratio"]["causes"] == ["singular-determinant"]
        start = lines.index("  [accept]")
        accepted = tomllib.loads("\n".join(lines[start : lines.index("", start)]))["accept"]
        assert set(accepted) == {cause["id"] for cause in record["causes"] if cause["kind"] == "convention"}
        assert "rank-cutoff (bug)" in "".join(lines[:start])


def test_no_cause_is_named_for_what_the_core_gives_without_one():
    case = regcheck.case("ad-spend")
    other = {name: case.references[name]._replace(values=[2.5] * size) for name, size in [("sigma", 1), ("fitted", 10)]}
    moved = Case("moved", case.model, case.inputs, case.answers._replace(references=other), case.about)
    with pytest.raises(AssertionError, match="2 of 2 differ") as failure:
        regcheck.assert_matches(moved, {name: r_value("ad-spend", name) for name in other}, accept="residual-sign")
    assert "explains" not in str(failure.value)
    assert "yours = " not in str(failure.value)


def test_the_core_does_not_vouch_for_an_exact_durbin_watson_p_value(monkeypatch):
    monkeypatch.setitem(Fit.steps, "durbin_watson_tails", lambda fit: (0.123, 0.877))
    assert not regcheck.compare({"heights": {"durbin_watson_p_greater": 0.123}}, accept="dw-exact")["passed"]


@pytest.mark.parametrize("answer", ["values", "exact"])
def test_a_cause_may_start_from_either_right_answer(answer):
    [less] = getattr(regcheck.case("factor-after-numeric").references["durbin_watson_p_less"], answer)
    for value, cause in [(less, "dw-other-alternative"), (round(1 - less, 5), "rounded")]:
        assert causes(regcheck.compare({"factor-after-numeric": {"durbin_watson_p_greater": value}})) == {cause}


@pytest.mark.parametrize(
    "results",
    [
        {"dummy-trap": {"durbin_watson_p_greater": 0, "durbin_watson_p_less": 1}},
        {"amazon": {"sigma": 1}},
        {"tiny-x": {"r_squared": 0}},
        {"nist-noint1": {"durbin_watson": 0}},
        {"nist-filip": {"coefficients": [0] * 11}},
        {"heights": {"f_p_value": 0}, "father-son": {"f_p_value": r_value("father-son", "f_p_value")}},
        {"zero-weight": {"n_obs": 20, "df_residual": 16}},
        {"ad-spend": {"ss_total": 3828, "r_squared": r_value("ad-spend", "r_squared")}},
        {"perfect-fit": {"p_values": [0.9, 0.9], "durbin_watson": 5}},
    ],
    ids=str,
)
def test_no_wrong_accusation(results):
    record = regcheck.compare(results)
    assert record["totals"]["mismatch"]
    assert causes(record) == set()


def test_accepting_a_cause_passes_nothing_that_it_does_not_name():
    assert not regcheck.compare(
        {"ad-spend": {"df_model": 2, "r_squared": 0.849737997450786}}, accept="uncentred-r-squared"
    )["passed"]
    assert not regcheck.compare({"tiny-x": {"r_squared": 0, "n_obs": 15}}, accept="rank-cutoff")["passed"]
    for name, other, accepted in [
        ("std_errors", "hc2_std_errors", "hc1-errors"),
        ("anova_f", "type3_f", "anova-type-2"),
    ]:
        assert not regcheck.compare({"interaction": {name: r_value("interaction", other)}}, accept=accepted)["passed"]


def test_a_cause_that_spares_a_like_case_is_only_described():
    results = {id: {"aic": r_value(id, "aic")[0] - 2 * (id == "ad-spend")} for id in ("ad-spend", "amazon", "heights")}
    check = checks(regcheck.compare(results))["ad-spend", "aic"]
    assert (check["causes"], check["pattern"]) == ([], "yours = R - 2")
    assert regcheck.compare(results, accept="aic-without-sigma")["passed"]


def test_a_cause_may_strike_one_kind_of_case():
    results = {id: {"aic": r_value(id, "aic")[0] - 2 * ("weight" in id)} for id in ("ad-spend", "uneven-weights")}
    assert causes(regcheck.compare(results)) == {"aic-without-sigma"}


@pytest.mark.parametrize("vcov", [0.18, None])
def test_a_dropped_column_is_a_rank_cutoff(vcov):
    y = regcheck.case("large-offset").y
    answer = {"coefficients": [y.mean(), None], "vcov": [y.var(ddof=1) / 10]}
    if vcov:
        answer = {"coefficients": [2.3198, None], "vcov": [vcov]}
    found = checks(regcheck.compare({"large-offset": answer}), "mismatch")
    assert [check["causes"][:1] for check in found.values()] == [["rank-cutoff"]] * 2


def test_digits_lost_in_a_sum_are_named_wherever_they_show():
    case = regcheck.case("timestamps")
    x, y, n = case.x[:, 1], case.y, case.n_rows
    slope = (x @ y - x.sum() * y.sum() / n) / (x @ x - x.sum() ** 2 / n)
    rss = y @ y - y.sum() ** 2 / n - slope * (x @ y - x.sum() * y.sum() / n)
    answer = {"coef": [y.mean() - slope * x.mean(), slope], "ss_residual": rss, "sigma": math.sqrt(rss / (n - 2))}
    found = checks(regcheck.compare({case.id: answer}), "mismatch")
    assert [check["causes"] for check in found.values()] == [["lost-digits"]] * 3


def test_a_name_that_was_split_or_misspelt_says_what_to_write():
    for name, advice in [("anova-marginal", "anova-type-2 and anova-type-3"), ("rouned", "Did you mean rounded")]:
        with pytest.raises(regcheck.RegcheckError, match=advice):
            regcheck.compare({"ad-spend": {"n_obs": 10}}, accept=name)
    assert suggestion("covratio", ["correlation"], "no idea") == "no idea"


def test_an_impossible_value_gets_only_a_cause_seen_elsewhere_and_never_passes():
    results = {id: {"log_likelihood": -math.inf} for id in ("zero-weight", "saturated-by-zero-weight")}
    check = checks(regcheck.compare(results, accept="zero-weights-counted"))[
        "saturated-by-zero-weight", "log_likelihood"
    ]
    assert (check["causes"], check["fails"]) == (["zero-weights-counted"], True)
    del results["zero-weight"]
    assert causes(regcheck.compare(results)) == set()
