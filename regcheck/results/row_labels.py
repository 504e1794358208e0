"""Finds the rows that labels name. They may count from 1 or from 0, or be the data's row names.

The reading is chosen by which rows have a number, against the rows that R uses. What the numbers are plays no part.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model import axes
from regcheck.model.axes import Axis
from regcheck.model.case import Case
from regcheck.results.entry import FromPandas, FromRecord
from regcheck.text.cells import holds_number

_NAMES = "the data's row names"
_AFRESH = "counted over only the rows that R uses"

Readings = dict[str, Sequence[int]]
"""The labels' positions under each way of reading them that finds them all, the usual way first."""


def row_positions(keyed: Mapping[str, Any], case: Case, axis: Axis) -> Sequence[int]:
    labels, size = tuple(keyed), case.size(axis)
    numbers = _numbers(labels)
    is_own = isinstance(keyed, FromRecord)
    counts_from_zero = isinstance(keyed, FromPandas) and not (_is_unbroken(numbers) and min(numbers) == 1)
    readings = _counted(numbers, size, [1] if is_own else [0, 1] if counts_from_zero else [1, 0])
    names = (case.row_names or ()) if axis is axes.ROW and not is_own else ()
    by_name = {name: position for position, name in enumerate(names)}
    if len(by_name) == size and (named := _named(labels, by_name)):
        readings[_NAMES] = named
    if not readings:
        raise _unknown(labels, numbers, by_name, size)
    if is_own or (len(readings) == 1 and len(labels) == size):
        return next(iter(readings.values()))
    return _choose(readings, numbers, list(keyed.values()), case, axis)


def _choose(readings: Readings, numbers: Sequence[int], cells: list[Any], case: Case, axis: Axis) -> Sequence[int]:
    layouts = [layout for layout in axis.layouts(case.model, case.kept) if len(layout) == len(cells)]
    left_out = set(range(case.n_rows)).difference(case.kept.complete) if axis is axes.ROW else set()
    filled = list(map(holds_number, cells)) if left_out else []

    def suits_r(positions: Sequence[int]) -> bool:
        return not any(is_filled and at in left_out for is_filled, at in zip(filled, positions, strict=False))

    usual_way, usual = next(iter(readings.items()))
    whole = {way: positions for way, positions in readings.items() if sorted(positions) in map(list, layouts)}
    # A blank for a row that R leaves out suggests that the labels are meant as they stand.
    if left_out.intersection(usual) and suits_r(usual) and _NAMES not in readings:
        return _only({usual_way: usual} | (whole if any(filled) else {}), in_order=False)
    if whole:
        return _only(whole, in_order=True)
    rivals = {way: at for way, at in readings.items() if at is usual or way == _NAMES or (suits_r(at) > suits_r(usual))}
    if layouts and _is_unbroken(numbers) and min(numbers) <= 1:
        rivals[_AFRESH] = [layouts[0][position] for position in _shifted(numbers, min(numbers))]
        if not suits_r(usual):
            return rivals[_AFRESH]
    return _only(rivals, in_order=False)


@lru_cache(maxsize=1)  # one vector's labels are usually the next one's
def _numbers(labels: tuple[str, ...]) -> Sequence[int]:
    if not all(map(str.isdecimal, labels)) or max(map(len, labels)) >= 20:
        return []
    numbers = list(map(int, labels))
    run = range(numbers[0], numbers[0] + len(numbers))
    return run if numbers == list(run) else numbers


def _named(labels: Sequence[str], by_name: Mapping[str, int]) -> list[int]:
    from unicodedata import normalize

    spelt = [label if label in by_name else normalize("NFC", label.strip()) for label in labels]
    return [by_name[label] for label in spelt] if all(map(by_name.__contains__, spelt)) else []


def _is_unbroken(numbers: Sequence[int]) -> bool:
    return bool(numbers) and max(numbers) - min(numbers) + 1 == len(numbers)


def _counted(numbers: Sequence[int], size: int, firsts: list[int]) -> Readings:
    if not numbers:
        return {}
    least, most = min(numbers), max(numbers)
    return {
        f"counted from {first}": _shifted(numbers, first) for first in firsts if first <= least <= most < first + size
    }


def _shifted(numbers: Sequence[int], first: int) -> Sequence[int]:
    if isinstance(numbers, range):
        return range(numbers.start - first, numbers.stop - first)
    return [number - first for number in numbers]


def _only(readings: Readings, in_order: bool) -> Sequence[int]:
    """Where sorted data have numerals for row names, a whole vector's order shows which its labels are."""
    distinct = {tuple(positions): way for way, positions in readings.items()}
    ordered = [positions for positions in distinct if in_order and list(positions) == sorted(positions)]
    if len(distinct) > 1 and len(ordered) != 1:
        raise RegcheckError(
            f"the row labels are ambiguous: they may be {' or '.join(distinct.values())}",
            "Give a list in the data's order, or label every row.",
        )
    return readings[distinct[(ordered or list(distinct))[0]]]


def _unknown(labels: Sequence[str], numbers: Sequence[int], names: Mapping[str, int], size: int) -> RegcheckError:
    hint = f"Rows are numbered from 1 to {size:,}, or from 0 to {size - 1:,}."
    if names:
        hint += f" Their names work too: {listed(map(quoted, names), 3)}."
    if numbers:
        return RegcheckError(f"there is no row {max(numbers)}", hint)
    strange = [label for label in labels if label not in names]
    label = next((label for label in strange if not label.isdecimal()), strange[0] if strange else labels[0])
    return RegcheckError(f"{quoted(label)} is not a row {'name or ' if names else ''}number", hint)
