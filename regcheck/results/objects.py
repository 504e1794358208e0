"""Values from Python, numpy and pandas, as the plain lists and dicts that JSON would give."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from regcheck.errors import RegcheckError, quoted
from regcheck.results.entry import FromPandas


def plain(value: Any) -> Any:
    if type(value) is float or value is None or isinstance(value, str):
        return value
    if hasattr(value, "iloc"):
        return _from_frame(value) if value.ndim == 2 else _from_series(value)
    if isinstance(value, Mapping):
        keyed = _keyed(value, map(plain, value.values()))
        return FromPandas(keyed) if isinstance(value, FromPandas) else keyed
    if hasattr(value, "tolist") and getattr(value, "dtype", None) != "O":
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return [plain(item) for item in value]
    return None if type(value).__name__ == "NAType" else value


def _from_frame(frame: Any) -> Any:
    """By rows, as a matrix is written."""
    if frame.shape[1] == 1:
        return _from_series(frame.iloc[:, 0])
    rows = plain(frame.to_numpy(None if set(map(str, frame.dtypes)) == {"float64"} else object))
    headings = _labelled(frame.columns, list(frame.columns))
    if isinstance(headings, dict):
        rows = [dict(zip(headings, row, strict=True)) for row in rows]
    return _labelled(frame.index, rows)


def _from_series(series: Any) -> Any:
    return _labelled(series.index, series.tolist() if series.dtype == "float64" else plain(series.tolist()))


def _labelled(index: Any, values: list[Any]) -> Any:
    labels = index.tolist()
    if labels == list(range(len(labels))):
        return values
    keyed = _keyed(labels, values)
    return FromPandas(keyed) if all(isinstance(label, Integral) for label in labels) else keyed


def _keyed(labels: Iterable[Any], values: Iterable[Any]) -> dict[str, Any]:
    keyed = {}
    for label, value in zip(map(str, labels), values, strict=True):
        if label in keyed:
            raise RegcheckError(f"the label {quoted(label)} is given twice", "Keep one of them.")
        keyed[label] = value
    return keyed
