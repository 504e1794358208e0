"""Causes are named when they reproduce the numbers, and only then."""

import math

import numpy as np
import pytest
from support import CASES, causes, checks, r_value, r_values
from wrong_results import WRONG, ols

import regcheck
from regcheck.explain.catalogue import CAUSES
from regcheck.model.quantities import QUANTITIES
from regcheck.results.objects import plain

pytestmark = pytest.mark.filterwarnings("ignore")
EACH_WRONG = pytest.mark.parametrize(("cause", "id", "make"), WRONG, ids=[f"{cause} on {id}" for cause, id, _ in WRONG])


def test_every_cause_is_exposed():
    assert {cause for cause, _, _ in WRONG} == set(CAUSES)


@EACH_WRONG
def test_the_cause_is_named_alone(cause, id, make):
    record = regcheck.compare({id: make(regcheck.case(id))})
    assert {tuple(check["causes"]) for check in record["checks"] if check["differing"]} == {(cause,)}
    assert record["passed"] == (CAUSES[cause].kind == "improvement")


def with_a_second_fault(value):
    if isinstance(value, dict):
        return {label: with_a_second_fault(item) for label, item in value.items()}
    return np.nan_to_num(value, posinf=1) * 1.0123 + 1e-9


@EACH_WRONG
def test_accepting_it_passes_but_hides_no_second_fault(cause, id, make):
    if cause == "lost-digits":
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


@pytest.mark.parametrize("size", [1e-3, 0.1])
def test_random_errors_come_out_unexplained(size):
    random = np.random.default_rng(1)
    results = {
        case.id: {
            name: values * (1 + size * random.uniform(0.5, 2, len(values)) * random.choice([-1, 1], len(values)))
            for name, values in r_values(case).items()
            if QUANTITIES[name].kind != "count"
        }
        for case in CASES
    }
    record = regcheck.compare(results)
    assert record["totals"]["mismatch"] > 1500
    assert causes(record) == set()


@pytest.mark.parametrize("id", ["ad-spend", "amazon", "uneven-weights", "dummy-trap", "interaction"])
def test_a_random_error_in_one_quantity_alone_is_unexplained(id):
    random = np.random.default_rng(2)
    for name, values in r_values(regcheck.case(id)).items():
        for size in (1e-6, 1e-2):
            noisy = values * (1 + size * random.uniform(1, 2, len(values)))
            assert not causes(regcheck.compare({id: {"n_obs": r_value(id, "n_obs"), name: noisy}})), (name, size)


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
def test_every_difference_of_a_real_library_has_a_name(cli, library):
    record = cli("run", "--with", library, "--json").record
    differences = checks(record, "mismatch")
    assert [key for key, check in differences.items() if not check["causes"]] == []
    assert "error" not in {case["status"] for case in record["cases"]}
    assert differences["timestamps" if library == "statsmodels" else "mixed-scales", "coefficients"]["causes"] == [
        "rank-cutoff"
    ]


def test_no_cause_is_named_for_what_the_core_gives_without_one(own_case):
    description = own_case / "case.yaml"
    [sigma], slope = r_value("ad-spend", "sigma"), r_value("ad-spend", "coefficients")[1]
    description.write_text(description.read_text().replace(repr(sigma), "2.5").replace(repr(slope), "2.5"))
    results = {"mine": {"sigma": sigma, "coefficients": r_value("ad-spend", "coefficients")}}
    record = regcheck.compare(results, fixtures=own_case, accept=["reordered", "residual-sign"])
    assert (record["totals"]["mismatch"], causes(record)) == (2, set())
