"""The plots of a case. The right answers are in blue, the data in grey, and the implementation in orange."""

import math
from collections.abc import Iterator, Sequence
from operator import mul

from regcheck.reports.plots.chart import Chart, Drawing, Pen
from regcheck.reports.plots.plotted import MOST_EXTREME, Numbers, Plotted, at, between, column_of, ends, spread

MOST_SEGMENTS = 200
_RIGHT, _YOURS, _DATA = "#1f5fa8", "#d55e00", "#555555"
_RIGHT_LINE, _YOUR_LINE, _GUIDE = Pen("line", _RIGHT), Pen("dashes", _YOURS), Pen("line", "#aaaaaa", 2.5)
_LIMITS = ["mean_lower", "mean_upper", "prediction_lower", "prediction_upper"]
_INFLUENCE = ["leverage", "rstandard", "cooks_distance"]


def drawings(plotted: Plotted) -> list[Drawing]:
    return [chart.drawing() for chart in _charts(plotted)]


def _charts(plotted: Plotted) -> Iterator[Chart]:
    """Only those that say something of this model."""
    fitted_varies = _varies(plotted.right("fitted", plotted.shown))
    if plotted.variable:
        yield _fit(plotted, *plotted.variable)
    elif fitted_varies:
        yield _against_fitted(plotted)
    else:
        yield _fit(plotted, "row", range(1, plotted.case.n_rows + 1))
    if not plotted.has_residuals:
        return
    yield _residuals_by_row(plotted)
    if fitted_varies:
        yield _residuals_by_fitted(plotted)
    if "qq_theoretical" in plotted.case.references:
        yield _normal_qq(plotted)
    influence = (plotted.right(name, plotted.shown) for name in _INFLUENCE)
    judged = [row for row, *values in zip(plotted.shown, *influence, strict=True) if math.isfinite(sum(values))]
    if _varies(plotted.right("leverage", judged)):
        yield _residuals_by_leverage(plotted, judged)
    if plotted.variable and len(plotted.rows) <= MOST_SEGMENTS:
        for name in ("ss_total", "ss_regression", "ss_residual"):
            yield _sum_of_squares(plotted, name, *plotted.variable)


def _fit(plotted: Plotted, label: str, along: Numbers) -> Chart:
    case, level = plotted.case, f"{100 * plotted.case.level:g}%"
    curve = plotted.intervals(along)
    new = column_of(case, label, new=True) if plotted.variable and "predicted" in case.references else []
    some, new = spread(len(new)), at(new, spread(len(new)))
    if new:
        curve += zip(new, *(plotted.right(name, some) for name in ("predicted", *_LIMITS)), strict=True)
    curve = sorted(point for point in curve if not math.isnan(point[0] + point[1]))
    x, line, *limits = zip(*at(curve, spread(len(curve), 200)), strict=True) if curve else [()] * 6
    has_bands = plotted.has_residuals and any(map(math.isfinite, limits[0]))
    chart = Chart("Data and fit", label, plotted.response, f"{level} bands: mean, and a new row" * has_bands)
    for (lower, upper), opacity in ((limits[2:], 0.1), (limits[:2], 0.22)) if has_bands else ():
        chart.add(Pen("area", _RIGHT, opacity=opacity), x + x[::-1], lower + upper[::-1])
    chart.add(_circles(plotted, _DATA), at(along, plotted.shown), at(case.design["y"], plotted.shown))
    chart.add(_RIGHT_LINE, x, line)
    chart.add(_crosses(plotted), at(along, plotted.shown), plotted.yours("fitted", plotted.shown))
    for name in ("predicted", *_LIMITS):
        chart.add(_crosses(plotted), new, plotted.yours(name, some))
    in_order = sorted(plotted.shown, key=along.__getitem__)
    in_order = at(in_order, spread(len(in_order), 200))
    chart.add(_YOUR_LINE, at(along, in_order), plotted.from_your_coefficients(in_order))
    return chart


def _against_fitted(plotted: Plotted) -> Chart:
    chart = Chart("Data against fit", "fitted value", plotted.response)
    fitted, y = plotted.right("fitted", plotted.shown), at(plotted.case.design["y"], plotted.shown)
    chart.add(_GUIDE, ends(fitted), ends(fitted))
    chart.add(_circles(plotted), fitted, y)
    yours = plotted.yours("fitted", plotted.shown) if "fitted" in plotted.supplied else None
    chart.add(_crosses(plotted), yours or plotted.from_your_coefficients(plotted.shown), y)
    return chart


def _residuals_by_row(plotted: Plotted) -> Chart:
    # The smoother runs over the complete rows, numbered without gaps.
    rows, last, grid = plotted.rows, len(plotted.rows) - 1, []
    for place in between(0, last, len(_curve(plotted, "smooth_by_index"))):
        before = int(place)
        grid.append(1 + rows[before] + (place - before) * (rows[min(before + 1, last)] - rows[before]))
    return _residuals(plotted, "row", [row + 1 for row in plotted.shown], "smooth_by_index", grid)


def _residuals_by_fitted(plotted: Plotted) -> Chart:
    grid = between(*ends(plotted.right("fitted", plotted.rows)), len(_curve(plotted, "smooth_by_fitted")))
    return _residuals(plotted, "fitted value", plotted.right("fitted", plotted.shown), "smooth_by_fitted", grid)


def _curve(plotted: Plotted, smoother: str) -> range:
    reference = plotted.case.references.get(smoother)
    return range(len(reference.values) if reference else 0)


