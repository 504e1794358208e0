"""The parts of R's name for a column, and what each means.

A column has one part for each variable of its term. A part is a variable and, for a factor or a basis such as a
spline, which of its columns is meant.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from regcheck.model.case import Case
from regcheck.model.model import variables_in
from regcheck.results.expressions import Node, meaning, parse, power, without_coding
from regcheck.text.cells import NUMBER

_DEGREES = {".L": "1", ".Q": "2", ".C": "3", ".Linear": "1", ".Quadratic": "2", ".Cubic": "3"}
_CLOSED = {"right": "(]", "left": "[)", "both": "[]", "neither": "()"}
LEFT_OUT = "\0"
"""Begins the suffix of the level that sum or Helmert contrasts have no column for."""


class Part(NamedTuple):
    """As R writes it: factor(cyl)6 is the variable factor(cyl) and the suffix 6."""

    variable: str
    suffix: str = ""


class Reading(NamedTuple):
    variable: Node
    coding: str = ""
    """patsy's letter: T for a level's own dummy, S for sum and H for Helmert contrasts. P is a polynomial's degree,
    # is a column of a basis, and "factor" is the factor as a whole."""
    which: str = ""

    def spellings(self) -> list[tuple[int, str, str, str]]:
        """From the strictest to the loosest, so that a loose likeness never hides a close one."""
        bare, level = meaning(without_coding(self.variable)), _plain_level(self.which)
        renamed = re.sub("`.*?`", lambda name: re.sub(r"\W", "_", name[0][1:-1]), bare)  # Petal.Length as petal_length
        return [
            (0, meaning(self.variable), self.coding, self.which),
            (1, bare, self.coding, self.which),
            (2, bare, self.coding, level),
            (3, renamed.casefold(), self.coding, level.casefold()),
        ]


def parts_of_column(case: Case, position: int) -> list[Part]:
    """R names a column by its term's variables, each followed by a suffix."""
    name, term = case.columns[position], case.assign[position]
    variables = variables_in(case.terms[term - 1]) if term else []
    parts, rest = [], name
    for variable, following in zip(variables, [*variables[1:], None], strict=False):
        if not rest.startswith(variable):
            break
        end = len(rest) if following is None else rest.find(f":{following}", len(variable))
        parts.append(Part(variable, rest[len(variable) : end]))
        rest = rest[end + 1 :] if end >= 0 else ""
    return parts if variables and len(parts) == len(variables) else [Part(name)]


def readings_of(case: Case, variable: str, suffixes: set[str]) -> Iterator[tuple[str, Reading]]:
    node = parse(variable)
    if suffixes == {""}:
        yield "", Reading(node)
    elif variable not in case.factors and all(map(str.isdecimal, suffixes)):
        is_raw = node.calls("poly") and "raw" in node.keywords and meaning(node).endswith(",1.0)")
        for suffix in suffixes:
            yield suffix, Reading(node, "#", suffix)
            if is_raw:
                yield suffix, Reading(power(node.arguments[0], float(suffix)))
    else:
        yield "", Reading(node, "factor")
        source = without_coding(node)
        for suffix, coding, which in _codings(case, variable, suffixes):
            yield suffix, Reading(node, coding, which)
            if coding == "T":  # as R and pandas' get_dummies name them
                stems = [variable, source.value, f"{source.value}_"] if source.kind == "name" else [variable]
                yield from ((suffix, Reading(Node("name", stem + which))) for stem in stems)
        if suffixes == {"TRUE"} or (suffixes == {"1"} and list(levels_of(case, variable)) == ["0", "1"]):
            yield min(suffixes), Reading(source)  # taken as a number, it is the same column


def _codings(case: Case, variable: str, suffixes: set[str]) -> Iterator[tuple[str, str, str]]:
    """What each of a factor's suffixes stands for, and the level that has no column."""
    levels = levels_of(case, variable) or (["FALSE", "TRUE"] if suffixes == {"TRUE"} else [])
    numbers = [str(number) for number in range(1, len(levels))]
    # R numbers the columns of sum and Helmert contrasts alike, and a factor's levels may be those numbers too.
    entries = _entries(case, variable) if numbers and suffixes.issuperset(numbers) else None
    if ".L" in suffixes:
        yield from ((suffix, "P" if degree_in(suffix) else "T", degree_in(suffix) or suffix) for suffix in suffixes)
    elif entries is None or (suffixes.issubset(levels) and -1 not in entries):
        yield from ((level, "T", level) for level in suffixes.union(levels))
    else:
        yield from ((level, "T", level) for level in suffixes.difference(numbers))
        if max(entries, default=1) == 1:
            yield from zip([*numbers, LEFT_OUT + levels[-1]], repeat("S"), levels)
        if max(entries, default=len(numbers)) == len(numbers):
            yield from zip([LEFT_OUT + levels[0], *numbers], repeat("H"), levels)


def _entries(case: Case, variable: str) -> set[float]:
    """The numbers in a factor's own columns of the model matrix."""
    places = [place for place, term in enumerate(case.assign) if term and case.terms[term - 1] == variable]
    return {entry for place in places for entry in case.design["x"][place :: len(case.columns)] if entry == entry}


def levels_of(case: Case, variable: str) -> Sequence[str]:
    return case.levels.get(variable) or case.levels.get(without_coding(parse(variable)).value, [])


def degree_in(suffix: str) -> str:
    return _DEGREES.get(suffix, suffix[1:] if re.fullmatch(r"\^[0-9]+", suffix) else "")


def _plain_level(level: str) -> str:
    """Python writes 1.0 for R's 1, and has two ways of its own to write the interval (0,5]."""
    if interval := re.fullmatch(r"Interval\((.*), closed='(right|left|both|neither)'\)", level):
        level = interval[1].join(_CLOSED[interval[2]])
    level = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", level).removesuffix(" 00:00:00")
    level = level.removeprefix("'").replace(" ", "")  # the apostrophe guards text from a spreadsheet
    is_numeric = all(map(NUMBER.fullmatch, level.strip("([])").split(",")))
    return NUMBER.sub(lambda number: f"{float(number[0]):.15g}", level) if is_numeric else level
