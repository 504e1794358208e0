"""The rows of a CSV text, with the line on which each ends. No row is lost to a stray quote."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice

from regcheck.errors import RegcheckError
from regcheck.text.cells import NO_NUMBER

Batch = tuple[Sequence[int], list[list[str]]]
"""Line numbers, and the cells of the rows that end on them."""

_END = "\ud800"  # no text holds half of a surrogate pair
_STRETCH = 30_000
_BREAK = r"\r\n?|\n"
_VALUE = "|".join([r"\W*\d[\W\de]*", "true", "false", "-?inf", *NO_NUMBER])
_HINT = 'Close or remove that quote. A quote that belongs to the text is written twice, as in "5"" pipe".'


def batches(text: str, separator: str, size: int) -> Iterator[Batch]:
    """Rows come `size` at a time, so that a caller can treat them without a loop in Python."""
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO takes four bytes a letter
    # csv's strict mode would refuse a space after a closing quote too. An open quote takes in this last line,
    # and keeps its space.
    reader = csv.reader(chain(lines, [f" {_END}"]), delimiter=separator, skipinitialspace=True)
    done = 0
    while True:
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, size))
        except csv.Error:
            line = done + sum(map(_height, rows)) + 1
            problem = f"a cell runs on for over {csv.field_size_limit():,} characters, as if a quote is never closed"
            raise RegcheckError(f"line {line}: {problem}", _HINT) from None
        ends: Sequence[int] = range(done + 1, reader.line_num + 1)
        if len(ends) != len(rows):
            ends = list(accumulate(map(_height, rows), initial=done))[1:]
        if rows[-1] and rows[-1][-1].endswith(_END):
            break
        yield ends, rows
        done = reader.line_num
    *rows, last = rows
    yield ends[:-1], rows
    if last != [_END]:
        line = (ends[-2] if rows else done) + _height(last[:-1])
        raise RegcheckError(f"line {line} opens a quote that is never closed", _HINT)


def regular_columns(text: str, separator: str, width: int) -> Iterator[list[list[str]] | None]:
    """A stretch of columns at a time, for text as programs write it. None at the first stretch that needs csv.

    It spares the list for each row, which is most of the time that csv takes.
    """
    start = 0
    while start < len(text):
        stop = text.find("\n", start + _STRETCH) + 1 or len(text)
        stretch = text[start:stop].removesuffix("\n").removesuffix("\r")
        lines = stretch.split("\r\n" if "\r" in stretch else "\n")
        marked = separator + f"{separator}\n{separator}".join(lines)
        cells = _unquoted(marked, separator).split(separator)
        ends = cells[width + 1 :: width + 1]
        is_even = len(cells) == len(lines) * (width + 1) and ends.count("\n") == len(lines) - 1 == marked.count("\n")
        yield [cells[1 + place :: width + 1] for place in range(width)] if is_even and "\r" not in marked else None
        start = stop


def _unquoted(text: str, separator: str) -> str:
    """Empty, unless each quote opens at the start of a cell and closes within it."""
    parts = text.split('"')
    if len(parts) > 1 and (len(parts) != 2 * text.count(f'{separator}"') + 1 or separator in "".join(parts[1::2])):
        return ""
    return "".join(parts)


def refuse_swallowed_rows(batch: Batch, separator: str, width: int) -> None:
    """A note may run over several lines. One that holds values, on a line as wide as the table, is really rows."""
    for end, cells in zip(*batch, strict=True):
        for place, cell in enumerate(cells):
            _, *later = re.split(_BREAK, cell)
            if not later:
                continue
            later[-1] += separator * (len(cells) - 1 - place)
            parts = re.split(f"[{separator}\r\n]", cell)
            has_value = any(re.fullmatch(_VALUE, part.strip(), re.IGNORECASE) for part in parts)
            if has_value and any(line.count(separator) >= width - 1 for line in later):
                first = end - _height(cells[place:]) + 1
                raise RegcheckError(
                    f"line {first} opens a quote that closes only on line {first + len(later)}, "
                    "so that what look like rows are read as one cell",
                    f"{_HINT} If it really is one cell, remove its line breaks.",
                )


def _height(cells: list[str]) -> int:
    return 1 + len(re.findall(_BREAK, ",".join(cells)))