def _residuals(plotted: Plotted, label: str, x: Numbers, smoother: str, grid: Numbers) -> Chart:
    chart = Chart(f"Residuals by {label}", label, "residual")
    chart.add(_GUIDE, ends(x), (0, 0))
    chart.add(_circles(plotted), x, plotted.right("residuals", plotted.shown))
    chart.add(_crosses(plotted), x, plotted.yours("residuals", plotted.shown))
    if (curve := _curve(plotted, smoother)) and not plotted.case.references[smoother].unchecked:
        chart.add(_RIGHT_LINE, grid, plotted.right(smoother, curve))
        chart.add(_YOUR_LINE, grid, plotted.yours(smoother, curve))
    return chart


def _normal_qq(plotted: Plotted) -> Chart:
    chart, ranks = Chart("Normal Q-Q", "normal quantile", "residual"), range(len(plotted.rows))
    some = sorted({*spread(len(ranks)), *ranks[:MOST_EXTREME], *ranks[-MOST_EXTREME:]})
    quantiles, residuals = plotted.right("qq_theoretical", some), plotted.right("residuals", plotted.rows)
    chart.add(_circles(plotted), quantiles, at(sorted(residuals), some))
    if plotted.supplied.keys() & {"qq_theoretical", "residuals"}:
        your_quantiles = plotted.yours("qq_theoretical", some) if "qq_theoretical" in plotted.supplied else quantiles
        yours = plotted.yours("residuals", plotted.rows) if "residuals" in plotted.supplied else residuals
        if not any(map(math.isnan, yours)):
            chart.add(_crosses(plotted), your_quantiles, at(sorted(yours), some))
    for pen, values in ((_RIGHT_LINE, plotted.right), (_YOUR_LINE, plotted.yours)):
        [intercept], [slope] = values("qq_line_intercept", [0]), values("qq_line_slope", [0])
        chart.add(pen, ends(quantiles), [intercept + slope * end for end in ends(quantiles)])
    return chart


def _residuals_by_leverage(plotted: Plotted, rows: Sequence[int]) -> Chart:
    leverage, residuals, cooks = (plotted.right(name, rows) for name in _INFLUENCE)
    strongest = cooks.index(max(cooks))
    note = f"Cook's distance {cooks[strongest]:.2g} at row {rows[strongest] + 1}"
    chart = Chart("Residuals by leverage", "leverage", "standardized residual", note)
    widest, tallest = max(leverage), 1.15 * max(map(abs, residuals))
    chart.add(_GUIDE, (0, widest), (0, 0))
    for distance in (0.5, 1):
        # Cook's distance is r^2 h / (p (1 - h)), for the standardized residual r and the leverage h.
        scaled = distance * len(plotted.case.kept.columns)
        if (lowest := math.sqrt(scaled * max(0, 1 - widest) / widest)) < tallest:
            heights = between(lowest, tallest, 16)
            contour = [scaled / (height**2 + scaled) for height in heights]
            for side in (1, -1):
                chart.add(Pen("dashes", "#888888", 2.5), contour, [side * height for height in heights])
            chart.tag(f"{distance:g}", contour[-1], tallest)
    chart.add(_circles(plotted), leverage, residuals)
    if plotted.supplied.keys() & {"leverage", "rstandard"}:
        x, y = (plotted.yours if name in plotted.supplied else plotted.right for name in ("leverage", "rstandard"))
        chart.add(_crosses(plotted), x("leverage", rows), y("rstandard", rows))
    chart.tag(str(rows[strongest] + 1), leverage[strongest], residuals[strongest])
    return chart


def _sum_of_squares(plotted: Plotted, name: str, label: str, along: Numbers) -> Chart:
    """Each segment's squared length, times its row's weight, is one term of the sum."""
    rows, design = sorted(plotted.rows, key=along.__getitem__), plotted.case.design
    x, y, fitted = at(along, rows), at(design["y"], rows), plotted.right("fitted", rows)
    weights = at(design["weights"], rows) if "weights" in design else [1.0] * len(rows)
    centre = [sum(map(mul, y, weights)) / sum(weights) * plotted.case.intercept] * len(rows)
    sums = f"{plotted.right(name)[0]:.6g}" + f"; yours {plotted.yours(name, [0])[0]:.6g}" * (name in plotted.supplied)
    chart = Chart(f"{name[3:].capitalize()} sum of squares", label, plotted.response, sums)
    start, end = {"ss_total": (centre, y), "ss_regression": (centre, fitted), "ss_residual": (fitted, y)}[name]
    chart.add(Pen("segments", _RIGHT, 3, 0.6), _in_turn(x, x), _in_turn(start, end))
    chart.add(_circles(plotted, _DATA), x, y)
    if name != "ss_residual":
        chart.add(_GUIDE, ends(x), centre[:1] * 2)
    if name != "ss_total":
        chart.add(_RIGHT_LINE, x, fitted)
    return chart


def _circles(plotted: Plotted, colour: str = _RIGHT) -> Pen:
    return Pen("circles", colour, 22 if len(plotted.shown) < 150 else 11)


def _crosses(plotted: Plotted) -> Pen:
    return Pen("crosses", _YOURS, 18 if len(plotted.shown) < 150 else 8)


def _varies(values: Numbers) -> bool:
    low, high = ends(values)
    return high - low > 1e-12 * max(abs(low), abs(high))


def _in_turn(first: Numbers, second: Numbers) -> list[float]:
    return [value for pair in zip(first, second, strict=True) for value in pair]
