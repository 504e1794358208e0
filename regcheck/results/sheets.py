"""Results as CSV: the sheet of case, quantity, label and value, or a plain coefficient table."""

from collections.abc import Iterator

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model import axes
from regcheck.model.quantities import QUANTITIES, find_quantity, fold, is_quantity
from regcheck.results.bundles import limit_named
from regcheck.results.entry import Entry
from regcheck.store.suite import Suite
from regcheck.text.table import Table, read_table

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
    numbers = ["" if case in meta else value for case, value in zip(cases, values, strict=True)]
    [numbers] = table._replace(columns=[numbers]).with_decimal_points([0]).columns
    return [cases, quantities, labels, [number or value for number, value in zip(numbers, values, strict=True)]]


def _sheet_entries(table: Table, source: str, suite: Suite) -> Iterator[Entry]:
    cases, quantities, labels, values = _sheet_columns(table)
    # The rows of one vector belong together, however each spells its names.
    ids = {case: suite.spelt(case) or case for case in set(cases)}
    folded = {name: fold(name) for name in set(quantities)}
    groups: dict[tuple[str, str], tuple[int, str, list[str], dict[str, str]]] = {}
    for line, case, name, label, value in zip(table.lines, cases, quantities, labels, values, strict=True):
        key = ids[case], folded[name]
        _, _, unlabelled, labelled = groups.get(key) or groups.setdefault(key, (line, name, [], {}))
        if not label:
            unlabelled.append(value)
        elif value:  # a blank is a part of the sheet that was not filled in
            _add_once(labelled, label, value, line)
    for (id, _), (line, name, unlabelled, labelled) in groups.items():
        is_scalar = is_quantity(name) and find_quantity(name).axis is axes.SCALAR and fold(name) != "fstatistic"
        if is_scalar or not is_quantity(name):
            unlabelled = [cell for cell in unlabelled if cell]
            if len(unlabelled) > 1:
                raise RegcheckError(f"line {line}: {id}/{name} is given twice", "Keep one of them.")
        if labelled and any(unlabelled):
            raise RegcheckError(f"line {line}: only some rows of {id}/{name} have a label", "Label all, or none.")
        if labelled or any(unlabelled):
            yield Entry(f"{source}: line {line}", id, name, labelled or _one_or_all(unlabelled))


def _add_once(values: dict[str, str], label: str, value: str, line: int) -> None:
    if label in values:
        raise RegcheckError(f"line {line}: {quoted(label)} is given twice", "Keep one of them.")
    values[label] = value


def _one_or_all(cells: list[str]) -> str | list[str]:
    return cells[0] if len(cells) == 1 else cells


def table_quantity(heading: str) -> str | None:
    if is_quantity(heading) and find_quantity(heading).axis is axes.COEFFICIENT:
        return find_quantity(heading).name
    return _TABLE_COLUMNS.get(fold(heading)) or limit_named(heading)


def _is_decoration(cells: list[str]) -> bool:
    """Significance stars, or the rows' own numbers."""
    return all(not cell.strip("*. ") or cell == str(number) for number, cell in enumerate(cells, 1))


def _table_entries(table: Table, source: str, case: str) -> Iterator[Entry]:
    header = table.header
    columns = {place: name for place, cell in enumerate(header) if (name := table_quantity(cell))}
    named = [place for place, cell in enumerate(header) if fold(cell) in _LABEL_COLUMNS]
    label = next(iter(named), None if header[0] else 0)
    for place, heading in enumerate(header):
        is_row_names = not heading and (place == 0 or _is_decoration(table.columns[place]))
        if place not in columns and place != label and not is_row_names:
            known = [name for name, quantity in QUANTITIES.items() if quantity.axis is axes.COEFFICIENT]
            raise RegcheckError(
                f"unknown column {quoted(heading)}", f"A coefficient table may hold term, {listed(known)}."
            )
    table = table.with_decimal_points(list(columns))
    labels: dict[str, str] = {}
    if label is not None:
        for line, cell in zip(table.lines, table.columns[label], strict=True):
            _add_once(labels, cell, "", line)
    for place, name in columns.items():
        values = [cell or None for cell in table.columns[place]]  # pandas writes NaN as a blank
        yield Entry(source, case, name, dict(zip(labels, values, strict=True)) if labels else values)
