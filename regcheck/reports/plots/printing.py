"""Drawings as PNG or PDF, through matplotlib."""

import io
import warnings

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from regcheck.reports.plots.chart import Drawing, Stroke

_UNITS_TO_AN_INCH = 300
_POINT = 72 / _UNITS_TO_AN_INCH
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def printed_file(drawing: Drawing, width: int, height: int, kind: str) -> bytes:
    out = io.BytesIO()
    with style.context(["default", {"text.parse_math": False}]), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as a glyph that the font lacks
        figure = Figure(figsize=(width / _UNITS_TO_AN_INCH, height / _UNITS_TO_AN_INCH))
        sheet = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        sheet.set_axis_off()
        for stroke in drawing.strokes:
            _draw(sheet, stroke)
        for text, at, anchor, colour, size, runs_upwards in drawing.words:
            placing = {"ha": _ALIGNMENTS[anchor], "rotation": 90 * runs_upwards, "rotation_mode": "anchor"}
            sheet.text(*at, text, color=colour, size=size * _POINT).set(**placing)
        figure.savefig(out, format=kind, dpi=130)
    return out.getvalue()


def _draw(sheet: Axes, stroke: Stroke) -> None:
    (kind, colour, units, opacity), points = stroke
    size, (xs, ys) = units * _POINT, zip(*points, strict=True)
    if kind == "area":
        sheet.fill(xs, ys, color=colour, alpha=opacity, lw=0)
    elif kind == "segments":
        pairs = list(zip(points[::2], points[1::2], strict=False))
        sheet.add_collection(LineCollection(pairs, color=colour, alpha=opacity, lw=size))
    else:
        shape = {"line": "-", "dashes": "--", "circles": "o", "crosses": "x"}[kind]
        sheet.plot(xs, ys, shape, color=colour, alpha=opacity, lw=size, ms=size, mew=size / 6, mfc="none")
