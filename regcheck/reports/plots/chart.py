"""Lays marks out on a pair of axes. The result is a drawing: strokes and words, placed and ready for any format."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from regcheck.errors import printable

# Whole units are fine enough for a smooth curve, and short to write. y runs downwards.
WIDTH, HEIGHT, FONT_SIZE, TITLE_SIZE = 1000, 860, 35, 41
_LEFT, _RIGHT, _TOP, _BOTTOM = 195, 965, 135, 735
_LETTER = 22
_LARGEST = 1e300
_LONGEST_TICK = 7

Point = tuple[float, float]


class Pen(NamedTuple):
    kind: Literal["line", "dashes", "segments", "area", "circles", "crosses"]
    """Segments join the points in pairs."""
    colour: str
    size: float = 4
    """The width of a line, or of a symbol."""
    opacity: float = 1


class Stroke(NamedTuple):
    pen: Pen
    points: Sequence[Point]


class Words(NamedTuple):
    text: str
    at: Point
    anchor: Literal["start", "middle", "end"] = "middle"
    colour: str = "#1b1f24"
    size: float = FONT_SIZE
    runs_upwards: bool = False


class Drawing(NamedTuple):
    title: str
    strokes: list[Stroke]
    words: list[Words]


class Chart:
    """Takes marks in the data's units. The axes stretch to hold them all."""

    def __init__(self, title: str, x_label: str, y_label: str, note: str = "") -> None:
        self.title, self.x_label, self.y_label, self.note = title, x_label, y_label, note
        self._strokes: list[Stroke] = []
        self._tags: list[tuple[str, Point]] = []

    def add(self, pen: Pen, xs: Iterable[float], ys: Iterable[float]) -> None:
        """Leaves out a point that has no number, or one that no axis can hold."""
        points = [(x, y) for x, y in zip(xs, ys, strict=True) if abs(x) < _LARGEST > abs(y)]
        if points:
            self._strokes.append(Stroke(pen, points))

    def tag(self, text: str, x: float, y: float) -> None:
        self._tags.append((text, (x, y)))

    def drawing(self) -> Drawing:
        points = [point for stroke in self._strokes for point in stroke.points] or [(0, 0)]
        across = _Scale([x for x, _ in points], _LEFT, _RIGHT, most_ticks=6)
        up = _Scale([y for _, y in points], _BOTTOM, _TOP, most_ticks=7)
        frame = [(_LEFT, _TOP), (_LEFT, _BOTTOM), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)]
        words = [
            Words(self.title, (_LEFT, 55), "start", size=TITLE_SIZE),
            Words(self.note, (_LEFT, 103), "start", "#59626d"),
            Words(across.label(self.x_label), ((_LEFT + _RIGHT) // 2, _BOTTOM + 100)),
            Words(up.label(self.y_label), (36, (_TOP + _BOTTOM) // 2), runs_upwards=True),
        ]
        taken = 0
        for x, text in across.ticks:
            frame += [(x, _BOTTOM), (x, _BOTTOM + 12)]
            reach = _LETTER * (len(text) + 1) // 2
            if taken <= x - reach and x + reach <= WIDTH + _LETTER // 2:
                words.append(Words(text, (x, _BOTTOM + 50)))
                taken = x + reach
        for y, text in up.ticks:
            frame += [(_LEFT, y), (_LEFT - 12, y)]
            words.append(Words(text, (_LEFT - 18, y + 12), "end"))
        for text, at in self._tags:
            [x], [y] = across.places(at[:1]), up.places(at[1:])
            side = 1 if x < WIDTH / 2 else -1
            words.append(Words(text, (x + 16 * side, y + 10), "start" if side > 0 else "end", "#59626d", FONT_SIZE - 5))
        strokes = [Stroke(Pen("segments", "#1b1f24", 2.5), frame)]
        for pen, points_of_stroke in self._strokes:
            xs, ys = zip(*points_of_stroke, strict=True)
            placed = zip(across.places(xs), up.places(ys), strict=True)
            strokes.append(Stroke(pen, list(placed if pen.kind == "segments" else dict.fromkeys(placed))))
        return Drawing(self.title, strokes, [each._replace(text=printable(each.text)) for each in words if each.text])


class _Scale:
    def __init__(self, values: Sequence[float], start: int, end: int, most_ticks: int) -> None:
        low, high = min(values), max(values)
        size = max(abs(low), abs(high))
        span = high - low if high - low > 1e-13 * size else size  # values that differ only by rounding are one
        margin = 0.05 * span if size > 1 / _LARGEST else 1.0
        self._low, self._high, self._start, self._length = low - margin, high + margin, start, end - start
        self._origin = ""
        self.ticks = list(self._ticks(most_ticks))

    def places(self, values: Iterable[float]) -> list[int]:
        low, span, start, length = self._low, self._high - self._low, self._start, self._length
        return [round(start + (value - low) / span * length) for value in values]

    def label(self, name: str) -> str:
        return name[: 38 - len(self._origin)] + self._origin

    def _ticks(self, most: int) -> Iterator[tuple[int, str]]:
        least_step = (self._high - self._low) / most
        power = 10.0 ** math.floor(math.log10(least_step))
        step = next(power * each for each in (1, 2, 5, 10, 20) if power * each >= least_step)
        multiples = range(math.ceil(self._low / step), math.floor(self._high / step) + 1)
        texts = [_short(multiple * step) for multiple in multiples]
        if max(map(len, texts)) > _LONGEST_TICK and 0 not in multiples:  # as with timestamps: count from the first
            self._origin = f" {'+' if multiples[0] < 0 else '-'} {texts[0].removeprefix('-')}"
            texts = [_short((multiple - multiples[0]) * step) for multiple in multiples]
        return zip(self.places(multiple * step for multiple in multiples), texts, strict=True)


def _short(value: float) -> str:
    """Plain, unless a power of ten makes a long number shorter."""
    plain = f"{value:.15g}"
    digits, power = f"{value:.14e}".split("e")
    with_power = f"{digits.rstrip('0').rstrip('.')}e{int(power)}"
    return min(plain, with_power, key=len) if len(plain) >= _LONGEST_TICK or "e" in plain else plain
