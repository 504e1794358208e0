"""Finds the rows of sums or means that spreadsheets keep under their data."""

import math
import re
from collections.abc import Collection, Sequence
from decimal import Decimal

import numpy as np

from regcheck.errors import RegcheckError
from regcheck.model.problem import Array
from regcheck.store.data_file import DataFile, is_missing
from regcheck.text.cells import NUMBER, plain_numbers

_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|합계|총계", re.IGNORECASE)
_MEAN = re.compile(r"(means?|averages?|avg\.?|평균):?", re.IGNORECASE)
_LAST_ROWS = 3
_UNLIKELY, _ALL_BUT_IMPOSSIBLE = 1e-3, 1e-6
_CHANCE_OF_A_LABEL = 0.01


def refuse_totals(file: DataFile, response: Collection[str]) -> None:
    is_labelled = any(_TOTAL.fullmatch(cells[-1]) and cells.count(cells[-1]) == 1 for cells in file.table.columns)
    rows = range(len(file.lines))[-_LAST_ROWS:]
    for row in [rows[-1]] if is_labelled else [row for row in rows if row > 1 and _sums_up(file, row, response)]:
        raise RegcheckError(
            f"line {file.lines[row]} looks like a row of totals or means",
            "Remove it. If it is data, move it to the top of the table.",
        )


def _sums_up(file: DataFile, row: int, response: Collection[str]) -> bool:
    """Whether the row agrees with the sums or means of the rows above, by more than chance would have it."""
    chances = {name: _chance(file.cells(name), row) for name in response}
    if any(chance is None for chance in chances.values()) and not is_missing(file.cells(next(iter(response)))[row]):
        return False
    used = set(file.places.values())
    numbers = {place: cells for place, cells in enumerate(file.table.columns) if _is_number(cells[row])}
    by_place = {place: _chance(cells, row) for place, cells in numbers.items()}
    agreeing = [chance for chance in by_place.values() if chance is not None and chance < 1]
    chance = math.prod(agreeing) * (_CHANCE_OF_A_LABEL if _has_label(file, row) else 1)
    if row == len(file.lines) - 1 and all(by_place[place] is not None for place in used & by_place.keys()):
        return bool(agreeing) and chance < _UNLIKELY
    return 2 * len(agreeing) >= max(len(numbers), 4) and chance < _ALL_BUT_IMPOSSIBLE


def _chance(cells: Sequence[str], row: int) -> float | None:
    """Roughly how often a real value is this near the sum or the mean of those above. None if it is near neither."""
    above = _numbers(cells[:row]) if _is_number(cells[row]) else None
    if above is None or len(above) < 2 or not np.isfinite(above).all():
        return None
    value, spread = float(cells[row].replace(",", ".")), float(np.ptp(above))
    unit = float(Decimal(1).scaleb(max(min(int(Decimal(cells[row].replace(",", ".")).as_tuple().exponent), 300), -300)))
    if not spread and value == above[0]:
        return 1.0
    rounding = 1e-13 * float(np.abs(above).max())
    chances = []
    for target, slack in ((math.fsum(above), rounding * len(above)), (math.fsum(above) / len(above), rounding)):
        if abs(value - target) <= unit / 2 + slack:
            typical = np.mean(above == value) or min(1.0, unit / (spread + unit))
            outside = max(above.min() - value, value - above.max(), 0) / (spread + unit)
            is_exact = abs(value - target) <= slack and value not in above
            chances.append(float(typical / (1 + outside) ** 4 / (len(above) if is_exact else 1)))
    return min(chances, default=None)


def _numbers(cells: Sequence[str]) -> Array | None:
    numbers = plain_numbers([cell.replace(",", ".") for cell in cells if not is_missing(cell)])
    return None if numbers is None else np.array(numbers)


def _is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell.replace(",", ".")) is not None


def _has_label(file: DataFile, row: int) -> bool:
    """A blank or a word that stands out: in a column that is otherwise filled, of numbers, or of repeated names."""
    for cells in file.table.columns:
        cell, above = cells[row], cells[:row]
        if _is_number(cell) or cell in above or (cell and is_missing(cell)):
            continue
        if not cell or _numbers(above) is not None or 2 * len(set(above)) <= row or _MEAN.fullmatch(cell):
            return True
    return False
