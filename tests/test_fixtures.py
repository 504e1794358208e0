"""Lints the bundled cases."""

import math

import pytest
import yaml
from support import CASES, ROOT

import regcheck
from regcheck.model.quantities import QUANTITIES


def test_the_suite_is_broad_and_small():
    assert len(CASES) >= 35
    assert sum(path.stat().st_size for path in (ROOT / "fixtures").rglob("*")) < 2_000_000
    assert {name for case in CASES for name in case.references} == set(QUANTITIES)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_case_says_what_it_is_for_and_what_it_cannot_check(case):
    assert "catches" in case.purpose
    assert all([case.tags, case.source, case.licence, case.versions["R"]])
    for reference in case.references.values():
        assert bool(reference.unchecked) == (math.inf in reference.noise)
    # Any YAML reader gets the same numbers.
    sigma = yaml.safe_load((ROOT / "fixtures" / case.id / "case.yaml").read_text())["values"]["sigma"]["value"]
    assert repr(sigma) == repr(case.references["sigma"].values[0])


@pytest.mark.parametrize("name", ["sigma", "durbin_watson", "durbin_watson_p_greater", "breusch_pagan", "shapiro_w"])
def test_the_refits_reach_the_residual_checks(name):
    assert all(0 < case.references[name].noise[0] < 1e-10 for case in regcheck.cases(["ad-spend", "amazon", "heights"]))


def test_filip_keeps_all_its_columns():
    filip = regcheck.case("nist-filip")
    assert (filip.references["rank"].values[0], filip.tol) == (11, 1e-10)
