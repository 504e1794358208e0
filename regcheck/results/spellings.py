"""Reads another library's name for a column or a term: its parts are looked up among R's by what they mean."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model.case import Case
from regcheck.model.model import variables_in
from regcheck.results.expressions import Node, meaning, parse, without_coding
from regcheck.results.parts import LEFT_OUT, Part, Reading, degree_in, levels_of, parts_of_column, readings_of

_PIECE = re.compile(r"""`[^`]*`|(?<=[(=, ])(?:"[^"]*"|'[^']*')|.""", re.DOTALL)
_LEVEL = re.compile(r"\[(.*?)\](?=\s*(?::|$))", re.DOTALL)


class Spellings:
    def __init__(self, case: Case, of_terms: bool) -> None:
        self._case = case
        self._parts: dict[tuple[int, str, str, str], set[Part]] = {}
        self._wholes: dict[frozenset[Part], list[int]] = {}
        self._products: dict[str, list[int]] = {}
        self._suffixes: dict[str, set[str]] = {}
        terms = ([Part(variable) for variable in variables_in(term)] for term in case.terms)
        columns = (parts_of_column(case, position) for position in range(len(case.columns)))
        for position, parts in enumerate(terms if of_terms else columns):
            self._wholes.setdefault(frozenset(parts), []).append(position)
            for variable, suffix in parts:
                self._suffixes.setdefault(variable, set()).add(suffix)
            if not any(part.suffix for part in parts):
                self._products.setdefault(_product([part.variable for part in parts]), []).append(position)
        for variable, suffixes in self._suffixes.items():
            for suffix, reading in readings_of(case, variable, suffixes):
                for key in reading.spellings():
                    self._parts.setdefault(key, set()).add(Part(variable, suffix))

    def find(self, label: str, beside: Sequence[str]) -> list[int]:
        """The positions that the label may name. The labels `beside` it show whether a basis is counted from 0."""
        written = _parts_of_label(normalize("NFC", label))
        found = [self._part(text, which, beside) for text, which in written]
        if any(len(options) > 1 for options in found):
            alike = sorted(
                {"".join(part).replace(LEFT_OUT, "") for options in found if len(options) > 1 for part in options}
            )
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
        if degree := degree_in(which):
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
            level, levels = suffix.removeprefix(LEFT_OUT), levels_of(self._case, variable) or ["FALSE", "TRUE"]
            if level in levels:
                role = "took as the baseline of" if level == suffix else "left out of the contrasts of"
                raise RegcheckError(
                    f"{quoted(label)} is for {quoted(level)}, the level that R {role} {variable}, so it has no column",
                    f"Code the factor as R did. Its levels are {listed(map(quoted, levels), 12)}.",
                )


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


def _product(variables: list[str]) -> str:
    """Between numbers, x:z is I(x * z)."""
    nodes = tuple(map(parse, variables))
    return meaning(Node("call", "Mult", nodes) if len(nodes) > 1 else nodes[0])
