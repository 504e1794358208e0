"""A case's own data files, written so that they read back with the same values and types."""

import re
from collections.abc import Iterable, Mapping, Sequence

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model.formula import variables_of
from regcheck.model.model import Column, Data, Model
from regcheck.store.data_file import (
    LOGICAL,
    MISSING_TEXT,
    NUMBERS,
    QUOTED_TEXT,
    R_TRUTHS,
    TEXT,
    DataFile,
    is_missing,
)
from regcheck.text.cells import NUMBER
from regcheck.text.table import written

Types = Mapping[str, str]


def type_of(column: Column) -> str:
    first = next((value for value in column if value is not None), None)
    if isinstance(first, str):
        texts = (value for value in set(column) if isinstance(value, str))
        return QUOTED_TEXT if any(text in MISSING_TEXT or text != text.strip() for text in texts) else TEXT
    return LOGICAL if isinstance(first, bool) else NUMBERS


def types_of(data: Data) -> dict[str, str]:
    return {name: type_of(column) for name, column in data.items()}


def data_text(data: Data) -> str:
    """Text that a spreadsheet would run gets a leading apostrophe."""
    header = ",".join(_cell(name, False) for name in data)
    return "\n".join([header, *map(",".join, zip(*map(_cells, data.values()), strict=True)), ""])


def _cells(column: Column) -> Iterable[str]:
    type = type_of(column)
    if type == NUMBERS:
        return ["NA" if value is None else repr(value).removesuffix(".0") for value in column]
    values = set(column)
    present = [str(value) for value in values if value is not None]
    # Quotes mark text that would pass for something else, as they do in write.csv.
    needs_quotes = type == QUOTED_TEXT or all(map(NUMBER.fullmatch, present)) or set(present) <= R_TRUTHS.keys()
    return map({value: _cell(value, needs_quotes) for value in values}.__getitem__, column)


def _cell(value: str | float | None, needs_quotes: bool) -> str:
    text = written(value)
    if isinstance(value, str) and (needs_quotes or re.search('[,"\r\n]', text)):
        return '"' + text.replace('"', '""') + '"'
    return text


def read_stored(content: bytes, model: Model, like: Data | None, types: Types | None = None) -> Data:
    """A case's own data file or, given its data as `like`, its new rows. Reading either vets the formula.

    A case of format 1 has no `types`: a column is text unless it holds only numbers.
    """
    variables = None if model.formula is None else variables_of(model.formula)
    named = [] if variables is None else [*variables.response, *variables.predictors]
    if like is not None:
        return read_new_rows(content, new_row_names(model.formula, like), like)
    if types == {} and not named:
        return {}
    if types is None:
        extras = filter(None, [model.weights_column, model.cluster_column])
        constants = [name for name in ("T", "F") if variables and name in variables.uses]
        everything = variables is None or variables.uses_all_columns
        file = DataFile(content, [*named, *extras], if_present=constants, everything=everything)
        file.use_decimal_points(file.places)
        types = {name: NUMBERS if holds_only_numbers(file.cells(name)) else TEXT for name in file.places}
    elif absent := [name for name in named if name not in types]:
        raise RegcheckError(f"the formula names {listed(map(quoted, absent))}, which the case's data do not hold")
    else:
        file = DataFile(content, types)
        file.use_decimal_points([name for name in types if types[name] == NUMBERS])
    return {name: file.column(name, types[name]) for name in file.places}


def new_row_names(formula: str | None, data: Data) -> list[str] | None:
    """The columns that rows to predict at must have. None stands for whichever they do have."""
    if formula is None:
        return None
    variables = variables_of(formula)
    return [
        name
        for name in data
        if name in variables.predictors or (name not in variables.response and variables.taken_by(name))
    ]


def read_new_rows(content: bytes, names: Sequence[str] | None, like: Data, encoding: str | None = None) -> Data:
    """Each column has the type that it has in `like`, or else holds numbers if it can."""
    file = DataFile(content, names or (), everything=names is None, encoding=encoding)
    types = {name: type_of(like[name]) for name in file.places if name in like}
    file.use_decimal_points([name for name in file.places if types.get(name, NUMBERS) == NUMBERS])
    return {
        name: file.column(name, types.get(name) or (NUMBERS if holds_only_numbers(file.cells(name)) else TEXT))
        for name in file.places
    }


def holds_only_numbers(cells: Iterable[str]) -> bool:
    return all(NUMBER.fullmatch(cell) or is_missing(cell) for cell in set(cells))


def levels_in_format_1(model: Model, data: Data, complete: Sequence[int]) -> dict[str, list[str]]:
    """The levels that R took, which that format does not store: sorted, or with the one that `relevel` put first."""
    levels = {}
    for factor in model.factors:
        found = re.fullmatch(
            r"(?:relevel\()?(?:factor|as\.factor|ordered)\(`?(.+?)`?\)(?:, (?:ref = )?\"(.*)\"\))?", factor
        )
        name, baseline = found.groups() if found and factor not in data else (factor, None)
        if name in data and (baseline is not None or not factor.startswith("relevel(")):
            values = sorted(value for value in {data[name][row] for row in complete} if value is not None)
            labels = [value if isinstance(value, str) else f"{value:.15g}" for value in values]
            levels[factor] = sorted(labels, key=lambda label: label != baseline)
    return levels
