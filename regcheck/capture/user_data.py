"""Decides what each column of a user's CSV file is: numbers, truth values or categories.

Where the file could stand for two different models, it is refused, with the way to say which.
"""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from regcheck.capture import lookalikes
from regcheck.capture.totals import refuse_totals
from regcheck.errors import RegcheckError, quoted
from regcheck.model.formula import ALONE, MAKE_FACTORS, MAKE_NUMBERS, NEED_FACTORS, Variables
from regcheck.model.model import Column, Data
from regcheck.model.r_code import r_name
from regcheck.store.data_file import LOGICAL, NUMBERS, R_TRUTHS, TEXT, TRUTHS, DataFile, is_missing
from regcheck.text.cells import NUMBER, plain_numbers

FROM_R = "Or save the fit in R with saveRDS, and record that."
AS_FACTOR = {*MAKE_FACTORS, *NEED_FACTORS}
_ROW_NAME_HEADERS = ("", "rownames", "row.names")
_YEAR_FIRST = re.compile(r"\d{4}([-/])\d\d?\1\d\d?(?:[ T].*)?")
_DIGITS_IN_R = 15


class UserData(NamedTuple):
    columns: Data
    row_names: list[str] | None


def read_data(
    content: bytes,
    variables: Variables,
    weights: str | None = None,
    cluster: str | None = None,
    *,
    encoding: str | None = None,
    known_types: Mapping[str, str] = {},
    may_hold_totals: bool = True,
) -> UserData:
    names = [*variables.response, *variables.predictors, *filter(None, [weights, cluster])]
    file = DataFile(content, names, if_present=variables.uses, everything=variables.uses_all_columns, encoding=encoding)
    as_written = _Quotes(file)
    file.use_decimal_points([name for name in file.places if known_types.get(name, NUMBERS) == NUMBERS])
    if may_hold_totals:
        refuse_totals(file, variables.response)
    columns = {
        name: _Column(file, name, variables, as_written).read(NUMBERS if name == weights else known_types.get(name))
        for name in file.places
    }
    return UserData(columns, _row_names(file))


def _row_names(file: DataFile) -> list[str] | None:
    """As write.csv and pandas save them. Those that only count the rows say nothing."""
    names = file.table.columns[0]
    if file.header[0].casefold() not in _ROW_NAME_HEADERS or 0 in file.places.values() or "\ufffd" in "".join(names):
        return None
    is_count = any(names == list(map(str, range(start, start + len(names)))) for start in (0, 1))
    return None if is_count or "" in names or len(set(names)) < len(names) else names


class _Quotes:
    """write.csv quotes text and factors, and leaves numbers bare. Quotes that a cell needs say nothing."""

    def __init__(self, file: DataFile) -> None:
        self._file, self._table = file, file.table

    def mark_as_text(self, name: str) -> bool:
        cells = self._table.columns[self._file.places[name]]
        if next((cell for cell in cells if not is_missing(cell)), "").partition('"')[0] not in self._between_quotes:
            return False  # which spares most files a second reading
        each = zip(cells, self._file.in_quotes(name), strict=True)
        marks = [is_quoted for cell, is_quoted in each if not is_missing(cell) and not self._needs_quotes(cell)]
        return bool(marks) and all(marks) and self._has_bare_number

    @cached_property
    def _between_quotes(self) -> set[str]:
        return set(map(str.strip, self._table.text.split('"')[1:]))

    def _needs_quotes(self, cell: str) -> bool:
        return self._table.separator in cell

    @cached_property
    def _has_bare_number(self) -> bool:
        return any(
            not is_quoted and NUMBER.fullmatch(cell.replace(",", "."))
            for cells, quotes in zip(self._table.columns, self._file.quotes, strict=True)
            for cell, is_quoted in zip(cells, quotes, strict=True)
        )


