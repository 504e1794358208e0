"""One recorded case: its model, its data and R's values."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from regcheck.errors import RegcheckError, quoted
from regcheck.quantities import QUANTITIES, Axis
from regcheck.read import folder as files
from regcheck.read.folder import Folder

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

    from regcheck.read.data import Data
    from regcheck.read.formula import Variables

T = TypeVar("T")

CURVE_POINTS = 50
DEFAULT_TOL = 1e-7
QUANTILE_LABELS = ("min", "q1", "median", "q3", "max")


class Reference(NamedTuple):
    """R's values along the whole axis, with NaN where R has none. An unchecked element has infinite noise."""

    values: Sequence[float]
    noise: Sequence[float]
    unchecked: str = ""
    certified: Sequence[float] | None = None


class Case:
    """A model on a data set, with what R made of it. Arrays hold every data row, with NaN for a missing value."""

    def __init__(self, id: str, folder: Folder) -> None:
        self.id = id
        self.folder = folder
        description = folder.read_description()
        try:
            self._load(description)
        except RegcheckError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise RegcheckError(
                f"{folder.path / files.CASE_FILE} is not a valid case: {problem}",
                "Restore it, or record the case again.",
            ) from None

    def _load(self, description: dict[str, Any]) -> None:
        if description["format"] != str(files.FORMAT):
            raise RegcheckError(
                f"{self.folder.path} has format {quoted(description['format'])}; this regcheck reads {files.FORMAT}",
                "Upgrade regcheck.",
            )
        model = description["model"]
        self.purpose, self.source, self.licence = (str(description[key]) for key in ("purpose", "source", "licence"))
        self.tags = _each(str, description["tags"])
        self.versions = {str(name): str(version) for name, version in description["versions"].items()}
        self.formula = str(model["formula"])
        self.weights_column = str(model["weights"]) if "weights" in model else None
        self.level, self.tol = _number(model["level"]), _number(model["tol"])
        self.columns, self.terms, self.factors = (_each(str, model[key]) for key in ("columns", "terms", "factors"))
        self.assign = _each(int, model["assign"])
        self.intercept = 0 in self.assign
        self.n_rows, self.n_new_rows = int(model["rows"]), int(model["new_rows"])
        if len(self.assign) != len(self.columns) or not set(self.assign) <= set(range(len(self.terms) + 1)):
            raise ValueError("its columns, terms and assign disagree")
        self._design_checksum = description["crc32"][files.DESIGN_FILE]
        vectors = memoryview(self.folder.read_doubles(files.VECTORS_FILE, description["crc32"][files.VECTORS_FILE]))
        self.references: dict[str, Reference] = {}
        for name, entry in description["values"].items():
            if "start" in entry:
                start, length = int(entry["start"]), int(entry["length"])
                values: Sequence[float] = vectors[start : start + length]
                noise: Sequence[float] = vectors[start + length : start + 2 * length]
            else:
                values, noise = _each(_number, entry["value"]), _each(_number, entry["noise"])
            certified = description.get("certified", {}).get(name)
            unchecked = str(entry.get("unchecked", ""))
            self.references[name] = Reference(values, noise, unchecked, certified and _each(_number, certified))
        self._check_lengths()

    def _check_lengths(self) -> None:
        for name in ("n_obs", "coefficients", "anova_df", "fitted", "leverage"):
            if name not in self.references:
                raise KeyError(name)
        for name, (values, noise, _, certified) in self.references.items():
            if name not in QUANTITIES:
                raise ValueError(f"unknown quantity {quoted(name)}")
            if {len(values), len(noise), len(certified or values)} != {self.size(QUANTITIES[name].axis)}:
                raise ValueError(f"{name} has the wrong length")

    def __str__(self) -> str:
        return self.id

    def __repr__(self) -> str:
        return f"<Case {self.id}: {self.formula}>"

    def size(self, axis: Axis) -> int:
        sizes = {
            "scalar": 1,
            "coefficient": len(self.columns),
            "matrix": len(self.columns) ** 2,
            "term": len(self.terms) + 1,
            "row": self.n_rows,
            "new row": self.n_new_rows,
            "quantile": len(QUANTILE_LABELS),
            "curve": CURVE_POINTS,
        }
        return sizes[axis] if axis in sizes else len(self.present("fitted"))

    def label(self, axis: Axis, position: int) -> str:
        match axis:
            case "scalar":
                return ""
            case "coefficient":
                return self.columns[position]
            case "matrix":
                return ", ".join(self.columns[index] for index in divmod(position, len(self.columns)))
            case "term":
                return self.terms[position] if position < len(self.terms) else "Residuals"
            case "quantile":
                return QUANTILE_LABELS[position]
        return str(position + 1)

    def present(self, name: str) -> Sequence[int]:
        """The positions at which R has a value."""
        values = self.references[name].values
        if self.references["n_obs"].values[0] == self.n_rows and name in ("fitted", "leverage"):
            return range(self.n_rows)
        return [position for position, value in enumerate(values) if not math.isnan(value)]

    @property
    def r_call(self) -> str:
        column = self.weights_column
        weights = f", weights = {column if column.isalnum() else f'`{column}`'}" if column else ""
        return f"lm({self.formula}, data{weights}{f', tol = {self.tol:g}' if self.tol != DEFAULT_TOL else ''})"

    @property
    def x(self) -> NDArray[np.float64]:
        """R's model matrix, with its column of ones."""
        return self._array("x").reshape(-1, len(self.columns))

    @property
    def predictors(self) -> NDArray[np.float64]:
        """The model matrix without its column of ones."""
        return self.x[:, int(self.intercept) :]

    @property
    def y(self) -> NDArray[np.float64]:
        return self._array("y")

    @property
    def weights(self) -> NDArray[np.float64] | None:
        return self._array("weights") if self.weights_column else None

    @property
    def new_x(self) -> NDArray[np.float64] | None:
        return self._array("new_x").reshape(-1, len(self.columns)) if self.n_new_rows else None

    @property
    def new_predictors(self) -> NDArray[np.float64] | None:
        return None if (new_x := self.new_x) is None else new_x[:, int(self.intercept) :]

    @property
    def data(self) -> pd.DataFrame:
        """The columns that the formula names."""
        return _frame(self.data_columns)

    @property
    def new_data(self) -> pd.DataFrame | None:
        return _frame(self.new_data_columns) if self.new_data_columns else None

    @cached_property
    def data_columns(self) -> Data:
        from regcheck.read.data import read_data

        return self._read(
            files.DATA_FILE, lambda content, variables: read_data(content, variables, self.weights_column)
        )

    @cached_property
    def new_data_columns(self) -> Data | None:
        from regcheck.read.data import read_new_data

        if not self.n_new_rows:
            return None
        data = self.data_columns
        return self._read(files.NEW_DATA_FILE, lambda content, variables: read_new_data(content, variables, data))

    def _read(self, name: str, reader: Callable[[bytes, Variables], Data]) -> Data:
        from regcheck.read.formula import variables_of

        content = self.folder.read(name)
        try:
            return reader(content, variables_of(self.formula))
        except RegcheckError as error:
            raise error.at(str(self.folder.path)) from None

    @cached_property
    def design(self) -> dict[str, Sequence[float]]:
        """x, y, weights and new_x, flat and row by row."""
        doubles = memoryview(self.folder.read_doubles(files.DESIGN_FILE, self._design_checksum))
        n, p = self.n_rows, len(self.columns)
        sizes = {"x": n * p, "y": n, "weights": n if self.weights_column else 0, "new_x": self.n_new_rows * p}
        if len(doubles) != sum(sizes.values()):
            raise RegcheckError(f"{self.folder.path / files.DESIGN_FILE} does not fit the model in {files.CASE_FILE}")
        parts: dict[str, Sequence[float]] = {}
        for name, size in sizes.items():
            parts[name], doubles = doubles[:size], doubles[size:]
        return parts

    def _array(self, name: str) -> NDArray[np.float64]:
        import numpy as np

        return np.array(self.design[name])  # a copy, so a solver that works in place spoils no later test


def _frame(columns: Data) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(columns)


def _number(text: str) -> float:
    return float(text.replace(".nan", "nan").replace(".inf", "inf"))


def _each(convert: Callable[[Any], T], entry: object) -> list[T]:
    return [convert(item) for item in (entry if isinstance(entry, list) else [entry])]
