"""A model on a data set, with its right answers. Whether it came from a folder or was made in memory."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from regcheck.model.axes import Axis
from regcheck.model.model import Data, Kept, Model, newey_west_lag
from regcheck.model.reference import Reference

if TYPE_CHECKING:
    import pandas as pd

    from regcheck.model.problem import Array, Problem

Design = Mapping[str, Sequence[float]]
"""Those of x, y, weights, new_x, offset, new_offset and cluster that the model has: flat, and row by row."""


class About(NamedTuple):
    """What a case says of itself. None of it bears on a verdict."""

    purpose: str = ""
    tags: Sequence[str] = ()
    source: str = ""
    licence: str = ""


class Answers(NamedTuple):
    """A quantity that is in neither mapping was never recorded."""

    kept: Kept
    references: Mapping[str, Reference]
    inapplicable: Mapping[str, str]
    """The quantities that have no right answer here, each with the reason."""
    versions: Mapping[str, str]
    """Of R and its packages. Empty where R had no part."""
    has_exact: bool = True
    """A case of format 1 holds R's values alone."""


class Inputs(NamedTuple):
    """Fetched on first use, since judging needs none of them."""

    design: Callable[[], Design]
    data: Callable[[], Data]
    new_data: Callable[[], Data | None]
    row_names: Callable[[], Sequence[str] | None] = lambda: None
    levels: Callable[[], Mapping[str, Sequence[str]]] | None = None
    """For a case of format 1, whose model does not hold them."""


class Case:
    """Arrays hold every data row, with NaN for a missing value."""

    def __init__(self, id: str, model: Model, inputs: Inputs, answers: Answers, about: About) -> None:
        self.id, self.model, self.inputs, self.answers, self.about = id, model, inputs, answers, about
        self.purpose, self.tags, self.source, self.licence = about
        self.kept, self.references, self.inapplicable, self.versions, _ = answers
        self.formula, self.intercept, self.level, self.tol = model.formula, model.intercept, model.level, model.tol
        self.columns, self.terms, self.assign = model.columns, model.terms, model.assign
        self.factors = model.factors
        self.n_rows, self.n_new_rows = model.n_rows, model.n_new_rows
        self.lag = newey_west_lag(len(self.kept.used))

    def __str__(self) -> str:
        return self.id

    def __repr__(self) -> str:
        return f"<Case {self.id}: {self.formula or ' + '.join(self.terms)}>"

    @property
    def by_r(self) -> bool:
        """Otherwise the case is judged against the exact answer alone."""
        return "R" in self.versions

    def size(self, axis: Axis) -> int:
        return axis.size(self.model, self.kept)

    def label(self, axis: Axis, position: int) -> str:
        return axis.label(self.model, position)

    def present(self, name: str) -> Sequence[int]:
        """The positions at which the quantity has a number."""
        return [position for position, value in enumerate(self.references[name].values) if not math.isnan(value)]

    @property
    def r_call(self) -> str:
        from regcheck.model.r_code import lm_call

        return lm_call(self.model)

    @cached_property
    def design(self) -> Design:
        return self.inputs.design()

    @cached_property
    def data_columns(self) -> Data:
        return self.inputs.data()

    @cached_property
    def new_data_columns(self) -> Data | None:
        return self.inputs.new_data()

    @cached_property
    def levels(self) -> Mapping[str, Sequence[str]]:
        return self.inputs.levels() if self.inputs.levels else self.model.levels

    @cached_property
    def row_names(self) -> Sequence[str] | None:
        return self.inputs.row_names()

    @property
    def problem(self) -> Problem:
        from regcheck.model.problem import Problem

        settings = (self.intercept, self.level, self.tol, self.columns, self.terms, self.assign, self.factors)
        extras = (self.offset, self._optional("new_offset"), self.cluster)
        return Problem(self.x, self.y, self.weights, self.new_x, *settings, *extras)

    @property
    def x(self) -> Array:
        """R's model matrix, with its column of ones."""
        return self._array("x").reshape(-1, len(self.columns))

    @property
    def predictors(self) -> Array:
        """The model matrix without its column of ones."""
        return self.x[:, int(self.intercept) :]

    @property
    def y(self) -> Array:
        return self._array("y")

    @property
    def weights(self) -> Array | None:
        return self._optional("weights")

    @property
    def offset(self) -> Array | None:
        return self._optional("offset")

    @property
    def cluster(self) -> Array | None:
        return self._optional("cluster")

    @property
    def new_x(self) -> Array | None:
        return self._array("new_x").reshape(-1, len(self.columns)) if self.n_new_rows else None

    @property
    def new_predictors(self) -> Array | None:
        return None if (new_x := self.new_x) is None else new_x[:, int(self.intercept) :]

    @property
    def data(self) -> pd.DataFrame:
        """The columns that the formula names. A factor is a category, with R's order of levels."""
        return self._frame(self.data_columns)

    @property
    def new_data(self) -> pd.DataFrame | None:
        return self._frame(self.new_data_columns) if self.new_data_columns else None

    def _array(self, name: str) -> Array:
        import numpy as np

        return np.array(self.design[name], float)  # a copy, so a solver that works in place spoils no later test

    def _optional(self, name: str) -> Array | None:
        return self._array(name) if name in self.design else None

    def _frame(self, columns: Data) -> pd.DataFrame:
        import pandas as pd

        frame = pd.DataFrame(columns)
        for name in self.levels.keys() & columns.keys():
            if any(isinstance(value, str) for value in columns[name]):
                frame[name] = frame[name].astype(pd.CategoricalDtype(list(self.levels[name])))
        return frame
