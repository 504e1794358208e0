"""CSV as people save it: any common separator, titles above the header, blank rows and decimal commas."""

import csv
import io
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import compress, islice
from typing import NamedTuple

from regcheck import limits
from regcheck.errors import RegcheckError, counted, quoted
from regcheck.text.cells import NUMBER
from regcheck.text.rows import Batch, batches, refuse_swallowed_rows, regular_columns

_DECIMAL = re.compile(r"[+\u2212-]?[0-9]*([.,])[0-9]+(?:[eE][+-]?[0-9]+)?")
_MAYBE_THOUSANDS = re.compile(r"[+\u2212-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
_SEPARATORS = ",;\t|"

Row = tuple[int, list[str]]
"""A line number and the cells."""
Body = tuple[Sequence[int], list[list[str]]]
"""The line numbers and the columns under a header."""


class Table(NamedTuple):
    header: list[str]
    lines: Sequence[int]
    """Where each row ends in the file."""
    columns: list[list[str]]
    separator: str
    text: str

    def in_quotes(self) -> list[list[bool]]:
        """Which cells stood in quotes, by column. It reads the text again."""
        marked = re.sub('"+', "\\g<0>\0", self.text)  # csv drops a cell's quotes, and keeps what follows them
        rows = {line: row for batch in batches(marked, self.separator, 1000) for line, row in zip(*batch, strict=True)}
        places = range(len(self.columns))
        return [[rows[line][place].startswith(('"', "\0")) for line in self.lines] for place in places]

    def with_decimal_points(self, places: Sequence[int]) -> "Table":
        """The numbers in these columns, rewritten with decimal points and plain minus signs."""
        mark = self._decimal_mark([self.columns[place] for place in places])
        columns = list(self.columns)
        for place in places:
            if mark == "," or "\u2212" in "".join(columns[place]):
                columns[place] = [_plain(cell, mark) for cell in columns[place]]
        return self._replace(columns=columns)

    def _decimal_mark(self, columns: list[list[str]]) -> str:
        usual = "," if self.separator == ";" and len(self.header) > 1 else "."
        if usual == "." and not any("," in "".join(column) for column in columns):
            return "."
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
        mark = next(iter(seen), ".")
        if seen and mark != usual and not certain:
            raise RegcheckError(f"{seen[mark]}, where {quoted(mark)} may mark decimals or thousands", fix)
        return mark


def _plain(cell: str, mark: str) -> str:
    plain = cell.replace(mark, ".").replace("\u2212", "-")
    return plain if NUMBER.fullmatch(plain.lstrip("< ")) else cell


def read_table(text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row that `is_header` accepts, or None."""
    headers = _headers(text, is_header)
    if not headers:
        for separator in _headers(text[: limits.MEGABYTE].replace('"', ""), is_header):
            for _ in batches(text, separator, 1000):  # raises if an open quote is what hides the header
                pass
        return None
    separator = max(headers, key=lambda separator: len(headers[separator][1]))
    line, header = headers[separator]
    width = len(header)
    if width == 1:  # nothing to separate, so a comma can only be part of a value
        separator = ";"
    lines, columns = (line == 1 and _regular_body(text, separator, width)) or _any_body(text, separator, width, line)
    if all("" in column for column in columns):
        filled = list(map(any, zip(*columns, strict=True)))
        lines, columns = array("l", compress(lines, filled)), [list(compress(column, filled)) for column in columns]
    return Table(header, lines, list(map(unguarded, columns)) if "'" in text else columns, separator, text)


def _regular_body(text: str, separator: str, width: int) -> Body | None:
    columns: list[list[str]] = [[] for _ in range(width)]
    for parts in regular_columns(text, separator, width):
        if parts is None:
            return None
        for column, part in zip(columns, parts, strict=True):
            column += _stripped(part)
    for column in columns:
        del column[0]
    return range(2, len(columns[0]) + 2), columns


def _any_body(text: str, separator: str, width: int, header_line: int) -> Body:
    lines = array("l")
    columns: list[list[str]] = [[] for _ in range(width)]
    for batch in batches(text, separator, 1000):
        numbers, rows = batch
        if not isinstance(numbers, range):
            refuse_swallowed_rows(batch, separator, width)
        if numbers and (numbers[0] <= header_line or set(map(len, rows)) != {width}):
            numbers, rows = _whole_rows(batch, header_line, width, separator)
        lines.extend(numbers)
        for column, part in zip(columns, zip(*rows, strict=False), strict=False):
            column += _stripped(part)
    return lines, columns


def _stripped(cells: Sequence[str]) -> Iterable[str]:
    """Where names repeat, they share one string."""
    if cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
        return [cells[0].strip()] * len(cells)
    if cells[0] not in cells[1:20]:
        return map(str.strip, cells)
    return map({cell: cell.strip() for cell in set(cells)}.__getitem__, cells)


def _whole_rows(batch: Batch, header_line: int, width: int, separator: str) -> Batch:
    """Those under the header that are not blank."""
    rows = {line: row for line, row in zip(*batch, strict=True) if line > header_line and "".join(row).strip()}
    for line, cells in rows.items():
        if len(cells) < width or "".join(cells[width:]).strip():
            raise RegcheckError(
                f"line {line} has {counted(len(cells), 'cell')} where the header has {width}",
                f"Remove notes from the table, and put quotes around any value that holds {quoted(separator)}.",
            )
    return list(rows), list(rows.values())


def likely_header(text: str) -> list[str]:
    """The first of the widest rows near the top, to show in an error."""
    return max((cells for separator in _SEPARATORS for _, cells in _top_rows(text, separator)), key=len, default=[])


def _headers(text: str, is_header: Callable[[list[str]], bool]) -> dict[str, Row]:
    return {
        separator: found
        for separator in _SEPARATORS
        if (found := next(filter(lambda row: is_header(row[1]), _top_rows(text, separator)), None))
    }


def _top_rows(text: str, separator: str) -> Iterator[Row]:
    rows = (row for batch in batches(text[: limits.MEGABYTE], separator, 1) for row in zip(*batch, strict=True))
    filled = ((line, unguarded(list(map(str.strip, cells)))) for line, cells in rows if "".join(cells).strip())
    with suppress(RegcheckError):  # quotes that make no sense under this separator
        yield from islice(filled, limits.ROWS_ABOVE_HEADER + 1)


def unguarded(cells: list[str]) -> list[str]:
    """Without the apostrophe that `written` puts before a formula."""
    return [cell[1:] if cell[:1] == "'" and _starts_as_formula(cell) else cell for cell in cells]


def _starts_as_formula(cell: str) -> bool:
    return cell.lstrip("'").startswith(_FORMULA_START)


def written(cell: str | float | None) -> str:
    if isinstance(cell, str):
        has_nothing_to_run = not cell.strip("+-/") or NUMBER.fullmatch(cell)
        return f"'{cell}" if _starts_as_formula(cell) and not has_nothing_to_run else cell
    if isinstance(cell, bool):
        return str(cell).upper()
    return "NA" if cell is None else repr(cell).removesuffix(".0")


def table_text(rows: Iterable[Iterable[str | float | None]]) -> str:
    """CSV that `read_table` reads back. Text that a spreadsheet would run gets a leading apostrophe."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(written, row) for row in rows)
    return out.getvalue()
