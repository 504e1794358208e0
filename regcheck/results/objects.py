"""Values from Python, numpy and pandas, as the plain lists and dicts that JSON would give."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from regcheck.errors import RegcheckError, quoted


def plain(value: Any) -> Any:
    if type(value) is float or value is None or isinstance(value, str):
        return value
    if hasattr(value, "iloc"):
        return _from_frame(value) if value.ndim == 2 else _from_series(value)
    if isinstance(value, Mapping):
        return _keyed(value, map(plain, value.values()))
    if hasattr(value, "tolist") and getattr(value, "dtype", None) != "O":
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return [plain(item) for item in value]
    return None if type(value).__name__ == "NAType" else value


def _from_frame(frame: Any) -> Any:
    if frame.shape[1] == 1:
        return _from_series(frame.iloc[:, 0])
    return _labelled(frame.index, [_from_series(row) for _, row in frame.iterrows()])


def _from_series(series: Any) -> Any:
    return _labelled(series.index, plain(series.tolist()))


def _labelled(index: Any, values: list[Any]) -> Any:
    labels = index.tolist()
    if labels == list(range(len(labels))):
        return values
    if all(isinstance(label, Integral) for label in labels) and sorted(labels) != list(range(1, len(labels) + 1)):
        labels = [label + 1 for label in labels]  # pandas counts from 0, even where row 0 was dropped
    return _keyed(labels, values)


def _keyed(labels: Iterable[Any], values: Iterable[Any]) -> dict[str, Any]:
    keyed = {}
    for label, value in zip(map(str, labels), values, strict=True):
        if label in keyed:
            raise RegcheckError(f"the label {quoted(label)} is given twice", "Keep one of them.")
        keyed[label] = value
    return keyed
