"""Which element of a vector or a matrix each cell stands for."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from regcheck.errors import RegcheckError, counted, listed, quoted
from regcheck.model import axes
from regcheck.model.axes import Axis, Grid
from regcheck.model.case import Case
from regcheck.model.model import Kept
from regcheck.results.labels import NOT_IN_R, positions_by_name
from regcheck.results.row_labels import row_positions

Placed = tuple[list[Any], Sequence[int]]
"""Cells, and the position of each."""


class LengthError(RegcheckError):
    """A list is of no length that its axis has."""


class Finder:
    def __init__(self, case: Case, own_columns: Sequence[int] = ()) -> None:
        """`own_columns` are those for which the implementation gave a coefficient, if it gave any."""
        self.case = case
        self._kept: list[Kept] = [case.kept._replace(columns=own_columns), case.kept] if own_columns else [case.kept]

    def vector(self, value: object, axis: Axis) -> Placed:
        if not isinstance(value, dict):
            cells = as_list(value)
            return cells, self.by_length(len(cells), axis)
        cells, positions = list(value.values()), self.by_label(value, axis)
        if axis.names and NOT_IN_R in positions:
            if len(cells) == 1:
                raise RegcheckError("it holds only the intercept's row, which R's table lacks")
            index = positions.index(NOT_IN_R)
            return cells[:index] + cells[index + 1 :], [*positions[:index], *positions[index + 1 :]]
        return cells, positions

    def by_label(self, keyed: Mapping[str, Any], axis: Axis) -> Sequence[int]:
        """Raises on a label that names no element, or an element that is named twice."""
        positions = self.positions(keyed, axis)
        refuse_repeats(keyed, positions)
        return positions

    def positions(self, keyed: Mapping[str, Any], axis: Axis) -> Sequence[int]:
        if axis.names:
            return positions_by_name(list(keyed), axis.names(self.case.model), self.case, axis)
        return row_positions(keyed, self.case, axis)

    def by_length(self, length: int, axis: Axis) -> Sequence[int]:
        """A list covers the whole axis, or only the rows, columns or terms that were kept."""
        for kept in self._kept:
            if (positions := axis.positions(length, self.case.model, kept)) is not None:
                return positions
        sizes = dict.fromkeys(map(len, axis.layouts(self.case.model, self.case.kept)))
        lengths = " or ".join(f"{each:,}" for each in sizes)
        raise LengthError(f"it has {counted(length, 'value')} where R has {lengths}", self._length_hint(length, axis))

    def _length_hint(self, length: int, axis: Axis) -> str:
        if axis is axes.SCALAR:
            return "It is a single number."
        if isinstance(axis, Grid):
            return f"It is {self.case.size(axis.rows):,} by {self.case.size(axis.columns):,}. Give it row by row."
        if not axis.names:
            return "Give them all, or key some by label."
        names, guess = axis.names(self.case.model), ""
        if axis is axes.COEFFICIENT and length == len(names) + (-1 if self.case.intercept else 1):
            guess = "Is the intercept left out? " if self.case.intercept else "This model has no intercept. "
        return f"{guess}Give them all in R's order ({listed(names, 12)}), or key some by label."


def refuse_repeats(labels: Iterable[str], positions: Sequence[int]) -> None:
    if isinstance(positions, range) or len(set(positions)) == len(positions):
        return
    seen: dict[int, str] = {}
    for label, position in zip(labels, positions, strict=True):
        if position in seen:
            raise RegcheckError(
                f"a value is given twice, as {quoted(seen[position])} and {quoted(label)}", "Keep one of them."
            )
        seen[position] = label


def unboxed(cell: object) -> object:
    while isinstance(cell, list) and len(cell) == 1:
        cell = cell[0]
    return cell


def as_list(value: object) -> list[Any]:
    value = unboxed(value)
    return value if isinstance(value, list) else [value]