class _Column:
    def __init__(self, file: DataFile, name: str, variables: Variables, quotes: _Quotes) -> None:
        self.file, self.name, self._quotes = file, name, quotes
        self.taken_by = variables.taken_by(name)
        self.uses = variables.uses.get(name, [])
        self.is_response = name in variables.response
        self.present = [cell for cell in dict.fromkeys(file.cells(name)) if not is_missing(cell)]

    @cached_property
    def is_quoted(self) -> bool:
        return self._quotes.mark_as_text(self.name)

    def read(self, type: str | None) -> Column:
        return self.file.column(self.name, type or self._type(), self._hint)

    def _type(self) -> str:
        if not self.present or plain_numbers(self.present) is not None:
            return self._type_of_numerals()
        is_compared_as_text = any(not set(use.texts).isdisjoint(self.present) for use in self.uses)
        if self._is_logical() and not is_compared_as_text:
            return LOGICAL
        if self.is_quoted and "NA" in self.file.cells(self.name):
            self._refuse_quoted_na()
        if not self.taken_by or not self.taken_by.isdisjoint([*MAKE_FACTORS, "as.Date"]):
            return TEXT
        if not self.taken_by.isdisjoint(MAKE_NUMBERS) or (self.is_response and self.taken_by == {ALONE}):
            return NUMBERS
        if not is_compared_as_text and self.taken_by.isdisjoint(NEED_FACTORS):
            for cell in filter(lookalikes.is_date, self.present):
                raise RegcheckError(f"{self.file.at(self.name, cell)} is a date or a time", self._hint(cell))
            if lookalikes.are_amounts(self.present, len(self.file.lines), lambda: self.is_quoted):
                return NUMBERS
        self._refuse_two_spellings()
        return TEXT

    def _type_of_numerals(self) -> str:
        if self.taken_by <= AS_FACTOR:
            is_lossy = any(len(cell.lstrip("-0")) > _DIGITS_IN_R and cell.isdigit() for cell in self.present)
            is_lossy = is_lossy or (len(set(map(float, self.present))) < len(self.present) and self.is_quoted)
            return TEXT if is_lossy or not self.taken_by.isdisjoint(NEED_FACTORS) else NUMBERS
        if not self.is_response and not self.taken_by <= {*AS_FACTOR, *MAKE_NUMBERS} and self.is_quoted:
            name = r_name(self.name)
            raise RegcheckError(
                f"column {quoted(self.name)} has its numerals in quotes, which is how write.csv saves a factor",
                f"Write factor({name}) for categories, or as.numeric({name}) for numbers. {FROM_R}",
            )
        return NUMBERS

    def _is_logical(self) -> bool:
        """As in read.csv. Other programs' True and False are too, wherever the formula calculates with them."""
        is_calculated_with = self.is_response or not self.taken_by <= {ALONE, *AS_FACTOR}
        truths = R_TRUTHS | TRUTHS if is_calculated_with else R_TRUTHS
        if not truths.keys() >= set(self.present) or not self.taken_by.isdisjoint(NEED_FACTORS):
            return False
        return is_calculated_with or not self.is_quoted

    def _hint(self, cell: str) -> str:
        name = r_name(self.name)
        if lookalikes.is_date(cell):
            layout = "" if _YEAR_FIRST.fullmatch(cell) else ', format = "%d/%m/%Y"'
            return f"For days, write as.numeric(as.Date({name}{layout})){layout and ', in its own format'}. {FROM_R}"
        return f"If the column holds categories, wrap it in factor(). {FROM_R}" if self.taken_by else ""

    def _refuse_quoted_na(self) -> None:
        for line, cell, is_quoted in zip(
            self.file.lines, self.file.cells(self.name), self.file.in_quotes(self.name), strict=True
        ):
            if cell == "NA" and is_quoted:
                raise RegcheckError(
                    f'line {line}: "NA" in column {quoted(self.name)} is in quotes, so it may be a category',
                    f"Remove the quotes if it is missing, or else rename it. {FROM_R}",
                )

    def _refuse_two_spellings(self) -> None:
        spellings: dict[str, str] = {}
        for cell in sorted(self.present):
            first = spellings.setdefault(" ".join(normalize("NFKC", cell).casefold().rstrip(".").split()), cell)
            if first != cell:
                raise RegcheckError(
                    f"column {quoted(self.name)} has both {quoted(first)} and {quoted(cell)}",
                    "Spell each category one way. If they really differ, wrap the column in factor().",
                )
