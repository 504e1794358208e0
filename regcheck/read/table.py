"""CSV as people save it: any common separator, titles above the header, blank rows and decimal commas."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from regcheck import limits
from regcheck.errors import RegcheckError, counted, quoted
from regcheck.read.cells import NUMBER

_DECIMAL = re.compile(r"[+\u2212-]?[0-9]*([.,])[0-9]+(?:[eE][+-]?[0-9]+)?")
_MAYBE_THOUSANDS = re.compile(r"[+\u2212-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    header: list[str]
    rows: list[Row]
    separator: str

    def with_decimal_points(self, columns: Sequence[int]) -> "Table":
        """Rewrites the numbers in these columns with decimal points and plain minus signs."""
        mark = self._decimal_mark(columns)
        for row in self.rows:
            for column in columns:
                cell = row.cells[column]
                if mark == "," or "\u2212" in cell:
                    plain = cell.replace(mark, ".").replace("\u2212", "-")
                    if NUMBER.fullmatch(plain.lstrip("< ")):
                        row.cells[column] = plain
        return self

    def _decimal_mark(self, columns: Sequence[int]) -> str:
        seen: dict[str, str] = {}
        certain = False
        for row in self.rows:
            for column in columns:
                cell = row.cells[column]
                if certain and ("," if "." in seen else ".") not in cell:
                    continue
                if match := _DECIMAL.fullmatch(cell.lstrip("< ")):
                    seen.setdefault(match[1], f"line {row.line} has {quoted(cell)}")
                    certain = certain or not _MAYBE_THOUSANDS.fullmatch(cell)
        fix = "Save it with commas between columns, decimal points and no thousands separators."
        if len(seen) == 2:
            raise RegcheckError(f"decimal points and commas are mixed: {seen['.']} and {seen[',']}", fix)
        usual = "," if self.separator == ";" and len(self.header) > 1 else "."
        mark = next(iter(seen), ".")
        if seen and mark != usual and not certain:
            raise RegcheckError(f"{seen[mark]}, where {quoted(mark)} may mark decimals or thousands", fix)
        return mark


def read_table(text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row that `is_header` accepts, or None."""
    headers = {
        separator: header
        for separator in ",;\t|"
        if (header := next(filter(lambda row: is_header(row.cells), _top_rows(text, separator)), None))
    }
    if not headers:
        return None
    separator = max(headers, key=lambda separator: len(headers[separator].cells))
    header = headers[separator]
    width = len(header.cells)
    if width == 1:  # nothing to separate, so a comma can only be part of a value
        separator = ";"
    rows = [row for row in _rows(text, separator) if row.line > header.line]
    for row in rows:
        if len(row.cells) != width and (len(row.cells) < width or any(row.cells[width:])):
            raise RegcheckError(
                f"line {row.line} has {counted(len(row.cells), 'cell')} where the header has {width}",
                f"Remove notes from the table, and put quotes around any value that holds {quoted(separator)}.",
            )
    return Table(header.cells, rows, separator)


def likely_header(text: str) -> list[str]:
    """The first of the widest rows near the top, to show in an error."""
    return max((row.cells for separator in ",;\t|" for row in _top_rows(text, separator)), key=len, default=[])


def _top_rows(text: str, separator: str) -> Iterator[Row]:
    try:
        yield from islice(_rows(text[: limits.MEGABYTE], separator), limits.ROWS_ABOVE_HEADER + 1)
    except RegcheckError:  # quotes that make no sense under this separator
        return


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    has_apostrophes = "'" in text
    try:
        for cells in reader:
            cells = list(map(str.strip, cells))
            if has_apostrophes:
                cells = [cell[1:] if cell[:1] == "'" and _is_formula(cell) else cell for cell in cells]
            if any(cells):
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise RegcheckError(f"line {reader.line_num}: {error}", "Look for a quote that is never closed.") from None


def _is_formula(cell: str) -> bool:
    return cell.lstrip("'").startswith(_FORMULA_START)


def table_text(rows: Iterable[Iterable[str | float | None]]) -> str:
    """CSV that `read_table` reads back. Text that a spreadsheet would run gets a leading apostrophe."""

    def written(cell: str | float | None) -> str:
        if isinstance(cell, str):
            return f"'{cell}" if _is_formula(cell) else cell
        return "NA" if cell is None else repr(cell).removesuffix(".0")

    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(written, row) for row in rows)
    return out.getvalue()
