"""`show --plot`: a case's plots on one sheet."""

import math

from regcheck.errors import RegcheckError, printable
from regcheck.model.case import Case
from regcheck.reports.plots import panels
from regcheck.reports.plots.chart import HEIGHT, WIDTH, Drawing, Stroke, Words
from regcheck.reports.plots.plotted import Plotted
from regcheck.reports.plots.svg import svg_file

_HEADING = 170


def plot_file(case: Case, suffix: str) -> bytes:
    kind = suffix.casefold().removeprefix(".")
    if kind not in ("png", "svg", "pdf"):
        raise RegcheckError("cannot tell the format of the plot", "End its name in .png, .svg or .pdf.")
    plotted = Plotted(case, {})
    drawings = panels.drawings(plotted)
    rows = 1 if len(drawings) <= 3 else 2
    columns = max(2, math.ceil(len(drawings) / rows))
    title = printable(f"{case.id}: {case.formula or case.r_call}")[: 32 * columns]
    sheet = Drawing(title, [], [Words(title, (30, 70), "start", size=50), Words(plotted.remark, (30, 130), "start")])
    for number, drawing in enumerate(drawings):
        row, column = divmod(number, columns)
        left, top = column * WIDTH, _HEADING + row * HEIGHT
        sheet.strokes.extend(Stroke(pen, [(left + x, top + y) for x, y in points]) for pen, points in drawing.strokes)
        sheet.words.extend(each._replace(at=(left + each.at[0], top + each.at[1])) for each in drawing.words)
    size = (columns * WIDTH, _HEADING + rows * HEIGHT)
    if kind == "svg":
        return svg_file(sheet, *size)
    from regcheck.reports.plots.printing import printed_file

    return printed_file(sheet, *size, kind)
