"""Wrong answers fail, and no answer is no pass."""

import json
import math

import pytest
import solvers
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CASES, allowed, causes, checks, r_value, r_values

import regcheck
from regcheck.cli.main import run
from regcheck.model.quantities import QUANTITIES


def changed_one_by_one(case, change):
    """R's values, with one checked element of every quantity changed, and the names of those quantities."""
    values, names = r_values(case), set()
    for number, (name, reference) in enumerate(case.references.items()):
        checked = [i for i, value in enumerate(reference.values) if math.isfinite(value + reference.noise[i])]
        if reference.exact is not None:  # test_two_references has the elements with two right answers
            checked = [i for i in checked if reference.exact[i] == reference.values[i]]
        if checked:
            index = checked[7 * number % len(checked)]
            values[name][index] = change(name, reference.values[index], reference.noise[index])
            names.add(name)
    return values, names


@pytest.mark.parametrize("case", CASES, ids=str)
def test_one_element_just_past_its_tolerance_fails_every_quantity(cli, case):
    def past(name, value, noise):
        return value + 1.05 * allowed(name, value, noise) + (QUANTITIES[name].kind == "count") + 2e-300

    values, names = changed_one_by_one(case, past)
    ran = cli("compare", {case.id: values}, "--json")
    assert ran.code == 1
    assert {name for (_, name), check in checks(ran.record, "mismatch").items() if check["fails"]} == names


@pytest.mark.parametrize("case", CASES, ids=str)
def test_one_element_just_within_its_tolerance_passes(case):
    values, _ = changed_one_by_one(case, lambda name, value, noise: value + 0.95 * allowed(name, value, noise))
    regcheck.assert_matches(case, values)


@pytest.mark.parametrize("wrong", [math.nan, math.inf])
@pytest.mark.parametrize(
    "case", regcheck.cases(["ad-spend", "zero-weight", "duplicate-column", "perfect-fit"]), ids=str
)
def test_no_number_where_r_has_one(case, wrong):
    values, names = changed_one_by_one(case, lambda *_: wrong)
    assert {name for _, name in checks(regcheck.compare({case.id: values}), "mismatch")} == names


@pytest.mark.parametrize("name", QUANTITIES)
def test_a_single_wrong_quantity_is_exit_1(cli, name):
    case = next(c for c in CASES if name in c.references and not c.references[name].unchecked)
    values = r_values(case)
    values[name][0] += 1
    assert cli("compare", {case.id: values}).code == 1


@pytest.mark.parametrize(
    "answer",
    [
        {"heights": {"p_values": [0, 0]}},
        {"father-son": {"f_p_value": 0}},
        {"ad-spend": {"anova_f": [r_value("ad-spend", "anova_f")[0], 1]}},
        {"intercept-only": {"f_statistic": 0}},
        {"perfect-fit": {"n_obs": 12, "type2_sum_sq": [1e6, 0]}},
        {"timestamps": {"hc0_std_errors": r_value("timestamps", "hc1_std_errors")}},
        {"saturated": {"sigma": 0}},
        {"perfect-fit": {"sigma": 1e-9}},
        {"perfect-fit": {"std_errors": [1e-9, 1e-9]}},
        {"missing-values": {"residuals": [0] * 16}},
        {"ad-spend": {"n_obs": 10.0000001}},
        {"ad-spend": {"n_obs": 10, "error": "it broke"}},
        {"ad-spend": {"error": ""}},
    ],
    ids=str,
)
def test_is_exit_1(cli, answer):
    assert cli("compare", answer).code == 1


