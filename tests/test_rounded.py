"""printed.json holds 225 figures as R printed them in published course notes."""

import json
from decimal import Decimal

import pytest
from support import ROOT, allowed, causes, checks

import regcheck

PRINTED = ROOT / "tests" / "printed.json"
WRITTEN = json.loads(PRINTED.read_text(), parse_float=str, parse_int=str)
FIGURES = [
    (id, name, index, figure)
    for id, quantities in WRITTEN.items()
    for name, value in quantities.items()
    for index, figure in enumerate(value if isinstance(value, list) else [value])
    if figure is not None
]


def test_every_printed_figure_passes_once_rounding_is_accepted(cli):
    ran = cli("compare", PRINTED, "--accept", "rounded", "--json")
    assert (ran.code, len(FIGURES)) == (0, 225)
    assert sum(check["compared"] for check in ran.record["checks"]) == 225 + 4  # and four nulls


def test_they_fail_as_rounded_until_then(cli):
    ran = cli("compare", PRINTED, "--json")
    assert ran.code == 1
    assert {tuple(check["causes"]) for check in checks(ran.record, "mismatch").values()} == {("rounded",)}


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("id", WRITTEN)
def test_any_figure_moved_by_10_in_its_last_digit_fails(id, sign):
    passed = []
    for _, name, index, figure in (each for each in FIGURES if each[0] == id and each[3][0] != "<"):
        reference, number = regcheck.case(id).references[name], Decimal(figure)
        tolerance = allowed(name, reference.values[index], reference.noise[index])
        moved = list(WRITTEN[id][name]) if isinstance(WRITTEN[id][name], list) else [figure]
        step = max(Decimal(10).scaleb(number.as_tuple().exponent), 2 * Decimal(tolerance))
        moved[index] = str((number + sign * step).quantize(number))
        if regcheck.compare({id: {name: moved}}, accept="rounded")["passed"]:
            passed.append((name, moved[index]))
    assert not passed


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (b'"heights": {"f_p_value": "< 2.2e-16"}', "accepted"),
        (b'"ad-spend": {"f_p_value": "<.001"}', "accepted"),
        (b'"ad-spend": {"f_p_value": "<1e-4"}', "mismatch"),
        (b'"ad-spend": {"f_p_value": "<0.05"}', "mismatch"),
        (b'"ad-spend": {"f_p_value": 0.0001}', "unchecked"),
        (b'"ad-spend": {"f_p_value": 0.00015}', "accepted"),
        (b'"ad-spend": {"f_p_value": 0.00010}', "mismatch"),
        (b'"ad-spend": {"sigma": 2.6}', "accepted"),
        (b'"ad-spend": {"sigma": 2.600}', "mismatch"),
        (b'"ad-spend": {"sigma": 2.630}', "mismatch"),
        (b'"ad-spend": {"df_residual": 1e1}', "mismatch"),
    ],
)
def test_the_digits_as_written_decide(cli, answer, verdict):
    ran = cli("compare", b'{"amazon": {"n_obs": 17}, %s}' % answer, "--accept", "rounded", "--json")
    [check] = [check for check in ran.record["checks"] if check["case"] != "amazon" and check["verdict"] != "missing"]
    assert check["verdict"] == verdict


def test_one_digit_neither_passes_alone_nor_meets_a_requirement(cli):
    assert cli("compare", {"ad-spend": {"sigma": 3}}, "--accept", "rounded").code == 2
    flags = ["--accept", "rounded", "--case", "ad-spend", "--require", "sigma"]
    assert cli("compare", {"ad-spend": {"sigma": 3, "n_obs": 10}}, *flags).code == 1


def test_a_zero_alone_is_not_called_rounded():
    assert causes(regcheck.compare({"ad-spend": {"residual_quantiles": {"median": 0.0}, "f_p_value": 0.0}})) == set()


def test_the_element_shown_is_the_one_that_rounding_does_not_excuse():
    record = regcheck.compare({"ad-spend": {"p_values": [".498", ".000"]}}, accept="rounded")
    check = checks(record)["ad-spend", "p_values"]
    assert (check["worst"]["label"], check["differing"], check["fails"]) == ("(Intercept)", 1, True)


def test_an_accepted_cause_is_not_advised_again(cli):
    out = cli("compare", {"ad-spend": {"aic": 49.491}}, "--accept", "rounded").out
    assert "--accept aic-without-sigma" in out
    assert "--accept rounded" not in out


def test_the_two_counts_of_accepted_checks_agree():
    record = regcheck.compare({"ad-spend": {"sigma": 3, "r_squared": 0.8497}}, accept="rounded")
    assert record["acceptances"][0]["applied"] == record["totals"]["accepted"] == 1
