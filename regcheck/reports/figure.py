"""Arranges the plots that apply to a case in one figure."""

import io
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from regcheck.errors import RegcheckError, printable
from regcheck.model.case import Case
from regcheck.reports.panels import MOST_POINTS, YOUR_COLOUR, Panels

_WIDTH, _ROW_HEIGHT, _HEADING = 10.0, 2.8, 0.35
_STYLE = {
    "font.size": 8.5,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-3, 5),
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "regcheck",
}


def plot_file(case: Case, suffix: str, answer: Mapping[str, Any] | None = None) -> bytes:
    """`answer` is the case's part of a record's results, to lay over R's values."""
    kind = suffix.casefold().removeprefix(".")
    if kind not in ("png", "svg", "pdf"):
        raise RegcheckError("cannot tell the format of the plot", "End its name in .png, .svg or .pdf.")
    out = io.BytesIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as a glyph that the font lacks
        figure = _figure(Panels(case, answer or {}))
        figure.savefig(out, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else None)
    return out.getvalue()


def _figure(panels: Panels) -> Figure:
    rows: list[list[Callable[[Axes], None]]] = [
        [panels.fit] if panels.variable else [],
        [panels.residuals_by_row, panels.residuals_by_fitted, *([panels.normal_qq] * ("qq_line_slope" in panels.r))],
        [partial(panels.sum_of_squares, name=name) for name in ("ss_total", "ss_regression", "ss_residual")],
    ]
    rows = [row for row in rows if row]
    height = _ROW_HEIGHT * len(rows) + _HEADING
    figure = Figure(figsize=(_WIDTH, height))
    # Fixed margins: an automatic layout takes longer than the drawing.
    for number, row in enumerate(rows):
        bottom = (len(rows) - 1 - number) * _ROW_HEIGHT + 0.55
        for place, draw in enumerate(row):
            width = _WIDTH / len(row)
            box = ((place * width + 0.75) / _WIDTH, bottom / height, (width - 0.9) / _WIDTH, (_ROW_HEIGHT - 1) / height)
            axes = figure.add_axes(box)
            axes.xaxis.set_major_locator(MaxNLocator(4 if len(row) > 1 else 8, steps=[1, 2, 5, 10]))
            axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10], min_n_ticks=3))
            draw(axes)
    thinned = f" ({MOST_POINTS:,} of {len(panels.rows):,} rows drawn)" if len(panels.rows) > MOST_POINTS else ""
    top = 1 - 0.25 / height
    figure.text(
        0.012, top, printable(f"{panels.case.id}: {panels.case.formula}"[:70]) + thinned, size=11, weight="bold"
    )
    if panels.yours:
        figure.text(0.985, top, "crosses and dashes: yours", color=YOUR_COLOUR, ha="right", size=9.5)
    return figure
