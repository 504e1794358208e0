"""Finds the element that a label names."""

import re
from collections.abc import Sequence
from itertools import product

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model import axes
from regcheck.model.axes import Axis
from regcheck.model.case import Case

_INTERCEPT = ["intercept", "const", "_cons", "(constant)"]
_QUANTILES = [["0%"], ["1q", "25%"], ["50%"], ["3q", "75%"], ["100%"]]
_PATSY_PART = r"(?:C\((?P<wrapped>[^()]+)\)|(?P<plain>[^\[\]:]+))(?:\[(?:T\.)?(?P<level>.*)\])?"


def positions_of(labels: Sequence[str], case: Case, axis: Axis) -> list[int]:
    """Raises on a label that names no element, or an element that is named twice."""
    if axis.names or axis is axes.MATRIX:
        positions = _by_name(labels, case, axis)
    else:
        positions = _by_number(labels, case.size(axis))
    if len(set(positions)) < len(positions):
        seen: dict[int, str] = {}
        for label, position in zip(labels, positions, strict=True):
            if position in seen:
                raise RegcheckError(
                    f"a value is given twice, as {quoted(seen[position])} and {quoted(label)}", "Keep one of them."
                )
            seen[position] = label
    return positions


def _by_number(labels: Sequence[str], size: int) -> list[int]:
    hint = f"Rows are numbered from 1 to {size}, or from 0 if there is a key 0."
    for label in labels:
        if not (label.isdecimal() and len(label) < 20):
            raise RegcheckError(f"{quoted(label)} is not a row number", hint)
    numbers = list(map(int, labels))
    first = 0 if 0 in numbers else 1
    if max(numbers) - first >= size:
        raise RegcheckError(f"there is no row {max(numbers)}", hint)
    return [number - first for number in numbers]


def _by_name(labels: Sequence[str], case: Case, axis: Axis) -> list[int]:
    names = [case.label(axis, position) for position in range(case.size(axis))]
    exact = {name: position for position, name in enumerate(names)}
    if len(exact) == len(names) and all(label in exact for label in labels):
        return [exact[label] for label in labels]
    if axis is axes.MATRIX:
        return [_pair(label, case) for label in labels]
    loose: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        loose.setdefault(_loosely(name), []).append(position)
    for position, spellings in _other_spellings(case, axis):
        loose = {spelling: [position] for spelling in spellings} | loose
    positions = []
    for label in labels:
        readings = [loose[key] for key in map(_loosely, [label, *_from_patsy(label)]) if key in loose]
        found = [exact[label]] if names.count(label) == 1 else next(iter(readings), [])
        if len(found) != 1:
            raise RegcheckError(
                f"{'ambiguous' if found else 'unknown'} label {quoted(label)}",
                f"R's labels are {listed(names, 12)}. A list in that order needs none.",
            )
        positions += found
    return positions


def _pair(label: str, case: Case) -> int:
    """A matrix element is labelled "row, column", and either name may hold commas of its own."""
    for comma in re.finditer(",", label[:1000]):
        try:
            row, column = _by_name(
                [label[: comma.start()].strip(), label[comma.end() :].strip()], case, axes.COEFFICIENT
            )
        except RegcheckError:
            continue
        return row * len(case.columns) + column
    raise RegcheckError(f"unknown label {quoted(label)}", f'Write "row, column", from {listed(case.columns, 12)}.')


def _other_spellings(case: Case, axis: Axis) -> list[tuple[int, list[str]]]:
    if axis is axes.QUANTILE:
        return list(enumerate(_QUANTILES))
    if axis is axes.TERM:
        return [(len(case.terms), ["residual"])]
    return [(0, _INTERCEPT)] if case.intercept else []


def _loosely(label: str) -> str:
    """Case, spaces, backticks and the order of an interaction's parts carry no meaning. Other marks do."""
    return ":".join(sorted(re.sub(r"[\s`]", "", label).casefold().split(":")))


def _from_patsy(label: str) -> list[str]:
    """g[T.b] is R's gb, and C(g)[T.b] is gb or factor(g)b."""
    parts = [re.fullmatch(_PATSY_PART, part) for part in label[:1000].split(":")]
    if len(parts) > 6:
        return []
    choices = []
    for part in parts:
        if part is None:
            return []
        name = part["wrapped"]
        names = [name, f"factor({name})", f"as.factor({name})"] if name else [part["plain"]]
        choices.append([name + (part["level"] or "") for name in names])
    return [":".join(choice) for choice in product(*choices)]
