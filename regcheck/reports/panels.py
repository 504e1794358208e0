"""The plots of a case, each drawn on one set of axes. R is in blue and grey, and the implementation in orange."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from regcheck.errors import printable
from regcheck.model.axes import CURVE_POINTS
from regcheck.model.case import Case
from regcheck.model.formula import variables_of
from regcheck.model.quantities import QUANTITIES
from regcheck.results.vectors import line_up

Array = NDArray[np.float64]

R_COLOUR, YOUR_COLOUR, DATA_COLOUR = "#1f5fa8", "#d55e00", "#555555"
MOST_POINTS = 2000
_LIMITS = ["mean_lower", "mean_upper", "prediction_lower", "prediction_upper"]


class Panels:
    def __init__(self, case: Case, answer: Mapping[str, Any]) -> None:
        self.case = case
        self.r = {name: np.array(reference.values) for name, reference in case.references.items()}
        self.yours: dict[str, Array] = {}
        for name in answer.keys() & self.r.keys():
            values, positions, _ = line_up(answer[name], QUANTITIES[name], case)
            self.yours[name] = np.full(len(self.r[name]), np.nan)
            self.yours[name][positions] = values
            self.yours[name][~(np.abs(self.yours[name]) < 1e150)] = np.nan  # no axis can hold these
        self.rows = np.flatnonzero(~np.isnan(self.r["fitted"]))
        self.shown = self.rows[_spread(len(self.rows))]
        self.size = 5.0 if len(self.shown) < 150 else 2.5
        self.is_crowded = len(self.shown) > 300
        self.response = _label(case.formula.partition("~")[0])
        self.variable = _only_variable(case)
        self.along = (
            np.array(case.data_columns[self.variable], float) if self.variable else np.arange(1.0, case.n_rows + 1)
        )
        self.along_label = _label(self.variable or "row")

    def _points(self, axes: Axes, x: Array, y: Array, colour: str = R_COLOUR, label: str = "") -> None:
        axes.plot(x, y, "o", ms=self.size, mfc="none", mew=0.8, color=colour, label=label, rasterized=self.is_crowded)

    def _crosses(self, axes: Axes, x: Array, y: Array) -> None:
        axes.plot(x, y, "x", ms=self.size, mew=0.9, color=YOUR_COLOUR, rasterized=self.is_crowded)

    def fit(self, axes: Axes) -> None:
        """The bands run through R's intervals at the data and at the new rows."""
        r, weights = self.r, self.case.weights
        rows = self.shown[~np.isnan(r["leverage"][self.shown])]
        spread = r["leverage"][rows] / (1 if weights is None else weights[rows])
        margins = [sign * r["t_critical"] * r["sigma"] * np.sqrt(own + spread) for own in (0, 1) for sign in (-1, 1)]
        curves = np.array([self.along[rows], r["fitted"][rows], *(r["fitted"][rows] + margin for margin in margins)])
        if self.variable and self.case.new_data_columns:
            new = np.array(self.case.new_data_columns[self.variable], float)
            curves = np.hstack([curves, [new, *(r[name] for name in ("predicted", *_LIMITS))]])
            for name in self.yours.keys() & {"predicted", *_LIMITS}:
                self._crosses(axes, new[_spread(len(new))], self.yours[name][_spread(len(new))])
        x, line, *limits = curves[:, curves[0].argsort()[_spread(curves.shape[1])]]
        level = f"{100 * self.case.level:g}%"
        axes.fill_between(x, *limits[2:], color=R_COLOUR, alpha=0.10, lw=0, label=f"{level} prediction")
        axes.fill_between(x, *limits[:2], color=R_COLOUR, alpha=0.25, lw=0, label=f"{level} confidence")
        self._points(axes, self.along[self.shown], self.case.y[self.shown], DATA_COLOUR, "data")
        axes.plot(x, line, color=R_COLOUR, lw=1.3, label="R's fit")
        if "fitted" in self.yours:
            self._crosses(axes, self.along[self.shown], self.yours["fitted"][self.shown])
        if len(coefficients := self.yours.get("coefficients", np.empty(0))) and not np.isnan(coefficients).all():
            rows = self.shown[self.along[self.shown].argsort()]
            axes.plot(
                self.along[rows], self.case.x[rows] @ np.nan_to_num(coefficients), "--", lw=1.3, color=YOUR_COLOUR
            )
        axes.set(xlabel=self.along_label, ylabel=self.response)
        _title(axes, "Data and fit")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, frameon=False, borderaxespad=0)

    def residuals_by_row(self, axes: Axes) -> None:
        # The smoother runs over the complete rows, numbered without gaps.
        grid = np.interp(np.linspace(0, len(self.rows) - 1, CURVE_POINTS), np.arange(len(self.rows)), self.rows + 1)
        self._residuals(axes, np.arange(1.0, self.case.n_rows + 1), "row", "smooth_by_index", grid)

    def residuals_by_fitted(self, axes: Axes) -> None:
        fitted = self.r["fitted"]
        grid = np.linspace(np.nanmin(fitted), np.nanmax(fitted), CURVE_POINTS)
        self._residuals(axes, fitted, "fitted value", "smooth_by_fitted", grid)

    def _residuals(self, axes: Axes, x: Array, label: str, smoother: str, grid: Array) -> None:
        axes.axhline(0, color="#bbbbbb", lw=0.8)
        self._points(axes, x[self.shown], self.r["residuals"][self.shown])
        if "residuals" in self.yours:
            self._crosses(axes, x[self.shown], self.yours["residuals"][self.shown])
        for values, style, colour in ((self.r, "-", R_COLOUR), (self.yours, "--", YOUR_COLOUR)):
            if smoother in values:
                axes.plot(grid, values[smoother], style, color=colour, lw=1.3)
        axes.set(xlabel=label, ylabel="residual")
        _title(axes, f"Residuals by {label}")

    def normal_qq(self, axes: Axes) -> None:
        some = _spread(len(self.rows))
        both = self.r | self.yours
        self._points(axes, self.r["qq_theoretical"][some], np.sort(self.r["residuals"][self.rows])[some])
        if self.yours.keys() & {"qq_theoretical", "residuals"} and not np.isnan(both["residuals"][self.rows]).any():
            self._crosses(axes, both["qq_theoretical"][some], np.sort(both["residuals"][self.rows])[some])
        ends = self.r["qq_theoretical"][[0, -1]]
        axes.plot(ends, self.r["qq_line_intercept"] + self.r["qq_line_slope"] * ends, color=R_COLOUR, lw=1.3)
        if self.yours.keys() & {"qq_line_intercept", "qq_line_slope"}:
            axes.plot(ends, both["qq_line_intercept"] + both["qq_line_slope"] * ends, "--", color=YOUR_COLOUR, lw=1.3)
        axes.set(xlabel="normal quantile", ylabel="residual")
        _title(axes, "Normal Q-Q")

    def sum_of_squares(self, axes: Axes, name: str) -> None:
        """Each segment's squared length, times its row's weight, is one term of the sum."""
        y, weights, rows = self.case.y, self.case.weights, self.shown
        mean = np.average(y[self.rows], weights=None if weights is None else weights[self.rows])
        x, y, fitted, centre = (
            self.along[rows],
            y[rows],
            self.r["fitted"][rows],
            np.full(len(rows), mean * self.case.intercept),
        )
        start, end = {"ss_total": (centre, y), "ss_regression": (centre, fitted), "ss_residual": (fitted, y)}[name]
        ends = np.column_stack([start, end, np.full(len(rows), np.nan)]).ravel()
        width = 0.3 if self.is_crowded else 1
        axes.plot(x.repeat(3), ends, color=R_COLOUR, lw=width, alpha=0.6, rasterized=self.is_crowded)
        self._points(axes, x, y, DATA_COLOUR)
        if name != "ss_residual":
            axes.axhline(centre[0], color=DATA_COLOUR, lw=0.8, ls=":")
        if name != "ss_total":
            order = x.argsort()
            axes.plot(x[order], fitted[order], "-" if self.variable else "_", color=R_COLOUR, lw=1.3)
            if "fitted" in self.yours:
                self._crosses(axes, x, self.yours["fitted"][rows])
        if name in self.yours:
            yours = f"yours {self.yours[name][0]:.5g}"
            axes.text(1, 1.02, yours, color=YOUR_COLOUR, ha="right", transform=axes.transAxes)
        axes.set(xlabel=self.along_label, ylabel=self.response)
        _title(axes, f"{name[3:].capitalize()} SS {self.r[name][0]:.5g}")


def _title(axes: Axes, text: str) -> None:
    axes.set_title(text, loc="left", y=1.07)


def _label(text: str) -> str:
    return printable(text.strip(" `")[:40])


def _spread(count: int) -> NDArray[np.intp]:
    """All of so many points, or as many as can be seen, evenly spaced."""
    return np.linspace(0, count - 1, min(count, MOST_POINTS)).round().astype(np.intp)


def _only_variable(case: Case) -> str | None:
    variables = variables_of(case.formula)
    names = variables.predictors
    if variables.uses_all_columns:
        names = [name for name in case.data_columns if name not in variables.response]
    is_one_number = (
        len(names) == 1 and not case.factors and not any(isinstance(v, str) for v in case.data_columns[names[0]])
    )
    return names[0] if is_one_number else None
