"""Results as CSV: the sheet of case, quantity, label and value, or a plain coefficient table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, pairwise
from operator import ne, not_
from typing import TypeVar

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model import axes
from regcheck.model.quantities import QUANTITIES, find_quantity, fold, is_quantity
from regcheck.results.bundles import limit_named
from regcheck.results.entry import Entry
from regcheck.store.suite import Suite
from regcheck.text.cells import NUMBER, WORDS
from regcheck.text.table import Table, read_table

T = TypeVar("T")

SHEET_COLUMNS = ["case", "quantity", "label", "value"]

# Beside a column of estimates, these otherwise ambiguous names are clear.
_TABLE_COLUMNS = {"statistic": "t_values", "t": "t_values"} | dict.fromkeys(["pvalue", "pr(>|t|)", "p>|t|"], "p_values")
_LABEL_COLUMNS = ("term", "label", "name", "variable", "index")


def entries_in_csv(text: str, source: str, suite: Suite, only_case: str | None) -> list[Entry]:
    if sheet := read_table(text, lambda cells: {"case", "quantity", "value"} <= set(map(fold, cells))):
        return list(_sheet_entries(sheet, source, suite))
    table = read_table(text, lambda cells: "coefficients" in map(table_quantity, cells) and len(cells) > 1)
    if table is None:
        raise RegcheckError(
            "this is neither JSON nor a table that regcheck knows",
            f"JSON starts with '{{'. CSV needs the columns {', '.join(SHEET_COLUMNS)}, or a column of estimates.",
        )
    if only_case is None:
        raise RegcheckError("a coefficient table does not say which case it is for", "Name one case with --case.")
    return list(_table_entries(table, source, only_case))


def _sheet_columns(table: Table) -> list[list[str]]:
    header = [fold(cell) for cell in table.header]
    for name in SHEET_COLUMNS:
        if header.count(name) > 1:
            raise RegcheckError(f"two columns are named {quoted(name)}", "Keep one of them.")
    named = {"label": [""] * len(table.lines)} | dict(zip(header, table.columns, strict=True))
    cases, quantities, labels, values = (named[name] for name in SHEET_COLUMNS)
    meta = {case for case in set(cases) if case.casefold() == "meta"}  # free text, where a comma is no decimal mark
    numbers = ["" if case in meta else value for case, value in zip(cases, values, strict=True)] if meta else values
    [numbers] = table._replace(columns=[numbers]).with_decimal_points([0]).columns
    values = [number or value for number, value in zip(numbers, values, strict=True)] if meta else numbers
    return [cases, quantities, labels, values]


def _vectors(cases: list[str], quantities: list[str], suite: Suite) -> dict[tuple[str, str], list[slice]]:
    """The runs of rows that make up each vector. They belong together however each spells its names."""
    changes = {0, len(cases)}
    for column in (cases, quantities):
        changes.update(compress(count(1), map(ne, column, column[1:])))
    ids = {case: suite.spelt(case) or case for case in set(cases)}
    folded = {name: fold(name) for name in set(quantities)}
    runs: dict[tuple[str, str], list[slice]] = {}
    for start, stop in pairwise(sorted(changes)):
        runs.setdefault((ids[cases[start]], folded[quantities[start]]), []).append(slice(start, stop))
    return runs


def _sheet_entries(table: Table, source: str, suite: Suite) -> Iterator[Entry]:
    cases, quantities, *columns = _sheet_columns(table)
    for (id, _), runs in _vectors(cases, quantities, suite).items():
        line, name = table.lines[runs[0].start], quantities[runs[0].start]
        labels, values = (_joined(column, runs) for column in columns)
        unlabelled = [] if all(labels) else list(compress(values, map(not_, labels)))
        # A blank value is a part of the sheet that was not filled in.
        filled: Sequence[object] = list(map(all, zip(labels, values, strict=True))) if unlabelled else values
        labelled = dict(compress(zip(labels, values, strict=True), filled))
        if len(labelled) < len(values) - len(unlabelled):
            _refuse_repeats(compress(zip(_joined(table.lines, runs), labels, strict=True), filled))
        is_scalar = is_quantity(name) and find_quantity(name).axis is axes.SCALAR and fold(name) != "fstatistic"
        if is_scalar or not is_quantity(name):
            unlabelled = [cell for cell in unlabelled if cell]
            if len(unlabelled) > 1:
                raise RegcheckError(f"line {line}: {id}/{name} is given twice", "Keep one of them.")
        if labelled and any(unlabelled):
            raise RegcheckError(f"line {line}: only some rows of {id}/{name} have a label", "Label all, or none.")
        if labelled or any(unlabelled):
            yield Entry(f"{source}: line {line}", id, name, labelled or _one_or_all(unlabelled))


def _joined(column: Sequence[T], runs: list[slice]) -> list[T]:
    joined: list[T] = []
    for run in runs:
        joined += column[run]
    return joined


def _refuse_repeats(labels: Iterable[tuple[int, str]]) -> None:
    seen = set()
    for line, label in labels:
        if label in seen:
            raise RegcheckError(f"line {line}: {quoted(label)} is given twice", "Keep one of them.")
        seen.add(label)


def _one_or_all(cells: list[str]) -> str | list[str]:
    return cells[0] if len(cells) == 1 else cells


def table_quantity(heading: str) -> str | None:
    if is_quantity(heading) and find_quantity(heading).axis is axes.COEFFICIENT:
        return find_quantity(heading).name
    return _TABLE_COLUMNS.get(fold(heading)) or limit_named(heading)


def _is_decoration(cells: list[str]) -> bool:
    """Significance stars, or the rows' own numbers."""
    return all(not cell.strip("*. ") or cell == str(number) for number, cell in enumerate(cells, 1))


def _is_text(cells: list[str]) -> bool:
    return not any(NUMBER.match(cell.lstrip("<([\u2212 ")) or cell.casefold() in WORDS for cell in cells)


def _table_entries(table: Table, source: str, case: str) -> Iterator[Entry]:
    header = table.header
    columns = {place: name for place, cell in enumerate(header) if (name := table_quantity(cell))}
    named = [place for place, cell in enumerate(header) if fold(cell) in _LABEL_COLUMNS]
    unnamed = [place for place, cell in enumerate(header) if not cell and not _is_decoration(table.columns[place])]
    named += [place for place in unnamed if _is_text(table.columns[place])]
    label = next(iter(named), None if header[0] else 0)
    for place, heading in enumerate(header):
        is_row_names = not heading and (place == 0 or _is_decoration(table.columns[place]))
        is_remarks = label is not None and _is_text(table.columns[place])
        if place not in columns and place != label and not (is_row_names or is_remarks):
            known = [name for name, quantity in QUANTITIES.items() if quantity.axis is axes.COEFFICIENT]
            raise RegcheckError(
                f"unknown column {quoted(heading)}", f"A coefficient table may hold term, {listed(known)}."
            )
    table = table.with_decimal_points(list(columns))
    labels = [] if label is None or not any(table.columns[label]) else table.columns[label]
    _refuse_repeats(zip(table.lines, labels, strict=False))
    for place, name in columns.items():
        values = [cell or None for cell in table.columns[place]]  # pandas writes NaN as a blank
        yield Entry(source, case, name, dict(zip(labels, values, strict=True)) if labels else values)
