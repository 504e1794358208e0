"""Finds a model's columns in a CSV file, and reads each as the type that it is told."""

import json
import math
from collections.abc import Callable, Collection
from functools import cached_property
from unicodedata import normalize

from regcheck import limits
from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model.formula import CONTRASTS
from regcheck.model.model import Column
from regcheck.text.cells import NO_NUMBER, NUMBER, plain_numbers
from regcheck.text.rows import batches
from regcheck.text.table import likely_header, read_table, unguarded

NUMBERS, LOGICAL, TEXT, QUOTED_TEXT = "number", "logical", "text", "quoted text"
"""The types of column. In quoted text, whatever stands in quotes is a value as it is: "NA", "" or " a"."""

MISSING_TEXT = {"", "NA"}
TRUTHS = {spelling: word == "True" for word in ("True", "False") for spelling in (word, word.lower())}
R_TRUTHS = {"TRUE": True, "T": True, "FALSE": False, "F": False}
_UNREADABLE = "\ufffd"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_missing(cell: str) -> bool:
    """Of a cell that is not text."""
    return not cell or cell.casefold() in NO_NUMBER


class DataFile:
    """`places` holds the position of each of `names`, and with `everything` of each named column, in file order."""

    def __init__(
        self,
        content: bytes,
        names: Collection[str],
        *,
        if_present: Collection[str] = (),
        everything: bool = False,
        encoding: str | None = None,
    ) -> None:
        self._encoding = encoding
        text = _text(content, encoding)
        wanted = {name.strip().casefold() for name in names}
        table = read_table(text, lambda cells: wanted <= {cell.casefold() for cell in cells})
        if table is None:
            raise self._no_header(likely_header(text), names)
        if not table.lines:
            raise RegcheckError("there are no rows under the header")
        self.table, self.header, self.lines = table, table.header, table.lines
        places = {name: self._place(name) for name in [*names, *(name for name in if_present if name in self.header)]}
        if everything:
            if len(self.header) > limits.MODEL_COLUMNS + 2:
                raise RegcheckError(f"'.' takes in more columns than the limit of {limits.MODEL_COLUMNS:,}")
            taken = set(places.values())
            places |= {name: self._place(name) for place, name in enumerate(self.header) if name and place not in taken}
        self.places = dict(sorted(places.items(), key=lambda item: item[1]))
        for name in places.keys() & CONTRASTS:
            raise RegcheckError(f"a column may not be named {name}, which R takes for a function", "Rename it.")
        if _UNREADABLE in text and _UNREADABLE.encode() not in content:  # the file may hold that sign itself
            self._refuse_unreadable()

    def cells(self, name: str) -> list[str]:
        return self.table.columns[self.places[name]]

    def use_decimal_points(self, names: Collection[str]) -> None:
        self.table = self.table.with_decimal_points([self.places[name] for name in names])

    def in_quotes(self, name: str) -> list[bool]:
        return self.quotes[self.places[name]]

    @cached_property
    def quotes(self) -> list[list[bool]]:
        return self.table.in_quotes() if '"' in self.table.text else [[False] * len(self.lines)] * len(self.header)

    def column(self, name: str, type: str, hint: Callable[[str], str] = lambda cell: "") -> Column:
        """`hint` says what else to do about a cell that is no number."""
        if type == NUMBERS:
            return self._numbers(name, hint)
        if type == LOGICAL:
            return self._truths(name)
        texts = [None if cell in MISSING_TEXT else cell for cell in self.cells(name)]
        if type == QUOTED_TEXT:
            whole = unguarded([self._rows[line][self.places[name]] for line in self.lines])
            each = zip(texts, whole, self.in_quotes(name), strict=True)
            return [as_it_is if is_quoted else text for text, as_it_is, is_quoted in each]
        return texts

    def at(self, name: str, cell: str) -> str:
        return f"line {self.lines[self.cells(name).index(cell)]}: {quoted(cell)} in column {quoted(name)}"

    @cached_property
    def _rows(self) -> dict[int, list[str]]:
        parts = batches(self.table.text, self.table.separator, 1000)
        return {line: row for part in parts for line, row in zip(*part, strict=True)}

    def _numbers(self, name: str, hint: Callable[[str], str]) -> list[float | None]:
        cells = self.cells(name)
        numbers = plain_numbers(cells)
        if numbers is None or math.inf in numbers or -math.inf in numbers:
            for cell in dict.fromkeys(cells):
                if not (NUMBER.fullmatch(cell) and math.isfinite(float(cell))) and not is_missing(cell):
                    raise RegcheckError(
                        f"{self.at(name, cell)} is not a plain, finite number",
                        f"Write a number, or NA if it is missing. {hint(cell)}".strip(),
                    )
            return [None if is_missing(cell) else float(cell) for cell in cells]
        return [number if number == number else None for number in numbers]

    def _truths(self, name: str) -> list[bool | None]:
        truths = TRUTHS | R_TRUTHS
        for cell in dict.fromkeys(self.cells(name)):
            if cell not in truths and not is_missing(cell):
                raise RegcheckError(f"{self.at(name, cell)} is neither TRUE nor FALSE", "Write TRUE, FALSE or NA.")
        return list(map(truths.get, self.cells(name)))

    def _place(self, name: str) -> int:
        exact = [place for place, cell in enumerate(self.header) if cell == name.strip()]
        alike = (place for place, cell in enumerate(self.header) if cell.casefold() == name.strip().casefold())
        places = exact or list(alike)
        if len(places) > 1:
            raise RegcheckError(f"{len(places)} columns are named {quoted(name)}", "Give each its own name.")
        return places[0]

    def _no_header(self, header: list[str], names: Collection[str]) -> RegcheckError:
        absent = [name for name in names if name.casefold() not in map(str.casefold, header)]
        if _UNREADABLE in "".join(header) and not "".join(absent).isascii():
            return self._not_text("the header")
        hint = f"Its columns seem to be {listed(map(quoted, header))}." if header else "The file is empty."
        return RegcheckError(f"no header row names {listed(map(quoted, absent or names))}", hint)

    def _refuse_unreadable(self) -> None:
        """Bytes that are no text do harm only in the columns that are used."""
        for name in self.places:
            if _UNREADABLE in name:
                raise self._not_text("the header")
            for line, cell in zip(self.lines, self.cells(name), strict=True):
                if _UNREADABLE in cell:
                    raise self._not_text(f"line {line}: column {quoted(name)}")

    def _not_text(self, place: str) -> RegcheckError:
        return RegcheckError(
            f"{place} is not {self._encoding or 'UTF-8'} text",
            'Save the file as "CSV UTF-8", or name its encoding. Excel\'s plain CSV needs --encoding cp1252 '
            "in Western Europe and the Americas, and --encoding cp949 in Korea.",
        )


def _text(content: bytes, encoding: str | None) -> str:
    if content.startswith(_WORKBOOKS):
        raise RegcheckError("this is a workbook or a zip archive, not a CSV file", 'Save the sheet as "CSV UTF-8".')
    try:
        text = content.decode(encoding or json.detect_encoding(content), "replace").replace("\0", _UNREADABLE)
    except (LookupError, UnicodeError):
        raise RegcheckError(f"there is no encoding called {quoted(encoding)}", "Try cp1252 or cp949.") from None
    return normalize("NFC", text.removeprefix("\ufeff"))  # macOS may save a letter and its accent apart


def column_names(content: bytes) -> list[str]:
    return likely_header(_text(content, None))
