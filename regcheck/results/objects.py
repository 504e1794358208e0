"""Values from Python, numpy and pandas, as the plain lists and dicts that JSON would give."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from regcheck.errors import RegcheckError, quoted
from regcheck.results.entry import FromPandas

INTERCEPT_ROWS = ["Intercept", "1"]
"""What anova_lm calls that row, under patsy and under formulaic."""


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


def library_of(value: object) -> str | None:
    """The library that a fit comes from, if regcheck can read it. Asking imports none of them."""
    homes = [kind.__module__.partition(".")[0] for kind in type(value).__mro__]
    return next((home for home in homes if home in ("statsmodels", "sklearn", "scipy")), None)


def quantities_in_frame(frame: Any) -> Any:
    """A DataFrame that stands for a case's values: conf_int()'s, anova_lm()'s, or a table of coefficients."""
    from regcheck.results.sheets import table_quantity

    headings = list(map(str, frame.columns))
    if headings == ["0", "1"]:
        return {"conf_int": frame}
    if "sum_sq" in headings:  # only type I has mean squares, and only type III a row for the intercept
        marginal = "type3" if any(str(row) in INTERCEPT_ROWS for row in frame.index) else "type2"
        return {"anova" if "mean_sq" in headings else marginal: frame}
    if len(headings) == 1 and not table_quantity(headings[0]):  # a column of scalars
        return frame
    return _keyed((table_quantity(name) or name for name in headings), (column for _, column in frame.items()))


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
