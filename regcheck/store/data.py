"""A model's data: the columns that its formula names, each as numbers or as text."""

import math
import re
from collections.abc import Collection
from unicodedata import normalize

from regcheck import limits
from regcheck.errors import RegcheckError, listed, quoted
from regcheck.files import decode
from regcheck.model.formula import Variables, variables_of
from regcheck.model.model import Column, Data, Model
from regcheck.text.cells import NO_NUMBER, NUMBER
from regcheck.text.table import Table, likely_header, read_table, table_text

_MISSING_TEXT = {"", "NA"}
_MISSING_NUMBER = {"", *NO_NUMBER}
# Prices, percentages, dates and grouped thousands: as a factor they would fit a different model in silence.
_FORMATTED_NUMBER = re.compile(r"\W*\d[\d\W]*(?:T[\d\W]+Z?)?|\d[\d.,]*\s\w{1,3}")
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|합계|총계", re.IGNORECASE)


def read_data(content: bytes, variables: Variables, weights: str | None = None, cluster: str | None = None) -> Data:
    numeric = [weights] if weights else []
    names = list(dict.fromkeys([*variables.response, *variables.predictors, *numeric, *filter(None, [cluster])]))
    table, places = _find_columns(content, names, variables.uses_all_columns)
    return {
        name: _column(table, place, name, is_text=name not in numeric and _is_text(table, place, name, variables))
        for name, place in places.items()
    }


def read_new_data(content: bytes, variables: Variables, data: Data) -> Data:
    """Rows to predict at, typed as the same columns of `data` are."""
    names = [name for name in data if name not in variables.response] if variables.uses_all_columns else []
    table, places = _find_columns(content, names or variables.predictors, keep_others=False)
    return {
        name: _column(table, place, name, is_text=any(isinstance(value, str) for value in data[name]))
        for name, place in places.items()
    }


def data_text(data: Data) -> str:
    return table_text([list(data), *zip(*data.values(), strict=True)])


def _find_columns(content: bytes, names: Collection[str], keep_others: bool) -> tuple[Table, dict[str, int]]:
    text = normalize("NFC", decode(content))  # macOS may save a letter and its accent, or a syllable's parts, apart
    wanted = {name.casefold() for name in names}
    table = read_table(text, lambda cells: wanted <= {cell.casefold() for cell in cells})
    if table is None:
        header = likely_header(text)
        absent = [name for name in names if name.casefold() not in map(str.casefold, header)]
        hint = f"Its columns seem to be {listed(map(quoted, header))}." if header else "The file is empty."
        raise RegcheckError(f"no header row names {listed(map(quoted, absent or names))}", hint)
    if not table.lines:
        raise RegcheckError("there are no rows under the header")
    places = {name: _place(table.header, name) for name in names}
    if keep_others:
        if len(table.header) > limits.MODEL_COLUMNS + 2:
            raise RegcheckError(f"'.' takes in more columns than the limit of {limits.MODEL_COLUMNS:,}")
        others = [name for place, name in enumerate(table.header) if name and place not in places.values()]
        places |= {name: _place(table.header, name) for name in others}
    first = table.columns[0]
    if _TOTAL.fullmatch(first[-1]) and first.count(first[-1]) == 1:
        raise RegcheckError(
            f"line {table.lines[-1]} looks like a row of totals", "Remove it, or rename it if it is data."
        )
    places = dict(sorted(places.items(), key=lambda item: item[1]))
    return table.with_decimal_points(list(places.values())), places


def _place(header: list[str], name: str) -> int:
    exact = [place for place, cell in enumerate(header) if cell == name]
    places = exact or [place for place, cell in enumerate(header) if cell.casefold() == name.casefold()]
    if len(places) > 1:
        raise RegcheckError(f"{len(places)} columns are named {quoted(name)}", "Give each its own name.")
    return places[0]


def _is_text(table: Table, place: int, name: str, variables: Variables) -> bool:
    present = [cell for cell in set(table.columns[place]) if cell.casefold() not in _MISSING_NUMBER]
    if name in variables.as_factors:
        return not all(map(NUMBER.fullmatch, present))
    if not present or any(NUMBER.fullmatch(cell) or _FORMATTED_NUMBER.fullmatch(cell) for cell in present):
        return False
    spellings: dict[str, str] = {}
    for cell in sorted(present):
        first = spellings.setdefault(" ".join(normalize("NFKC", cell).casefold().rstrip(".").split()), cell)
        if first != cell:
            raise RegcheckError(
                f"column {quoted(name)} has both {quoted(first)} and {quoted(cell)}",
                "Spell each category one way. If they really differ, wrap the column in factor().",
            )
    return True


def _column(table: Table, place: int, name: str, is_text: bool) -> Column:
    if is_text:
        return [None if cell in _MISSING_TEXT else cell for cell in table.columns[place]]
    numbers: list[float | None] = []
    for line, cell in zip(table.lines, table.columns[place], strict=True):
        if NUMBER.fullmatch(cell) and math.isfinite(number := float(cell)):
            numbers.append(number)
        elif cell.casefold() in _MISSING_NUMBER:
            numbers.append(None)
        else:
            raise RegcheckError(
                f"line {line}: {quoted(cell)} in column {quoted(name)} is not a plain, finite number",
                "Write a number, or NA if it is missing. If the column holds categories, wrap it in factor().",
            )
    return numbers


def read_stored(content: bytes, model: Model, like: Data | None) -> Data:
    """A case's own data file or, given its data as `like`, its new rows. Reading either vets the formula."""
    variables = variables_of(model.formula or "")
    return (
        read_data(content, variables, model.weights_column, model.cluster_column)
        if like is None
        else read_new_data(content, variables, like)
    )
