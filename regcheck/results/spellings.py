"""Reads another library's name for a column or a term by what it means.

A name is a set of parts, one for each variable of an interaction. A part is a variable and, for a factor or a basis,
which of its columns is meant. R's parts are filed under what they mean, and a label's parts are looked up there.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model.case import Case
from regcheck.model.model import variables_in
from regcheck.results.expressions import Node, meaning, parse, power, without_coding
from regcheck.text.cells import NUMBER

_DEGREES = {".L": "1", ".Q": "2", ".C": "3", ".Linear": "1", ".Quadratic": "2", ".Cubic": "3"}
_CLOSED = {"right": "(]", "left": "[)", "both": "[]", "neither": "()"}
_LEFT_OUT = "\0"
_PIECE = re.compile(r"""`[^`]*`|(?<=[(=, ])(?:"[^"]*"|'[^']*')|.""", re.DOTALL)
_LEVEL = re.compile(r"\[(.*?)\](?=\s*(?::|$))", re.DOTALL)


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


class Spellings:
    def __init__(self, case: Case, of_terms: bool) -> None:
        self._case = case
        self._parts: dict[tuple[int, str, str, str], set[Part]] = {}
        self._wholes: dict[frozenset[Part], list[int]] = {}
        self._products: dict[str, list[int]] = {}
        self._suffixes: dict[str, set[str]] = {}
        terms = ([Part(variable) for variable in variables_in(term)] for term in case.terms)
        columns = (_parts_of_column(case, position) for position in range(len(case.columns)))
        for position, parts in enumerate(terms if of_terms else columns):
            self._wholes.setdefault(frozenset(parts), []).append(position)
            for variable, suffix in parts:
                self._suffixes.setdefault(variable, set()).add(suffix)
            if not any(part.suffix for part in parts):
                self._products.setdefault(_product([part.variable for part in parts]), []).append(position)
        for variable, suffixes in self._suffixes.items():
            for suffix, reading in _readings_of_r(case, variable, suffixes):
                for key in reading.spellings():
                    self._parts.setdefault(key, set()).add(Part(variable, suffix))

    def find(self, label: str, beside: Sequence[str]) -> list[int]:
        """The positions that the label may name. The labels `beside` it show whether a basis is counted from 0."""
        written = _parts_of_label(label)
        found = [self._part(text, which, beside) for text, which in written]
        if any(len(options) > 1 for options in found):
            alike = sorted({"".join(part) for options in found if len(options) > 1 for part in options})
            raise RegcheckError(f"ambiguous label {quoted(label)}", f"It could mean {listed(alike)}. Use R's label.")
        parts = frozenset(part for options in found for part in options)
        if len(parts) == len(written):
            if parts in self._wholes:
                return self._wholes[parts]
            self._refuse_baseline(label, parts)
        if all(which is None for _, which in written):
            return self._products.get(_product([text for text, _ in written]), [])
        if any(self._look_up([Reading(parse(text), "factor")]) for text, _ in written):
            return []
        # Dummies that were made by hand are plain columns to R.
        names = [without_coding(parse(text)).value + (which or "").removeprefix("T.") for text, which in written]
        return self._products.get(_product([f"`{name}`" for name in names]), [])

    def _part(self, text: str, which: str | None, beside: Sequence[str]) -> set[Part]:
        variables = [parse(text), Node("name", text)]
        if which is None:
            return self._look_up([Reading(variable) for variable in variables])
        if which.isdecimal() and (first := self._look_up([Reading(variable, "#", "1") for variable in variables])):
            return {Part(part.variable, self._basis_column(part.variable, text, which, beside)) for part in first}
        codings = [("T", which)]
        if degree := _degree(which):
            codings.insert(0, ("P", degree))
        elif which[:2] in ("T.", "S.", "H."):
            codings.insert(0, (which[0], which[2:]))
        return self._look_up([Reading(variable, *coding) for coding in codings for variable in variables])

    def _look_up(self, readings: list[Reading]) -> set[Part]:
        keys = sorted((key for reading in readings for key in reading.spellings()), key=lambda key: key[0])
        return next((self._parts[key] for key in keys if key in self._parts), set())

    def _basis_column(self, variable: str, text: str, number: str, beside: Sequence[str]) -> str:
        """patsy counts a spline's columns from 0, and formulaic counts some from 1."""
        size = len(self._suffixes[variable])
        has_zero, has_size = (any(f"{text}[{end}]" in label for label in beside) for end in (0, size))
        if not (has_zero or has_size):
            raise RegcheckError(f"{quoted(f'{text}[{number}]')} may be counted from 0 or from 1", "Give them all.")
        return str(int(number) + has_zero)

    def _refuse_baseline(self, label: str, parts: frozenset[Part]) -> None:
        variables = {part.variable for part in parts}
        used = {part for whole in self._wholes if {part.variable for part in whole} == variables for part in whole}
        for variable, suffix in sorted(parts - used) if used else []:
            level, levels = suffix.removeprefix(_LEFT_OUT), _levels(self._case, variable) or ["FALSE", "TRUE"]
            if level in levels:
                role = "took as the baseline of" if level == suffix else "left out of the contrasts of"
                raise RegcheckError(
                    f"{quoted(label)} is for {quoted(level)}, the level that R {role} {variable}, so it has no column",
                    f"Code the factor as R did. Its levels are {listed(map(quoted, levels), 12)}.",
                )


def _parts_of_column(case: Case, position: int) -> list[Part]:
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


def _parts_of_label(label: str) -> list[tuple[str, str | None]]:
    """Each variable, and what stands in the square brackets after it. A level may hold any character."""
    parts: list[tuple[str, str | None]] = []
    text, which, depth, at = "", None, 0, 0
    while piece := _PIECE.match(label, at):
        if not depth and (level := _LEVEL.match(label, at)):
            which, at = level[1], level.end()
            continue
        depth += (piece[0] in "([{") - (piece[0] in ")]}")
        if piece[0] == ":" and not depth:
            parts.append((text, which))
            text, which = "", None
        else:
            text += piece[0]
        at = piece.end()
    return [_with_degree(text.strip(), which) for text, which in [*parts, (text, which)]]


def _with_degree(text: str, which: str | None) -> tuple[str, str | None]:
    """patsy puts no brackets around the degree in C(g, Poly).Linear."""
    match = re.fullmatch(r"(C\(.*\))(\.[A-Za-z]+|\^[0-9]+)", text)
    return (match[1], match[2]) if match and which is None else (text, which)


def _readings_of_r(case: Case, variable: str, suffixes: set[str]) -> Iterator[tuple[str, Reading]]:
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
        if "TRUE" in suffixes and suffixes <= {"TRUE", "FALSE"}:  # taken as 0 and 1, it is the same column
            yield "TRUE", Reading(node)


def _codings(case: Case, variable: str, suffixes: set[str]) -> Iterator[tuple[str, str, str]]:
    """What each of a factor's suffixes stands for. The level that has no column gets a suffix that R never writes."""
    levels = _levels(case, variable) or (["FALSE", "TRUE"] if suffixes == {"TRUE"} else [])
    numbers = [str(number) for number in range(1, len(levels))]
    # R numbers the columns of sum and Helmert contrasts alike, and a factor's levels may be those numbers too.
    entries = _entries(case, variable) if numbers and suffixes.issuperset(numbers) else None
    if ".L" in suffixes:
        yield from ((suffix, "P" if _degree(suffix) else "T", _degree(suffix) or suffix) for suffix in suffixes)
    elif entries is None or (suffixes.issubset(levels) and -1 not in entries):
        yield from ((level, "T", level) for level in suffixes.union(levels))
    else:
        yield from ((level, "T", level) for level in suffixes.difference(numbers))
        if max(entries, default=1) == 1:
            yield from zip([*numbers, _LEFT_OUT + levels[-1]], repeat("S"), levels)
        if max(entries, default=len(numbers)) == len(numbers):
            yield from zip([_LEFT_OUT + levels[0], *numbers], repeat("H"), levels)


def _entries(case: Case, variable: str) -> set[float]:
    """The numbers in a factor's own columns of the model matrix."""
    places = [place for place, term in enumerate(case.assign) if term and case.terms[term - 1] == variable]
    return {entry for place in places for entry in case.design["x"][place :: len(case.columns)] if entry == entry}


def _levels(case: Case, variable: str) -> Sequence[str]:
    return case.levels.get(variable) or case.levels.get(without_coding(parse(variable)).value, [])


def _degree(suffix: str) -> str:
    return _DEGREES.get(suffix, suffix[1:] if re.fullmatch(r"\^[0-9]+", suffix) else "")


def _product(variables: list[str]) -> str:
    """Between numbers, x:z is I(x * z)."""
    nodes = tuple(map(parse, variables))
    return meaning(Node("call", "Mult", nodes) if len(nodes) > 1 else nodes[0])


def _plain_level(level: str) -> str:
    """Python writes 1.0 for R's 1, and has two ways of its own to write the interval (0,5]."""
    if interval := re.fullmatch(r"Interval\((.*), closed='(right|left|both|neither)'\)", level):
        level = interval[1].join(_CLOSED[interval[2]])
    level = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", level).removesuffix(" 00:00:00")
    level = level.removeprefix("'").replace(" ", "")  # the apostrophe guards text from a spreadsheet
    is_numeric = all(map(NUMBER.fullmatch, level.strip("([])").split(",")))
    return NUMBER.sub(lambda number: f"{float(number[0]):.15g}", level) if is_numeric else level
