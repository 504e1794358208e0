"""Lints the bundled cases."""

import math

import pytest
import yaml
from support import CASES, ROOT, r_value

import regcheck
from regcheck.model.quantities import COVARIANCES, QUANTITIES


def test_the_suite_is_broad_and_small():
    assert len(CASES) >= 35
    assert sum(path.stat().st_size for path in (ROOT / "fixtures").rglob("*")) < 3_000_000
    assert {name for case in CASES for name in case.references} == set(QUANTITIES)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_case_says_what_it_is_for_and_what_it_cannot_check(case):
    assert "catches" in case.purpose
    assert all([case.tags, case.source, case.licence, case.versions["R"]])
    assert case.references.keys() | case.inapplicable.keys() == QUANTITIES.keys()
    for reference in case.references.values():
        assert bool(reference.unchecked) == (math.inf in reference.noise)
    # Any YAML reader gets the same numbers.
    sigma = yaml.safe_load((ROOT / "fixtures" / case.id / "case.yaml").read_text())["values"]["sigma"]["value"]
    assert repr(sigma) == repr(case.references["sigma"].values[0])


@pytest.mark.parametrize("name", ["sigma", "durbin_watson", "durbin_watson_p_greater", "breusch_pagan", "shapiro_w"])
def test_the_refits_reach_the_residual_checks(name):
    assert all(0 < case.references[name].noise[0] < 1e-10 for case in regcheck.cases(["ad-spend", "amazon", "heights"]))


@pytest.mark.parametrize(
    ("id", "names"),
    [
        ("few-clusters", ["std_errors", *(f"{kind}_std_errors" for kind in COVARIANCES)]),
        ("few-clusters", ["p_values", *(f"{kind}_p_values" for kind in COVARIANCES)]),
        ("clusters-weights-missing", ["vcov", *(f"{kind}_vcov" for kind in COVARIANCES)]),
        *((id, [f"{table}_{column}" for table in ("anova", "type2", "type3")])
          for id in ("two-way-treatment", "two-way-sum") for column in ("sum_sq", "f", "p_value")),
    ],
)  # fmt: skip
def test_each_kind_of_covariance_or_table_fails_as_any_other(id, names):
    for shift in range(1, len(names)):
        exchanged = {name: r_value(id, names[place - shift]) for place, name in enumerate(names)}
        assert regcheck.compare({id: exchanged})["totals"]["mismatch"] == len(names)


def test_filip_keeps_all_its_columns():
    filip = regcheck.case("nist-filip")
    assert (filip.references["rank"].values[0], filip.tol) == (11, 1e-10)
