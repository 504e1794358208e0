"""Drawings as SVG, written directly: a page holds hundreds, and a plotting library takes seconds over them."""

from collections.abc import Iterable
from html import escape

from regcheck.reports.plots.chart import FONT_SIZE, HEIGHT, WIDTH, Drawing, Pen, Stroke, Words

_SYMBOLS = {"circles": '<circle r=".5"', "crosses": '<path d="M-.5-.5l1 1m0-1-1 1"'}
_TEXT_STYLE = f'font-family="sans-serif" font-size="{FONT_SIZE}" text-anchor="middle" fill="#1b1f24"'


def symbols(drawings: Iterable[Drawing]) -> str:
    """The markers that the drawings refer to. One copy serves a whole page."""
    pens = {stroke.pen for drawing in drawings for stroke in drawing.strokes if stroke.pen.kind in _SYMBOLS}
    markers = {
        f'<marker id="{_marker(pen)}" overflow="visible">{_SYMBOLS[pen.kind]} fill="none" stroke="{pen.colour}" '
        'stroke-width=".17"/></marker>'
        for pen in pens
    }
    return f"<defs>{''.join(sorted(markers))}</defs>"


def inline(drawing: Drawing) -> str:
    label = escape(drawing.title)
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{label}" {_TEXT_STYLE}>{_marks(drawing)}</svg>'


def svg_file(drawing: Drawing, width: int, height: int) -> bytes:
    size = f'width="{width // 3}" height="{height // 3}" viewBox="0 0 {width} {height}"'
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<svg xmlns="http://www.w3.org/2000/svg" {size} {_TEXT_STYLE}>'
        f'<rect width="100%" height="100%" fill="#fff"/>{symbols([drawing])}{_marks(drawing)}</svg>\n'
    ).encode()


def _marks(drawing: Drawing) -> str:
    return "".join([*map(_path, drawing.strokes), *map(_text, drawing.words)])


def _marker(pen: Pen) -> str:
    return pen.kind + pen.colour.removeprefix("#")


def _path(stroke: Stroke) -> str:
    pen, places = stroke.pen, [f"{x} {y}" for x, y in stroke.points]
    if pen.kind == "segments":
        course = "".join(f"M{start} {end}" for start, end in zip(places[::2], places[1::2], strict=False))
    else:
        course = "M" + " ".join(places)
    if pen.kind == "area":
        style = f'fill="{pen.colour}"'
    elif pen.kind in _SYMBOLS:  # a marker is scaled by the width of its line, which is itself not drawn
        course += "h0" * (len(places) == 1)
        style = f'fill="none" stroke-width="{pen.size}" style="marker:url(#{_marker(pen)})"'
    else:
        dashes = ' stroke-dasharray="16 9"' if pen.kind == "dashes" else ""
        style = f'fill="none" stroke="{pen.colour}" stroke-width="{pen.size}"{dashes}'
    opacity = f' opacity="{pen.opacity}"' if pen.opacity < 1 else ""
    return f'<path d="{course}" {style}{opacity}/>'


def _text(words: Words) -> str:
    (x, y), plain = words.at, Words._field_defaults
    settings = f' transform="rotate(-90 {x} {y})"' if words.runs_upwards else ""
    if words.anchor != plain["anchor"]:
        settings += f' text-anchor="{words.anchor}"'
    if words.colour != plain["colour"]:
        settings += f' fill="{words.colour}"'
    if words.size != plain["size"]:
        settings += f' font-size="{words.size}"'
    return f'<text x="{x}" y="{y}"{settings}>{escape(words.text, quote=False)}</text>'
