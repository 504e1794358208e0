"""A problem as columns of data and terms over them, which is the form that is easy to generate and to edit."""

from collections.abc import Callable, Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regcheck.model.model import DEFAULT_LEVEL, DEFAULT_TOL
from regcheck.model.problem import Array

RESPONSE, WEIGHTS, CLUSTER = "y", "w", "id"
ROLES = (RESPONSE, WEIGHTS, CLUSTER)
# These sort alike in every locale, so a library that is not told the levels still takes R's baseline.
LABELS = [prefix + letter for prefix in ("", "z", "zz") for letter in ascii_lowercase[:-1]]

Term = tuple[str, ...]
Columns = Mapping[str, Array]


class Draft(NamedTuple):
    """NaN is a missing value. A factor's column holds positions in LABELS."""

    data: Columns
    """The response, the variables of the terms and, where the problem has them, weights and clusters."""
    terms: Sequence[Term]
    factors: frozenset[str] = frozenset()
    intercept: bool = True
    new: Columns | None = None
    level: float = DEFAULT_LEVEL
    tol: float = DEFAULT_TOL

    @property
    def n_rows(self) -> int:
        return len(self.data[RESPONSE])

    @property
    def n_new_rows(self) -> int:
        return len(next(iter(self.new.values()))) if self.new else 0

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.terms for name in term))

    @property
    def numeric(self) -> list[str]:
        return [name for name in self.variables if name not in self.factors]

    def complete_rows(self) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(np.array(list(self.data.values()))).any(axis=0))

    def with_rows(self, rows: NDArray[np.intp]) -> "Draft":
        return self._replace(data={name: column[rows] for name, column in self.data.items()})

    def with_columns(self, **columns: Array) -> "Draft":
        return self._replace(data={**self.data, **columns})

    def without(self, role: str) -> "Draft":
        return self._replace(data={name: column for name, column in self.data.items() if name != role})

    def with_terms(self, terms: Sequence[Term]) -> "Draft":
        """In R's order: lower degrees first, and the parts of an interaction as the formula first names them."""
        terms = sorted(terms, key=len)
        order = list(dict.fromkeys(name for term in terms for name in term))
        data = {name: self.data[name] for name in (*order, *ROLES) if name in self.data}
        return self._replace(
            data=data,
            terms=list(dict.fromkeys(tuple(sorted(term, key=order.index)) for term in terms)),
            factors=self.factors.intersection(order),
            new={name: self.new[name] for name in order} if self.new and order else None,
        )

    def renamed(self, name_for: Callable[[str], str]) -> "Draft":
        return self._replace(
            data={name_for(name): column for name, column in self.data.items()},
            terms=[tuple(map(name_for, term)) for term in self.terms],
            factors=frozenset(map(name_for, self.factors)),
            new=self.new and {name_for(name): column for name, column in self.new.items()},
        )

    def plainly_named(self) -> "Draft":
        """x for the one numeric variable, or x1, x2 and so on, and g likewise for factors."""
        names = {role: role for role in ROLES}
        for stem, kind in (("x", self.numeric), ("g", [name for name in self.variables if name in self.factors])):
            names |= {name: f"{stem}{number}" if len(kind) > 1 else stem for number, name in enumerate(kind, 1)}
        return self.renamed(names.__getitem__)
