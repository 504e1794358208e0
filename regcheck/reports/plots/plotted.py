"""The numbers behind a case's plots: the right ones and the implementation's, on the rows that are drawn."""

import heapq
import math
from collections.abc import Iterable, Mapping, Sequence
from operator import mul
from typing import TypeVar

from regcheck.judge.tolerance import NOISE_FACTOR
from regcheck.model.case import Case
from regcheck.model.formula import variables_of
from regcheck.results.vectors import Supplied

MOST_POINTS = 2000
MOST_EXTREME = 30

Numbers = Sequence[float]
_Item = TypeVar("_Item")


class Plotted:
    def __init__(self, case: Case, supplied: Mapping[str, Supplied]) -> None:
        self.case, self.supplied = case, supplied
        self.rows = case.kept.complete
        self.shown = self._telling_rows()
        self.response = case.formula.partition("~")[0].strip(" `") if case.formula else "response"
        self.variable = _only_variable(case)
        residuals, noise = self.right("residuals"), case.references["residuals"].noise
        self.has_residuals = any(abs(residuals[row]) > NOISE_FACTOR * noise[row] for row in case.kept.used)

    @property
    def remark(self) -> str:
        thinned = f"{len(self.shown):,} of {len(self.rows):,} rows are drawn, the extreme ones among them."
        perfect = "The residuals are 0 but for rounding, and are not drawn."
        return " ".join([thinned] * (len(self.shown) < len(self.rows)) + [perfect] * (not self.has_residuals))

    def right(self, name: str, positions: Iterable[int] | None = None) -> Numbers:
        """The exact answer where R is off, and no number where an element is unchecked."""
        reference = self.case.references[name]
        values = reference.exact or reference.values
        if positions is None:
            return values
        noise = reference.noise
        return [values[place] if noise[place] < math.inf else math.nan for place in positions]

    def yours(self, name: str, positions: Iterable[int]) -> Numbers:
        """No number for an element that was not supplied."""
        supplied = self.supplied.get(name)
        values = dict(zip(supplied.positions, supplied.values, strict=True)) if supplied else {}
        return [values.get(place, math.nan) for place in positions]

    def _telling_rows(self) -> Sequence[int]:
        """All rows or, of very many, an even spread and those that stand out."""
        if len(self.rows) <= MOST_POINTS:
            return self.rows
        rows = {self.rows[place] for place in spread(len(self.rows))}
        for name in ("residuals", "leverage", "cooks_distance"):
            values = self.right(name)
            numbered = ((abs(values[row]), row) for row in self.rows if math.isfinite(values[row]))
            rows.update(row for _, row in heapq.nlargest(MOST_EXTREME, numbered))
        return sorted(rows)

    def intervals(self, along: Numbers) -> list[tuple[float, ...]]:
        """At each row: its place, its fitted value, and the limits for the mean and for a new row of weight 1."""
        rows, weights = self.shown, self.case.design.get("weights")
        reach = self.right("t_critical")[0] * self.right("sigma")[0]
        points: list[tuple[float, ...]] = []
        for row, fitted, leverage in zip(rows, self.right("fitted", rows), self.right("leverage", rows), strict=True):
            if leverage >= 0 and (weight := weights[row] if weights else 1):
                mean, new = (reach * math.sqrt(own + leverage / weight) for own in (0, 1))
                points.append((along[row], fitted, fitted - mean, fitted + mean, fitted - new, fitted + new))
        return points

    def from_your_coefficients(self, rows: Sequence[int]) -> Numbers:
        width, x = len(self.case.columns), self.case.design["x"]
        supplied = self.supplied.get("coefficients")
        if not supplied or not set(self.case.kept.columns) <= set(supplied.positions) or self.case.model.has_offset:
            return [math.nan] * len(rows)
        estimates = [0 if math.isnan(each) else each for each in self.yours("coefficients", range(width))]
        return [sum(map(mul, x[row * width : (row + 1) * width], estimates)) for row in rows]


def _only_variable(case: Case) -> tuple[str, Numbers] | None:
    """Its name and values, if the fit is a curve in one numeric variable."""
    if case.factors or case.model.has_offset:
        return None
    names = list(case.columns[case.intercept :])
    if case.formula and not _is_own_column(case):
        variables = variables_of(case.formula)
        names = variables.predictors
        if variables.uses_all_columns:
            names = [name for name in case.data_columns if name not in variables.response]
    values = column_of(case, names[0]) if len(names) == 1 else []
    return (names[0], values) if values and not any(math.isnan(values[row]) for row in case.kept.complete) else None


def _is_own_column(case: Case) -> bool:
    """Whether the one predictor stands in the model matrix as it is, so that the data file need not be read."""
    return not case.formula or (len(case.columns) == case.intercept + 1 and case.columns[-1].isidentifier())


def column_of(case: Case, name: str, *, new: bool = False) -> Numbers:
    if _is_own_column(case):
        return case.design["new_x" if new else "x"][len(case.columns) - 1 :: len(case.columns)]
    column = ((case.new_data_columns or {}) if new else case.data_columns).get(name, [])
    return [math.nan if value is None or isinstance(value, str) else float(value) for value in column]


def at(values: Sequence[_Item], positions: Iterable[int]) -> list[_Item]:
    return [values[position] for position in positions]


def spread(count: int, most: int = MOST_POINTS) -> Sequence[int]:
    """All of so many positions, or as many as can be seen, evenly spaced."""
    return range(count) if count <= most else [round(place) for place in between(0, count - 1, most)]


def between(low: float, high: float, count: int) -> list[float]:
    return [low + (high - low) * step / (count - 1) for step in range(count)]


def ends(values: Numbers) -> tuple[float, float]:
    numbers = [value for value in values if math.isfinite(value)] or [math.nan]
    return min(numbers), max(numbers)
