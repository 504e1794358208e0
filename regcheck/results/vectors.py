"""Lines a supplied value up with R's: which element does each number stand for?"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from regcheck.errors import RegcheckError, counted
from regcheck.model import axes
from regcheck.model.case import Case
from regcheck.model.quantities import Quantity
from regcheck.results.elements import Finder, unboxed
from regcheck.results.matrices import place_matrix
from regcheck.text.cells import number_in, plain_numbers


class Supplied(NamedTuple):
    values: list[float]
    positions: Sequence[int]
    cells: list[Any]
    """The same values as they were written."""


def line_up(value: object, quantity: Quantity, case: Case, own_columns: Sequence[int] = ()) -> Supplied:
    """A short list leaves out what R leaves out, or the columns that are not among `own_columns`."""
    if quantity.axis is axes.SCALAR and isinstance(value, dict):
        if len(value) != 1:
            raise RegcheckError(f"it has {counted(len(value), 'label')}, but is a single number")
        value = list(value.values())  # R names many scalars, as in {"W": 0.92}
    finder = Finder(case, own_columns)
    if isinstance(quantity.axis, axes.Grid):
        cells, positions = place_matrix(value, quantity.axis, finder)
    else:
        cells, positions = finder.vector(value, quantity.axis)
    kinds = set(map(type, cells))
    if kinds == {float}:
        return Supplied(cells, positions, cells)
    if kinds == {str} and (numbers := plain_numbers(cells)):
        return Supplied(numbers, positions, cells)
    cells = [unboxed(cell) for cell in cells] if list in kinds else cells
    values: list[float] = []
    try:
        values.extend(number_in(cell, quantity.kind == "p-value") for cell in cells)
    except RegcheckError as error:
        label = case.label(quantity.axis, positions[len(values)])
        raise (error.at(f"at {label}") if label else error) from None
    return Supplied(values, positions, cells)
