"""A value passes near R's or near the exact answer, and nowhere between."""

import math

import pytest
from support import CASES, checks

import regcheck
from regcheck.judge.intervals import passing_intervals
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.model.reference import Reference
from regcheck.reports.junit import junit_report
from regcheck.reports.markdown import markdown_report
from regcheck.reports.terminal import terminal_report
from regcheck.results.sources import Source
from regcheck.store.suite import Suite
from regcheck.verdict.assemble import reach_verdict
from regcheck.verdict.rules import Rules


def case_with(versions=None, **references):
    case = regcheck.case("ad-spend")
    answers = case.answers._replace(references={**case.references, **references})
    answers = answers if versions is None else answers._replace(versions=versions)
    return Case(case.id, case.model, case.inputs, answers, case.about)


def judged(case, values, baseline=None, **rules):
    suite = Suite(holding=[case])
    old = baseline and Source("old", {case.id: baseline})
    return reach_verdict([Source("results", {case.id: values})], suite, [case.id], Rules(suite, **rules), old)


TWO = case_with(coefficients=Reference([1.0, 2.0], [0.0, 0.0], exact=[1.5, 2.5]))


@pytest.mark.parametrize("values", [[1, 2], [1.5, 2.5], [1, 2.5]])
def test_either_answer_is_a_match_to_all_its_digits(values):
    record = judged(TWO, {"coefficients": values})
    check = checks(record)["ad-spend", "coefficients"]
    assert (record["passed"], check["verdict"], check["digits"]) == (True, "match", 16)
    assert check["r_is_off"] == {"label": "(Intercept)", "r": 1, "exact": 1.5}
    for report in (terminal_report, markdown_report):
        assert "R is off in ad-spend/coefficients" in report(record)


def test_what_lies_between_fails_and_both_are_shown():
    record = judged(TWO, {"coefficients": [1, 2.4]})
    worst = checks(record, "mismatch")["ad-spend", "coefficients"]["worst"]
    assert (record["passed"], worst["r"], worst["exact"]) == (False, 2, 2.5)


def test_moving_from_one_answer_to_the_other_is_no_change():
    record = judged(TWO, {"coefficients": [1.5, 2.5]}, {"coefficients": [1, 2]})
    assert (record["baseline"]["worse"], record["baseline"]["better"]) == ([], [])


@pytest.mark.parametrize(("p", "passed", "causes"), [(8e-92, True, []), (9e-115, True, ["dw-exact"])])
def test_the_exact_durbin_watson_p_value(p, passed, causes):
    case = case_with(durbin_watson_p_greater=Reference([8e-92], [1e-103], exact=[9e-115]))
    record = judged(case, {"durbin_watson_p_greater": p}, accept={"dw-exact": ""})
    assert (record["passed"], checks(record)["ad-spend", "durbin_watson_p_greater"]["causes"]) == (passed, causes)
    for wrong in (0, 1e-104, 1e-114):
        assert not judged(case, {"durbin_watson_p_greater": wrong})["passed"]


def test_a_case_without_r_never_says_against_r():
    record = judged(case_with(versions={}), {"sigma": 99})
    assert list(record["versions"]) == ["regcheck"]
    for report in (terminal_report, markdown_report, junit_report):
        assert "results against the exact answer" in report(record)
    assert "| yours | exact |" in markdown_report(record)
    assert "yours 99, exact 2.6" in junit_report(record)


@pytest.mark.parametrize("rtol", [1.5e-8, 0.01, 0.9])
@pytest.mark.parametrize("wrong", [0, -1e-90, 1e-90, 1e-310])
def test_a_p_value_far_too_small_is_wrong_whatever_the_tolerance(rtol, wrong):
    assert not regcheck.compare({"heights": {"f_p_value": wrong}}, rtol=rtol)["passed"]


@pytest.mark.parametrize("case", [TWO, *(case for case in CASES if case.id in ("heights", "perfect-fit"))], ids=str)
def test_intervals_are_the_rule_to_the_last_bit(case):
    for name in ("n_obs", "coefficients", "sigma", "f_p_value", "t_values"):
        label = case.label(QUANTITIES[name].axis, 0)
        intervals = passing_intervals(QUANTITIES[name], case.references[name], 0)
        assert bool(intervals) == (case.references[name].noise[0] < math.inf)
        for _, low, high in intervals:
            edges = [math.nextafter(low, -math.inf), low, high, math.nextafter(high, math.inf)]
            found = [judged(case, {name: {label: edge}})["passed"] for edge in edges]
            assert found == [False, True, True, False]


def test_a_case_of_format_1_gets_its_exact_answer_once_something_differs():
    case = case_with(sigma=Reference([2.5], [0.0]))
    old = Case(case.id, case.model, case.inputs, case.answers._replace(has_exact=False), case.about)
    [right] = regcheck.case("ad-spend").references["sigma"].values
    assert [judged(old, {"sigma": sigma})["passed"] for sigma in (2.5, right, (2.5 + right) / 2)] == [True, True, False]
    assert not judged(case, {"sigma": right})["passed"]
