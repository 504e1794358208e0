"""Draws problems. Each aspect is drawn on its own, so that rare combinations arise, and most problems are small."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from regcheck.fuzz import columns
from regcheck.fuzz.chance import Chance
from regcheck.fuzz.draft import CLUSTER, RESPONSE, WEIGHTS, Draft, Term
from regcheck.model.model import DEFAULT_LEVEL
from regcheck.model.problem import Array

_NUMERIC_VARIABLES = {(1, 1): 47, (2, 2): 20, (3, 4): 16, (5, 15): 10, (16, 32): 4, (33, 48): 2.2, (65, 70): 0.4}
_FACTORS = {0: 72, 1: 17, 2: 9.5, 3: 1.5}
_LEVELS = {(2, 2): 8, (3, 3): 6, (4, 7): 4, (8, 14): 1.5, (15, 36): 1}
_SPARE_ROWS = {None: 24, (2, 6): 25, (7, 30): 33, (31, 130): 11, (131, 1000): 4.8, (1001, 4000): 1.6, (4100, 6400): 0.6}
"""Beyond the count of columns. None is for about as many rows as columns, or fewer."""
# Where blocked code and lookup tables change their ways.
_ROUND_SIZES = (8, 10, 16, 20, 30, 32, 50, 64, 100, 128, 200, 256, 500, 512, 1000, 1024, 2048, 4096, 5000)
_CONFIDENCE = (0.5, 0.5, 0.8, 0.9, 0.9, 0.99, 0.99, 0.999, 0.999, 0.999999, 0.975, 0.6827, 0.25, 0.01)
_MOST_CELLS = 20_000
_USUAL_CELLS = 2_500


def drafts(seed: int, number: int) -> Iterator[Draft]:
    """Endless attempts at one problem. The first that has one right answer is the problem."""
    chance = Chance(seed, number)
    while True:
        yield _draft(chance)


def _draft(chance: Chance) -> Draft:
    numeric, counts, terms, intercept, n = _shape(chance)
    data = dict(zip(numeric, _numbers(chance, len(numeric), n), strict=True))
    if numeric and not intercept and chance.happens(0.1):  # as users add an intercept by hand
        data[chance.one_of(numeric[0], numeric[-1])] = np.ones(n)
    data |= {name: columns.groups(chance, n, count) for name, count in counts.items()}
    draft = Draft(data, terms, frozenset(counts), intercept)
    is_related = chance.happens(0.55)
    y = columns.response(chance, list(data.values()), n) if is_related else chance.weighted(columns.NUMBERS)(chance, n)
    draft = draft.with_columns(y=columns.moved(chance, y) + 0.0).with_terms(terms)
    if chance.happens(0.36):
        draft = draft.with_columns(w=chance.weighted(columns.WEIGHTS)(chance, n))
    draft = _arranged(chance, draft)
    if WEIGHTS in draft.data and chance.happens(0.3):
        draft.data[WEIGHTS][columns.some_rows(chance, n)] = 0
    if chance.happens(0.2):
        count = chance.one_of(2, 3, chance.between(2, max(2, n // 2)), n)
        draft = draft.with_columns(**{CLUSTER: columns.groups(chance, n, count) + 1})
    if terms and chance.happens(0.4):
        draft = draft._replace(new=_new_rows(chance, draft))
    _lose_values(chance, draft)
    return draft._replace(level=chance.one_of(*_CONFIDENCE) if chance.happens(0.4) else DEFAULT_LEVEL).plainly_named()


def _shape(chance: Chance) -> tuple[list[str], dict[str, int], list[Term], bool, int]:
    """The numeric variables, each factor's count of levels, the terms, the intercept and the count of rows."""
    span = chance.weighted(_SPARE_ROWS, evenly=True)
    spare = span and chance.between(*span)
    # Time goes by the cell, so most tall problems are narrow.
    most_cells = _MOST_CELLS if chance.happens(0.3) else max(_USUAL_CELLS, 3 * (spare or 0))
    while True:
        counts = {f"g{at}": chance.between(*chance.weighted(_LEVELS)) for at in range(chance.weighted(_FACTORS))}
        has_numeric = chance.happens(0.6 if counts else 0.96)
        numeric = [f"x{at}" for at in range(has_numeric and chance.between(*chance.weighted(_NUMERIC_VARIABLES)))]
        terms = _terms(chance, numeric, counts)
        intercept = not terms or chance.happens(0.75)
        width = intercept + sum(_width(term, counts) for term in terms)
        if width * (spare or 0) <= most_cells:
            return numeric, counts, terms, intercept, _row_count(chance, width, spare)


