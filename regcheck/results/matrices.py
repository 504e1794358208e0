"""Which element of a matrix each cell stands for, in each shape that a matrix is written in."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeGuard

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model.axes import Grid
from regcheck.model.case import Case
from regcheck.results.elements import Finder, Placed, as_list, refuse_repeats, unboxed
from regcheck.results.entry import FromRecord


def place_matrix(value: object, grid: Grid, finder: Finder) -> Placed:
    names = [finder.case.label(grid.columns, position) for position in range(finder.case.size(grid.columns))]
    if not isinstance(value, dict):
        items = as_list(value)
        if _is_one_line_by_rows(value, grid, finder.case):
            items = list(value)
        elif not (items and _is_line(items[0])):
            _refuse_two_shapes(len(items), grid, finder.case)
            return items, finder.by_length(len(items), grid)
        return _by_rows(items, finder.by_length(len(items), grid.rows), grid, finder)
    label, first = next(iter(value.items()))
    # A line of one element may be a bare number, and then only the lack of a comma shows that it is a line.
    if not _is_line(first) and "," in label and label not in names:
        return list(value.values()), _by_pairs(value, names, grid, finder)
    if grid.rows is not grid.columns and (columns := _as_columns(value, grid, finder)):
        return _by_columns(value.values(), columns, grid, finder)
    return _by_rows(value.values(), finder.by_label(value, grid.rows), grid, finder)


def _is_one_line_by_rows(value: object, grid: Grid, case: Case) -> TypeGuard[list[Any]]:
    """A single row or column looks like a flat list once it is unboxed, but its boxes tell which it is."""
    if not (isinstance(value, list) and value and isinstance(value[0], list) and value[0]):
        return False
    shape = len(value), len(value[0])
    return 1 in shape and not _is_line(value[0][0]) and shape in _shapes(shape[0] * shape[1], grid, case)


def _shapes(length: int, grid: Grid, case: Case) -> list[tuple[int, int]]:
    """Leaving out rows, or else columns, can give lists of one length."""
    if grid.rows is grid.columns:
        return []
    heights, widths = (
        {len(each) for each in axis.layouts(case.model, case.kept)} for axis in (grid.rows, grid.columns)
    )
    return sorted((height, width) for height in heights for width in widths if height * width == length)


def _refuse_two_shapes(length: int, grid: Grid, case: Case) -> None:
    if len(shapes := _shapes(length, grid, case)) > 1:
        either = " or ".join(f"{height} by {width}" for height, width in shapes)
        raise RegcheckError(f"a flat list of {length:,} values could be {either}", "Give it row by row.")


def _is_line(item: object) -> bool:
    return isinstance(unboxed(item), list | dict)


def _as_columns(keyed: dict[str, Any], grid: Grid, finder: Finder) -> Sequence[int]:
    """The columns that the keys name, or none if they name rows."""
    if len(keyed) <= finder.case.size(grid.columns):
        try:
            finder.by_label(keyed, grid.rows)
        except RegcheckError:
            if not any(map(str.isdecimal, keyed)):
                # statsmodels' summary_frame puts dfb_ before each name.
                is_prefixed = all(label.startswith("dfb_") for label in keyed)
                return finder.by_label({label[4:]: 0 for label in keyed} if is_prefixed else keyed, grid.columns)
    return ()


def _by_rows(rows: Iterable[Any], indexes: Sequence[int], grid: Grid, finder: Finder) -> Placed:
    width = finder.case.size(grid.columns)
    cells: list[Any] = []
    positions: list[int] = []
    known: dict[object, Sequence[int]] = {}  # most rows are alike, and reading labels is slow
    for index, row in zip(indexes, map(unboxed, rows), strict=True):
        if row == {}:
            continue
        values = list(row.values()) if isinstance(row, dict) else as_list(row)
        shape = tuple(row) if isinstance(row, dict) else len(values)
        if shape not in known:
            known[shape] = finder.vector(row, grid.columns)[1]
        cells += values
        positions += map((index * width).__add__, known[shape])
    return _tidied(cells, positions)


def _by_columns(columns: Iterable[Any], indexes: Sequence[int], grid: Grid, finder: Finder) -> Placed:
    width = finder.case.size(grid.columns)
    by_position: dict[int, Any] = {}
    for index, column in zip(indexes, columns, strict=True):
        if column != {}:
            cells, rows = finder.vector(column, grid.rows)
            by_position.update(zip([row * width + index for row in rows], cells, strict=True))
    positions = sorted(by_position)
    return _tidied([by_position[position] for position in positions], positions)


def _tidied(cells: list[Any], positions: list[int]) -> Placed:
    if not cells:
        raise RegcheckError("its rows are empty")
    return cells, _as_range(positions)


def _as_range(positions: list[int]) -> Sequence[int]:
    """A whole matrix in order is then compared, and saved, as a plain list."""
    return range(len(positions)) if positions == list(range(len(positions))) else positions


def _by_pairs(keyed: dict[str, Any], names: list[str], grid: Grid, finder: Finder) -> Sequence[int]:
    exact = set(names)
    tails = {f", {name}" for name in names}
    rows: dict[str, list[Any]] = FromRecord() if isinstance(keyed, FromRecord) else {}
    pairs = []
    for label, cell in keyed.items():
        comma = label.find(",")
        if label[comma:] in tails and not (grid.rows.names and label[:comma] not in exact):
            pair = label[:comma], label[comma + 2 :]
        else:
            pair = _split(label, exact, is_square=grid.rows is grid.columns)
        rows.setdefault(pair[0], []).append(cell)
        pairs.append(pair)
    columns = dict.fromkeys(column for _, column in pairs)
    row_at, column_at = (
        dict(zip(labels, finder.positions(labels, axis), strict=True))
        for labels, axis in ((rows, grid.rows), (columns, grid.columns))
    )
    width = len(names)
    positions = _as_range([row_at[row] * width + column_at[column] for row, column in pairs])
    refuse_repeats(keyed, positions)
    return positions


def _split(label: str, names: Collection[str], is_square: bool) -> tuple[str, str]:
    """Either name may hold commas of its own. R's names show where to cut, and failing those the brackets do."""
    cuts = [(label[: comma.start()].strip(), label[comma.end() :].strip()) for comma in re.finditer(",", label[:2000])]
    if not cuts:
        raise RegcheckError(f"unknown label {quoted(label)}", f'Write "row, column", from {listed(sorted(names), 12)}.')

    def merit(cut: tuple[str, str]) -> tuple[int, bool]:
        row, column = cut
        return (column in names) + (is_square and row in names), sum(map(row.count, "([")) == sum(map(row.count, ")]"))

    return max(cuts, key=merit)
