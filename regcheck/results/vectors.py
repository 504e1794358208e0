"""Lines a supplied value up with R's: which element does each number stand for?"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from regcheck.errors import RegcheckError, counted, listed
from regcheck.model import axes
from regcheck.model.case import Case
from regcheck.model.quantities import Quantity
from regcheck.results.labels import positions_of
from regcheck.text.cells import NUMBER, number_in


class Supplied(NamedTuple):
    values: list[float]
    positions: Sequence[int]
    cells: list[Any]
    """The same values as they were written."""


def line_up(value: object, quantity: Quantity, case: Case) -> Supplied:
    if quantity.axis is axes.SCALAR and isinstance(value, dict) and len(value) == 1:
        value = list(value.values())  # R names many scalars, as in {"W": 0.92}
    positions: Sequence[int]
    if not isinstance(value, dict):
        cells = _flatten(value, quantity)
        positions = _positions_by_length(len(cells), quantity, case)
    elif quantity.axis is axes.SCALAR:
        raise RegcheckError(f"it has {counted(len(value), 'label')}, but is a single number")
    elif quantity.axis is axes.MATRIX and _is_by_rows(value, case):
        cells, positions = _matrix_by_rows(value, quantity, case)
    else:
        cells, positions = list(value.values()), positions_of(list(value), case, quantity.axis)
    kinds = set(map(type, cells))
    if kinds == {float}:
        return Supplied(cells, positions, cells)
    if kinds == {str} and all(map(NUMBER.fullmatch, cells)):
        return Supplied(list(map(float, cells)), positions, cells)
    cells = [_unboxed(cell) for cell in cells] if list in kinds else cells
    values: list[float] = []
    try:
        values.extend(number_in(cell, quantity.kind == "p-value") for cell in cells)
    except RegcheckError as error:
        label = case.label(quantity.axis, positions[len(values)])
        raise (error.at(f"at {label}") if label else error) from None
    return Supplied(values, positions, cells)


def _unboxed(cell: object) -> object:
    while isinstance(cell, list) and len(cell) == 1:
        cell = cell[0]
    return cell


def _is_by_rows(matrix: dict[str, Any], case: Case) -> bool:
    """As against one key for each element. The one row of a 1 by 1 matrix may be a bare number."""
    if len(case.columns) == 1:
        return all(label.count(",") <= case.columns[0].count(",") for label in matrix)
    return all(isinstance(row, list | dict) for row in map(_unboxed, matrix.values()))


def _flatten(value: object, quantity: Quantity) -> list[Any]:
    value = _unboxed(value)
    if not isinstance(value, list):
        return [value]
    if quantity.axis is axes.MATRIX and all(isinstance(row, list) and len(row) == len(value) for row in value):
        return [cell for row in value for cell in row]
    return value


def _matrix_by_rows(rows: dict[str, Any], quantity: Quantity, case: Case) -> tuple[list[Any], list[int]]:
    cells, positions = [], []
    for index, row in zip(positions_of(list(rows), case, axes.COEFFICIENT), rows.values(), strict=True):
        supplied = line_up(row, quantity._replace(axis=axes.COEFFICIENT), case) if row != {} else Supplied([], [], [])
        cells += supplied.cells
        positions += [index * len(case.columns) + position for position in supplied.positions]
    if not cells:
        raise RegcheckError("its rows are empty")
    return cells, positions


def _positions_by_length(length: int, quantity: Quantity, case: Case) -> Sequence[int]:
    """A list covers the whole axis, or only the rows, columns or terms that R keeps."""
    if (positions := quantity.axis.positions(length, case.model, case.kept)) is not None:
        return positions
    sizes = dict.fromkeys(map(len, quantity.axis.layouts(case.model, case.kept)))
    lengths = " or ".join(f"{each:,}" for each in sizes)
    raise RegcheckError(
        f"it has {counted(length, 'value')} where R has {lengths}", _length_hint(length, quantity, case)
    )


def _length_hint(length: int, quantity: Quantity, case: Case) -> str:
    if quantity.axis is axes.SCALAR:
        return "It is a single number."
    if not quantity.axis.names:
        return "Give them all, or key some by label."
    size = case.size(quantity.axis)
    order = listed((case.label(quantity.axis, position) for position in range(size)), 12)
    guess = ""
    if quantity.axis is axes.COEFFICIENT and length == size + (-1 if case.intercept else 1):
        guess = "Is the intercept left out? " if case.intercept else "This model has no intercept. "
    return f"{guess}Give them all in R's order ({order}), or key some by label."
