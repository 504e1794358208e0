"""A model without its numbers, and which parts of it R keeps."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

DEFAULT_TOL = 1e-7
DEFAULT_LEVEL = 0.95

Column = list[float | None] | list[str | None] | list[bool | None]
Data = dict[str, Column]


class Model(NamedTuple):
    formula: str | None
    """None where no vetted formula rebuilds the model matrix from the data."""
    columns: Sequence[str]
    terms: Sequence[str]
    assign: Sequence[int]
    """The 1-based term of each column, and 0 for the intercept."""
    n_rows: int
    n_new_rows: int = 0
    level: float = DEFAULT_LEVEL
    tol: float = DEFAULT_TOL
    factors: Sequence[str] = ()
    """The variables that R codes by contrasts, as the terms spell them."""
    levels: Mapping[str, Sequence[str]] = {}
    """Each factor's levels in R's order."""
    weights_column: str | None = None
    cluster_column: str | None = None
    has_offset: bool = False

    @property
    def intercept(self) -> bool:
        return 0 in self.assign


class Kept(NamedTuple):
    """The positions that R keeps. Its vectors leave the others out."""

    complete: Sequence[int]
    """The rows with nothing missing."""
    used: Sequence[int]
    """The complete rows whose weight is not 0."""
    columns: Sequence[int]
    """The columns that are not aliased."""


def newey_west_lag(n_obs: int) -> int:
    return math.floor(4 * math.pow(n_obs / 100, 2 / 9))


def variables_in(term: str) -> list[str]:
    """The parts of an interaction. A colon inside brackets or quotes, or after a package, joins nothing."""
    parts, depth = [""], 0
    for token in re.findall(r"""`[^`]*`|"[^"]*"|'[^']*'|:::?|.""", term):
        depth += (token in "([") - (token in ")]")
        if token == ":" and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return parts


def containing_terms(terms: Sequence[str]) -> list[list[int]]:
    """For each term, the 1-based terms that contain it, as a:b contains a."""
    parts = [set(variables_in(term)) for term in terms]
    interactions = [(number, part) for number, part in enumerate(parts, 1) if len(part) > 1]
    return [[number for number, other in interactions if own < other] for own in parts]