@pytest.mark.parametrize(
    "answer",
    [
        {},
        {"meta": {"name": "x"}},
        {"ad-spend": {}},
        {"ad-spend": {"skip": "no"}},
        {"ad-spend": {"anova_f": {"Residuals": None}}},
        {"perfect-fit": {"durbin_watson": 2}},
        {"zero-weight": {"durbin_watson": 2}},
    ],
    ids=str,
)
def test_nothing_compared_is_exit_2(cli, answer):
    ran = cli("compare", answer)
    assert ran.code == 2
    assert "nothing was compared" in ran.err


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ({"coefficients": r_value("ad-spend", "coefficients")}, 0),
        ({"coefficients": {"x": r_value("ad-spend", "coefficients")[1]}}, 1),
        ({"n_obs": 10}, 1),
        ({"skip": "no"}, 1),
        ({}, 1),
    ],
)
def test_require_wants_the_whole_quantity(cli, answer, code):
    assert cli("compare", {"ad-spend": answer}, "--case", "ad-spend", "--require", "coef*").code == code


def test_require_covers_cases_that_are_not_named(cli):
    assert cli("compare", {"ad-spend": {"n_obs": 10}}, "--case", "ad-spend*", "--require", "n_obs").code == 1


def test_rtol_loosens_and_tightens_but_counts_stay_exact(cli):
    sigma = r_value("ad-spend", "sigma")[0]
    assert cli("compare", {"ad-spend": {"sigma": sigma * 1.00001}}, "--rtol", "1e-4").code == 0
    assert cli("compare", {"ad-spend": {"sigma": sigma * (1 + 1e-10)}}, "--rtol", "1e-12").code == 1
    assert cli("compare", {"heights": {"n_obs": 1376}}, "--rtol", "0.1").code == 1


@pytest.mark.parametrize("id", ["nist-filip", "timestamps"])
def test_the_normal_equations_are_caught(id):
    record = regcheck.compare({id: solvers.solve_case(regcheck.case(id), solvers.normal_equations)})
    assert checks(record)[id, "coefficients"]["causes"] == ["lost-digits"]
    assert causes(record) == {"lost-digits"}


NAMES = st.sampled_from(
    ["ad-spend", "meta", "n_obs", "coef", "vcov", "skip", "error", "x", "0", "fstatistic", "p_values"]
)
CELLS = (
    st.none() | st.booleans() | st.floats() | st.integers(0, 12) | st.sampled_from(["NA", "<1e-5", "1e999", "2.6", ""])
)
TREES = st.recursive(
    CELLS, lambda tree: st.lists(tree, max_size=3) | st.dictionaries(NAMES | st.text(max_size=3), tree, max_size=3)
)
DOCUMENTS = TREES | st.dictionaries(NAMES, TREES, max_size=3).map(lambda answer: {"ad-spend": answer})
LINES = st.lists(st.lists(NAMES | CELLS.map(str) | st.text(max_size=3), max_size=5).map(",".join), max_size=4)
SHEETS = st.tuples(st.sampled_from(["case,quantity,label,value", "term,estimate", ""]), LINES)
SAMPLE = b'{"ad-spend": {"n_obs": 10, "coef": {"x": 2.608695652173913}, "p_values": [0.5, "<0.001"]}}'


@settings(max_examples=1200)
@given(
    st.binary(max_size=60)
    | DOCUMENTS.map(lambda document: json.dumps(document).encode())
    | SHEETS.map(lambda sheet: "\n".join([sheet[0], *sheet[1]]).encode())
    | st.tuples(st.integers(0, len(SAMPLE)), st.binary(max_size=2)).map(
        lambda e: SAMPLE[: e[0]] + e[1] + SAMPLE[e[0] + 1 :]
    )
)
def test_any_bytes_get_an_exit_code_and_0_needs_a_number(tmp_path_factory, content):
    results, report = (tmp_path_factory.getbasetemp() / name for name in ("fuzzed", "fuzzed.json"))
    results.write_bytes(content)
    code = run(["compare", str(results), "--case", "ad-spend", "--accept", "rounded", "--report", str(report)])
    assert code in (0, 1, 2)
    if code == 0:
        passing = [c for c in json.loads(report.read_text())["checks"] if c["verdict"] in ("match", "accepted")]
        assert any(check["compared"] and check["digits"] is not None for check in passing)
