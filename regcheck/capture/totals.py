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
    if any(_is_number(cells[row]) and _chance(cells, row) is None for cells in map(file.cells, response)):
        return False
    used = set(file.places.values())
    numbers = {place: cells for place, cells in enumerate(file.table.columns) if _is_number(cells[row])}
    by_place = {place: _chance(cells, row) for place, cells in numbers.items()}
    agreeing = [chance for chance in by_place.values() if chance is not None and chance < 1]
    chance = math.prod(agreeing) * (_CHANCE_OF_A_LABEL if _has_label(file, row) else 1)
    if row == len(file.lines) - 1 and all(by_place[place] is not None for place in used & by_place.keys()):
        is_named = any(_MEAN.fullmatch(cells[row]) and cells[row] not in cells[:row] for cells in file.table.columns)
        return bool(used & by_place.keys()) and (chance < _UNLIKELY or is_named)
    return 2 * len(agreeing) >= max(len(numbers), 4) and chance < _ALL_BUT_IMPOSSIBLE


def _chance(cells: Sequence[str], row: int) -> float | None:
    """Roughly how often a real value is this near the sum or the mean of those above. None if it is near neither."""
    above = _numbers(cells[:row]) if _is_number(cells[row]) else None
    if above is None or len(above) < 2 or not np.abs(above).max() < 1e300:
        return None
    written = Decimal(cells[row].replace(",", "."))
    value, spread = float(written), float(np.ptp(above))
    unit = float(f"1e{written.as_tuple().exponent}")  # of the last digit
    rounding = 1e-13 * float(np.abs(above).max())
    reach = spread + unit + rounding or 1.0
    chances = []
    for target, slack in ((math.fsum(above), rounding * len(above)), (math.fsum(above) / len(above), rounding)):
        if abs(value - target) <= unit / 2 + slack:
            if value in above:
                return 1.0  # such as a 0 among zeros, or a design's centre point
            typical = unit / reach
            outside = max(above.min() - value, value - above.max(), 0) / reach
            is_exact = abs(value - target) <= slack
            chances.append(float(typical / (1 + outside) ** 4 / (len(above) if is_exact else 1)))
    return min(chances, default=None)


def _numbers(cells: Sequence[str]) -> Array | None:
    numbers = plain_numbers([cell.replace(",", ".") for cell in cells if not is_missing(cell)])
    return None if numbers is None else np.array(numbers)


def _is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell.replace(",", ".")) is not None


def _has_label(file: DataFile, row: int) -> bool:
    """A blank or a word that stands out: in a column that is otherwise filled, of numbers, or of repeated names."""
    for place, cells in enumerate(file.table.columns):
        cell, above = cells[row], cells[:row]
        is_just_missing = is_missing(cell) and (cell != "" or place in file.places.values())
        if _is_number(cell) or cell in above or is_just_missing:
            continue
        if not cell or _numbers(above) is not None or 2 * len(set(above)) <= row:
            return True
    return False
