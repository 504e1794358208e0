"""Which plots a case gets, and where their marks fall."""

import math
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import CASES, r_values

import regcheck
from regcheck.fuzz.specimen import generated
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.reports.plots.chart import HEIGHT, WIDTH, Chart, Pen
from regcheck.reports.plots.figure import plot_file
from regcheck.reports.plots.panels import drawings
from regcheck.reports.plots.plotted import MOST_POINTS, Plotted
from regcheck.results.vectors import line_up

RESIDUALS = ["Residuals by row", "Residuals by fitted value", "Normal Q-Q", "Residuals by leverage"]
SUMS = ["Total sum of squares", "Regression sum of squares", "Residual sum of squares"]


def drawn(case, answer):
    supplied = {name: line_up(value, QUANTITIES[name], case) for name, value in answer.items()}
    return {drawing.title: drawing for drawing in drawings(Plotted(case, supplied))}


def points(drawing, kind):
    return [stroke.points for stroke in drawing.strokes if stroke.pen.kind == kind]


def is_within_bounds(drawing):
    return all(0 <= x <= WIDTH and 0 <= y <= HEIGHT for stroke in drawing.strokes for x, y in stroke.points)


@pytest.mark.parametrize(
    ("id", "titles"),
    [
        ("ad-spend", ["Data and fit", *RESIDUALS, *SUMS]),
        ("nist-filip", ["Data and fit", *RESIDUALS, *SUMS]),
        ("zero-weight", ["Data and fit", *RESIDUALS[:2], RESIDUALS[3], *SUMS]),
        ("heights", ["Data and fit", *RESIDUALS]),
        ("interaction", ["Data against fit", *RESIDUALS]),
        ("intercept-only", ["Data and fit", "Residuals by row", "Normal Q-Q"]),
        ("perfect-fit", ["Data and fit"]),
        ("saturated", ["Data against fit"]),
    ],
)
def test_only_the_plots_that_say_something_are_drawn(id, titles):
    assert list(drawn(regcheck.case(id), {})) == titles


@pytest.mark.parametrize("case", CASES, ids=str)
def test_right_values_fall_on_the_right_marks(case):
    for title, drawing in drawn(case, r_values(case)).items():
        assert is_within_bounds(drawing)
        if title in ["Data against fit", *RESIDUALS]:
            [circles], [crosses] = points(drawing, "circles"), points(drawing, "crosses")
            near = {(x + across, y + up) for x, y in circles for across in (-1, 0, 1) for up in (-1, 0, 1)}
            assert near >= set(crosses)


def test_a_wrong_residual_stands_apart():
    case = regcheck.case("ad-spend")
    drawing = drawn(case, {"residuals": {"3": case.references["residuals"].values[2] + 1}})["Residuals by row"]
    [circles], [[(x, y)]] = points(drawing, "circles"), points(drawing, "crosses")
    assert x == circles[2][0]
    assert y < circles[2][1] - 30


def test_the_contours_part_the_rows_by_cooks_distance():
    case = regcheck.case("nist-filip")
    drawing = drawn(case, {})["Residuals by leverage"]
    half_above, half_below, one_above, one_below = (np.array(sorted(each)).T for each in points(drawing, "dashes"))
    [circles] = points(drawing, "circles")
    for distance, above, below in ((0.5, half_above, half_below), (1, one_above, one_below)):
        beyond = sum(not np.interp(x, *above) < y < np.interp(x, *below) for x, y in circles)
        assert beyond == sum(value > distance for value in case.references["cooks_distance"].values) > 0


def test_a_case_needs_no_formula_or_smoothers():
    like = regcheck.case("ad-spend")
    references = {name: each for name, each in like.references.items() if not name.startswith("smooth")}
    case = Case(
        "a<b", like.model._replace(formula=None), like.inputs, like.answers._replace(references=references), like.about
    )
    assert list(drawn(case, {})) == ["Data and fit", *RESIDUALS, *SUMS]
    assert f"a<b: {case.r_call}" in ElementTree.fromstring(plot_file(case, ".svg")).itertext()


def test_thinning_keeps_the_outlier():
    x = np.arange(2.0 * MOST_POINTS + 500)
    y = np.sin(x) + 50 * (x == 1)
    plotted = Plotted(regcheck.make_case(x, y), {})
    assert 1 in plotted.shown
    assert len(plotted.shown) < MOST_POINTS + 100


def test_odd_problems_are_drawn():
    for case in (generated(0, number).case for number in range(40)):
        for drawing in drawn(case, {"coefficients": list(case.references["coefficients"].values)}).values():
            assert is_within_bounds(drawing)
            assert points(drawing, "circles")


def test_wild_values_do_not_break_a_plot():
    answer = {"fitted": ["Inf", 1e308, None, *[-9e299] * 7], "coefficients": [1e308, 1e308], "residuals": {"2": 1e140}}
    assert all(map(is_within_bounds, drawn(regcheck.case("ad-spend"), answer).values()))


@pytest.mark.parametrize(
    ("low", "high", "label", "ticks"),
    [
        (0, 0.3, "x", ["0", "0.1", "0.2", "0.3"]),
        (1.7e9, 1.7e9 + 60, "x - 1.7e9", ["0", "20", "40", "60"]),
        (-3e-120, 0, "x", ["-3e-120", "-2e-120", "-1e-120", "0"]),
        (0, 0, "x", ["-1", "-0.5", "0", "0.5", "1"]),
        (0.1, math.nextafter(0.1, 1), "x", ["0.096", "0.098", "0.1", "0.102", "0.104"]),
    ],
)
def test_ticks_stay_short_at_any_scale(low, high, label, ticks):
    chart = Chart("", "x", "")
    chart.add(Pen("line", "#000"), [low, high], [0, 0])
    assert [words.text for words in chart.drawing().words if words.anchor == "middle"] == [label, *ticks]


@pytest.mark.parametrize(("name", "start"), [("p.png", b"\x89PNG"), ("p.PDF", b"%PDF"), ("p.svg", b"<?xml")])
def test_show_writes_a_plot(cli, name, start):
    assert cli("show", "ad-spend", "--plot", name).code == 0
    assert Path(name).read_bytes().startswith(start)
