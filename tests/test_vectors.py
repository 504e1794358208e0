"""expected.csv gives the verdicts that `compare` gives."""

import csv
import io
import math
from pathlib import Path

import numpy as np
import pytest
from support import checks

import regcheck
from regcheck.judge.comparison import compare
from regcheck.judge.tolerance import RTOL, Tolerance
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.model.reference import Reference
from regcheck.reports.vectors import expected_text
from regcheck.results.vectors import line_up

IDS = ["constant-x", "constant-response"]
PROBES = {
    "low": lambda low, high: low,
    "high": lambda low, high: high,
    "below": lambda low, high: math.nextafter(low, -math.inf),
    "above": lambda low, high: math.nextafter(high, math.inf),
    "none": lambda *_: math.nan,
    "zero": lambda *_: 0.0,
    "infinite": lambda *_: math.inf,
}


def ranges_in(text):
    ranges = {}
    for row in csv.DictReader(io.StringIO(text)):
        ends = [math.nan if row[end] == "NA" else float(row[end]) for end in ("low", "high")]
        ranges.setdefault((row["case"], row["quantity"]), {}).setdefault(row["label"], []).append(ends)
    return ranges


def passes(yours, rows):
    return any(math.isnan(yours) if math.isnan(low) else low <= yours <= high for low, high in rows)


def exported(cli, ids):
    selected = [word for id in ids for word in ("--case", id)]
    assert cli("export", "out", "--expected", *selected).code == 0
    return ranges_in(Path("out/expected.csv").read_text("utf-8"))


def assert_same_verdicts(cli, ranges, probe, row=0):
    results, differing = {}, {}
    for (id, name), elements in ranges.items():
        values = {label: probe(*rows[row]) for label, rows in elements.items()}
        results.setdefault(id, {})[name] = values.get("", values)
        differing[id, name] = sum(not passes(values[label], rows) for label, rows in elements.items())
    judged = checks(cli("compare", results, "--json").record)
    assert {key: judged[key]["differing"] for key in ranges} == differing
    assert [key for key in ranges if judged[key]["compared"] != len(ranges[key]) or judged[key]["not_supplied"]] == []
    return sum(differing.values())


@pytest.mark.parametrize("row", [0, -1])
@pytest.mark.parametrize("probe", ["low", "high"])
def test_both_ends_of_every_range_pass(cli, probe, row):
    ranges = exported(cli, [*IDS, "zero-weight", "missing-values", "saturated", "autocorrelated-100"])
    assert len(ranges["autocorrelated-100", "durbin_watson_p_greater"][""]) == 2
    assert assert_same_verdicts(cli, ranges, PROBES[probe], row) == 0


@pytest.mark.parametrize(
    ("probe", "row"), [("below", 0), ("above", -1), ("none", 0), ("zero", 0), ("infinite", 0)], ids=str
)
def test_each_element_outside_its_range_fails(cli, probe, row):
    assert assert_same_verdicts(cli, exported(cli, IDS), PROBES[probe], row) > 100


@pytest.mark.parametrize("probe", ["low", "above"])
def test_the_tolerance_in_the_settings_is_used(cli, probe):
    Path("regcheck.toml").write_text("rtol = 1e-4")
    ranges = exported(cli, ["ad-spend"])
    [[low, high]] = ranges["ad-spend", "sigma"][""]
    assert high / low == pytest.approx(1.0002)
    assert_same_verdicts(cli, ranges, PROBES[probe])


@pytest.mark.parametrize(
    ("name", "reference", "cells"),
    [
        ("f_statistic", Reference([math.inf], [0]), [["Infinity"] * 3]),
        ("aic", Reference([-math.inf], [0]), [["-Infinity"] * 3]),
        ("sigma", Reference([math.nan], [0]), [["NA"] * 3]),
        ("n_obs", Reference([10.0], [0]), [["10"] * 3]),
        ("sigma", Reference([1.0], [math.inf], "why"), []),
        ("f_p_value", Reference([0.0], [0]), [["0", "0", "9.999999999999999e-301"]]),
        ("f_p_value", Reference([3e-84], [1e-97]), [["3e-84"]]),
        ("f_p_value", Reference([0.04], [1e-17], exact=[0.19]), [["0.04"], ["0.19"]]),
        ("sigma", Reference([math.nan], [0], exact=[2.0]), [["NA"], ["2"]]),
        ("sigma", Reference([2.0], [0], exact=[2.00000004]), [["2"]]),
    ],
)
def test_elements_of_every_kind(name, reference, cells):
    like, quantity = regcheck.case("ad-spend"), QUANTITIES[name]
    case = Case("made", like.model, like.inputs, like.answers._replace(references={name: reference}), like.about)
    text = expected_text([case], RTOL)
    written = [line.split(",")[3:] for line in text.splitlines()[1:]]
    assert [row[: len(start)] for row, start in zip(written, cells, strict=True)] == cells
    rows = ranges_in(text).get(("made", name), {}).get("", [])
    for yours in (probe(*ends) for ends in rows for probe in PROBES.values()):
        comparison = compare(line_up(yours, quantity, case), reference, Tolerance(quantity))
        assert passes(yours, rows) == (not comparison.differing), yours


def test_a_design_file_holds_the_model_to_the_last_bit(cli):
    exported(cli, ["missing-values", "zero-weight", "nist-filip"])
    for path in Path("out/design").iterdir():
        case = regcheck.case(path.stem)
        heading, *rows = csv.reader(path.read_text().replace("NA", "nan").splitlines())
        weights = np.ones(case.n_rows) if case.weights is None else case.weights
        assert heading == ["(response)", "(weights)", "(offset)", *case.columns]
        np.testing.assert_array_equal(np.array(rows, float), np.c_[case.y, weights, np.zeros(case.n_rows), case.x])