def _terms(chance: Chance, numeric: list[str], counts: dict[str, int]) -> list[Term]:
    names = [*numeric, *counts]
    terms: list[Term] = [(names[at],) for at in chance.permutation(len(names))]
    if len(names) < 2 or not chance.happens(0.5 if counts else 0.12):
        return terms
    joined = names[-3:] if chance.happens(0.3) else chance.one_of(names[-2:], names[-2:], [names[0], names[-1]])
    crossed = [term for degree in (2, 3) for term in combinations(joined, degree) if _width(term, counts) <= 24]
    terms += crossed[: chance.one_of(1, 3, 4, 4)]
    if crossed and chance.happens(0.2):  # a nested model, or an interaction without its parts
        lost = chance.one_of(crossed[0][:1], crossed[0][1:], crossed[0])
        terms = [term for term in terms if len(term) > 1 or term[0] not in lost]
    return terms


def _width(term: Term, counts: dict[str, int]) -> int:
    return math.prod(counts.get(name, 2) - 1 for name in term)


def _row_count(chance: Chance, width: int, spare: int | None) -> int:
    if spare is None:
        return max(1, chance.one_of(*[width] * 4, *[width + 1] * 5, width - 1, width - 1, width // 2, 1, 2))
    n = width + spare
    if n > 8 and chance.happens(0.3):
        n = min(_ROUND_SIZES, key=lambda size: abs(size - n)) + chance.one_of(0, 0, 1, 1, -1)
    return n


def _numbers(chance: Chance, count: int, n: int) -> list[Array]:
    """Columns of one kind or of many. A wide table would nearly always be degenerate if each were drawn freely."""
    usual = chance.weighted(columns.NUMBERS) if count < 5 or chance.happens(0.3) else columns.measured
    variety = chance.one_of(0, 1, 1) * min(1, 3 / max(count, 1))
    made: list[Array] = []
    for _ in range(count):
        is_free = chance.happens(variety)
        if made and is_free and chance.happens(0.25):
            made.append(chance.weighted(columns.DERIVED)(chance, made[-1], chance.one_of(*made)))
        else:
            column = (chance.weighted(columns.NUMBERS) if is_free else usual)(chance, n)
            made.append(columns.moved(chance, column) if is_free or count == 1 else column)
    unit = columns.moved(chance, np.ones(1)) if count > 1 and not variety else 1.0
    return [column * unit + 0.0 for column in made]  # adding 0 turns -0 into 0


def _arranged(chance: Chance, draft: Draft) -> Draft:
    """Sometimes with repeated rows, and sometimes sorted."""
    n = draft.n_rows
    rows = np.arange(n)
    if chance.happens(0.14):
        repeats = np.array(columns.some_rows(chance, n))
        rows[repeats] = chance.one_of(repeats - 1, chance.permutation(n)[: len(repeats)])
        rows = chance.one_of(rows, rows, rows, np.arange(n) // 2)
    if chance.happens(0.27):
        first, last = (draft.numeric or draft.variables or [RESPONSE])[0], [RESPONSE, *draft.variables][-1]
        key = draft.data[chance.one_of(first, first, first, last, RESPONSE)]
        rows = rows[np.argsort(key[rows], kind="stable")][:: chance.one_of(1, -1, -1)]
    return draft.with_rows(rows)


def _new_rows(chance: Chance, draft: Draft) -> dict[str, Array]:
    """Rows of the data, rows between them, rows far beyond them, or the origin."""
    count = chance.one_of(1, 1, 1, 2, 2, 3, 5, min(draft.n_rows, 200), chance.between(4, 80))
    own, other = chance.randint(draft.n_rows, size=(2, count))
    reach = chance.one_of(0, 0.5, 0.5, 0.5, -2, 3, 10, -1000, 1e6, None)

    def values(name: str) -> Array:
        column = draft.data[name]
        if name in draft.factors or reach == 0:
            return np.asarray(column[own])
        if reach is None:
            return np.zeros(count)
        return np.asarray(column[own] + reach * (column[other] - column[own] if reach == 0.5 else np.ptp(column) or 1))

    return {name: values(name) for name in draft.variables}


def _lose_values(chance: Chance, draft: Draft) -> None:
    if chance.happens(0.25):
        places = [RESPONSE, *[WEIGHTS] * 2 * (WEIGHTS in draft.data)]
        for _ in range(chance.one_of(1, 1, 1, 2, 3)):
            name = chance.one_of(*places, *(chance.one_of(*draft.variables or places) for _ in range(2)))
            draft.data[name][columns.some_rows(chance, draft.n_rows)] = np.nan
    if draft.new and draft.n_new_rows > 1 and chance.happens(0.25):
        draft.new[chance.one_of(*draft.variables)][columns.some_rows(chance, draft.n_new_rows)] = np.nan
