"""What a quantity runs along. An axis knows its length, its labels, and the shorter forms that R gives."""

from collections.abc import Callable, Iterator, Sequence

from regcheck.model.model import Kept, Model

CURVE_POINTS = 50
QUANTILE_LABELS = ("min", "q1", "median", "q3", "max")


class Axis:
    """Elements are numbered from 1, unless the axis has `names`."""

    def __init__(
        self,
        name: str,
        size: Callable[[Model, Kept], int],
        *,
        names: Callable[[Model], Sequence[str]] | None = None,
        shorter: Callable[[Model, Kept], Sequence[Sequence[int]]] = lambda model, kept: (),
    ) -> None:
        self.name, self.size, self.names, self._shorter = name, size, names, shorter

    def __repr__(self) -> str:
        return f"<Axis {self.name}>"

    def label(self, model: Model, position: int) -> str:
        return self.names(model)[position] if self.names else str(position + 1)

    def layouts(self, model: Model, kept: Kept) -> Iterator[Sequence[int]]:
        """The positions that a plain list may cover: the whole axis, then what R keeps of it."""
        yield range(self.size(model, kept))
        yield from self._shorter(model, kept)

    def positions(self, length: int, model: Model, kept: Kept) -> Sequence[int] | None:
        """The positions of a plain list of this length, or None if no list is that long."""
        return next((layout for layout in self.layouts(model, kept) if len(layout) == length), None)


class Grid(Axis):
    """A matrix, row by row."""

    def __init__(self, name: str, rows: Axis, columns: Axis) -> None:
        super().__init__(name, lambda model, kept: rows.size(model, kept) * columns.size(model, kept))
        self.rows, self.columns = rows, columns

    def label(self, model: Model, position: int) -> str:
        row, column = divmod(position, len(model.columns))
        return f"{self.rows.label(model, row)}, {self.columns.label(model, column)}"

    def layouts(self, model: Model, kept: Kept) -> Iterator[Sequence[int]]:
        yield range(self.size(model, kept))
        width = len(model.columns)
        for rows in self.rows.layouts(model, kept):
            for columns in self.columns.layouts(model, kept):
                if self.rows is not self.columns or rows == columns:
                    yield [row * width + column for row in rows for column in columns]


def _named(name: str, names: Callable[[Model], Sequence[str]]) -> Axis:
    return Axis(name, lambda model, _: len(names(model)), names=names)


def _estimated_terms(model: Model, kept: Kept) -> list[int]:
    return [*sorted({model.assign[column] - 1 for column in kept.columns} - {-1}), len(model.terms)]


SCALAR = _named("scalar", lambda _: [""])
COEFFICIENT = Axis(
    "coefficient",
    lambda model, _: len(model.columns),
    names=lambda model: model.columns,
    shorter=lambda _, kept: [kept.columns],
)
TERM = Axis(
    "term",
    lambda model, _: len(model.terms) + 1,
    names=lambda model: [*model.terms, "Residuals"],
    shorter=lambda model, kept: [_estimated_terms(model, kept)],
)
TERM_ALONE = _named("term, without Residuals", lambda model: model.terms)
ROW = Axis("row", lambda model, _: model.n_rows, shorter=lambda _, kept: [kept.complete, kept.used])
NEW_ROW = Axis("new row", lambda model, _: model.n_new_rows)
QUANTILE = _named("quantile", lambda _: QUANTILE_LABELS)
ORDERED_ROW = Axis("ordered row", lambda _, kept: len(kept.complete))
CURVE = Axis("curve", lambda *_: CURVE_POINTS)
MATRIX = Grid("matrix", COEFFICIENT, COEFFICIENT)
ROW_BY_COEFFICIENT = Grid("row by coefficient", ROW, COEFFICIENT)
