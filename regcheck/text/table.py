"""CSV as people save it: any common separator, titles above the header, blank rows and decimal commas."""

import csv
import io
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice
from typing import NamedTuple

from regcheck import limits
from regcheck.errors import RegcheckError, counted, quoted
from regcheck.text.cells import NUMBER

_DECIMAL = re.compile(r"[+\u2212-]?[0-9]*([.,])[0-9]+(?:[eE][+-]?[0-9]+)?")
_MAYBE_THOUSANDS = re.compile(r"[+\u2212-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")

Row = tuple[int, list[str]]
"""A line number and the cells."""


class Table(NamedTuple):
    header: list[str]
    lines: Sequence[int]
    """Where each row ends in the file."""
    columns: list[list[str]]
    separator: str

    def with_decimal_points(self, places: Sequence[int]) -> "Table":
        """The numbers in these columns, rewritten with decimal points and plain minus signs."""
        mark = self._decimal_mark([self.columns[place] for place in places])
        columns = list(self.columns)
        for place in places:
            if mark == "," or "\u2212" in "".join(columns[place]):
                columns[place] = [_plain(cell, mark) for cell in columns[place]]
        return self._replace(columns=columns)

    def _decimal_mark(self, columns: list[list[str]]) -> str:
        seen: dict[str, str] = {}
        certain = False
        for line, *cells in zip(self.lines, *columns, strict=True):
            for cell in cells:
                if certain and ("," if "." in seen else ".") not in cell:
                    continue
                if match := _DECIMAL.fullmatch(cell.lstrip("< ")):
                    seen.setdefault(match[1], f"line {line} has {quoted(cell)}")
                    certain = certain or not _MAYBE_THOUSANDS.fullmatch(cell)
        fix = "Save it with commas between columns, decimal points and no thousands separators."
        if len(seen) == 2:
            raise RegcheckError(f"decimal points and commas are mixed: {seen['.']} and {seen[',']}", fix)
        usual = "," if self.separator == ";" and len(self.header) > 1 else "."
        mark = next(iter(seen), ".")
        if seen and mark != usual and not certain:
            raise RegcheckError(f"{seen[mark]}, where {quoted(mark)} may mark decimals or thousands", fix)
        return mark


def _plain(cell: str, mark: str) -> str:
    plain = cell.replace(mark, ".").replace("\u2212", "-")
    return plain if NUMBER.fullmatch(plain.lstrip("< ")) else cell


def read_table(text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row that `is_header` accepts, or None."""
    headers = {
        separator: found
        for separator in ",;\t|"
        if (found := next(filter(lambda row: is_header(row[1]), _top_rows(text, separator)), None))
    }
    if not headers:
        return None
    separator = max(headers, key=lambda separator: len(headers[separator][1]))
    line, header = headers[separator]
    width = len(header)
    if width == 1:  # nothing to separate, so a comma can only be part of a value
        separator = ";"
    lines = array("l")
    columns: list[list[str]] = [[] for _ in range(width)]
    rows = dropwhile(lambda row: row[0] <= line, _rows(text, separator))
    while batch := list(islice(rows, 1000)):
        _check_widths(batch, width, separator)
        numbers, cells = zip(*batch, strict=True)
        lines.extend(numbers)
        for column, part in zip(columns, zip(*cells, strict=False), strict=False):
            column += map({}.setdefault, part, part)  # repeated names share one string
    return Table(header, lines, columns, separator)


def _check_widths(rows: list[Row], width: int, separator: str) -> None:
    for line, cells in rows:
        if len(cells) != width and (len(cells) < width or any(cells[width:])):
            raise RegcheckError(
                f"line {line} has {counted(len(cells), 'cell')} where the header has {width}",
                f"Remove notes from the table, and put quotes around any value that holds {quoted(separator)}.",
            )


def likely_header(text: str) -> list[str]:
    """The first of the widest rows near the top, to show in an error."""
    return max((cells for separator in ",;\t|" for _, cells in _top_rows(text, separator)), key=len, default=[])


def _top_rows(text: str, separator: str) -> Iterator[Row]:
    try:
        yield from islice(_rows(text[: limits.MEGABYTE], separator), limits.ROWS_ABOVE_HEADER + 1)
    except RegcheckError:  # quotes that make no sense under this separator
        return


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO takes four bytes a letter
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    has_apostrophes = "'" in text
    try:
        for cells in reader:
            cells = list(map(str.strip, cells))
            if has_apostrophes:
                cells = [cell[1:] if cell[:1] == "'" and _is_formula(cell) else cell for cell in cells]
            if any(cells):
                yield reader.line_num, cells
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
