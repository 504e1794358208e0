"""Values that hold several quantities, as R and statsmodels hand them over."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model.quantities import QUANTITIES, fold

Quantities = dict[str, Any]

_TRIPLE = {"value": "f_statistic", "numdf": "df_model", "dendf": "df_residual"}
_ROW_NAME = "_row"  # as jsonlite writes a data frame
_ANOVA_COLUMNS = {
    **{"df": "df", "sumsq": "sum_sq", "meansq": "mean_sq"},
    **dict.fromkeys(["f", "fvalue", "statistic"], "f"),
    **dict.fromkeys(["pr(>f)", "pvalue"], "p_value"),
}
_LIMITS = {
    **dict.fromkeys(["0", "lower", "lwr", "conflow", "conflower"], "conf_lower"),
    **dict.fromkeys(["1", "upper", "upr", "confhigh", "confupper"], "conf_upper"),
}


def unbundled(name: str, value: Any) -> Quantities | None:
    """The quantities in the value, or None unless `name`, which is folded, is that of a bundle."""
    if name not in _BUNDLES or (name == "fstatistic" and not (isinstance(value, list | dict) and len(value) == 3)):
        return None
    return _BUNDLES[name](value)


def limit_named(heading: str) -> str | None:
    """Which confidence limit a heading such as "[0.025" or "97.5 %" stands for."""
    if limit := re.fullmatch(r"\[?([0-9]{0,2}[.,]?[0-9]{1,20}) ?(%?)\]?", heading):
        return "conf_lower" if float(limit[1].replace(",", ".")) < (50 if limit[2] else 0.5) else "conf_upper"
    return None


def _triple(value: Any) -> Quantities:
    parts = value if isinstance(value, dict) else dict(zip(_TRIPLE, value, strict=True))
    if set(map(fold, parts)) != set(_TRIPLE):
        raise RegcheckError("these are not the labels of R's triple", f"They are {', '.join(_TRIPLE)}.")
    return {_TRIPLE[fold(label)]: part for label, part in parts.items()}


def _limits(value: Any) -> Quantities:
    def named(heading: str) -> str | None:
        return _LIMITS.get(fold(heading)) or limit_named(heading)

    if isinstance(value, list) and len(value) == 2 and not isinstance(value[0], list | dict):
        value = [value]
    return _columns(value, named, ["conf_lower", "conf_upper"], "Give a lower and an upper limit for each coefficient.")


def _anova(prefix: str, value: Any) -> Quantities:
    def named(heading: str) -> str | None:
        column = _ANOVA_COLUMNS.get(fold(heading))
        name = "anova_df" if column == "df" else f"{prefix}_{column}"
        return name if name in QUANTITIES else None

    return _columns(value, named, [], "Give a table as anova_lm returns it, with columns such as df, sum_sq and F.")


def _columns(table: Any, named: Callable[[str], str | None], in_order: list[str], hint: str) -> Quantities:
    """A table is an object of columns, or a list or an object of rows."""
    is_by_columns = isinstance(table, dict) and 2 * sum(bool(named(key)) for key in table) > len(table)
    columns = table if is_by_columns else _transposed(table, in_order)
    if not columns:
        raise RegcheckError("it is not a table that regcheck can read", hint)
    if unknown := [heading for heading in columns if not named(heading)]:
        raise RegcheckError(f"unknown column {listed(map(quoted, unknown), 3)}", hint)
    quantities = {str(named(heading)): column for heading, column in columns.items()}
    if len(quantities) < len(columns):
        raise RegcheckError(f"two of the columns {listed(map(quoted, columns))} are the same", "Keep one of them.")
    return quantities


def _transposed(table: Any, in_order: list[str]) -> dict[str, Any]:
    """The columns of a table of rows, or none if it is no such thing. A row that is a list holds `in_order`."""
    rows = [
        dict(zip(in_order, row, strict=True)) if isinstance(row, list) and len(row) == len(in_order) else row
        for row in (table.values() if isinstance(table, dict) else table if isinstance(table, list) else [])
    ]
    if not all(isinstance(row, dict) for row in rows):
        return {}
    headings = dict.fromkeys(heading for row in rows for heading in row if heading != _ROW_NAME)
    columns = {heading: [row.get(heading) for row in rows] for heading in headings}
    if isinstance(table, list) and not any(_ROW_NAME in row for row in rows):
        return columns
    labels = list(table) if isinstance(table, dict) else [str(row.get(_ROW_NAME)) for row in rows]
    if len(set(labels)) < len(labels):
        raise RegcheckError("two of its rows have the same name", "Keep one of them.")
    return {heading: dict(zip(labels, cells, strict=True)) for heading, cells in columns.items()}


_BUNDLES: dict[str, Callable[[Any], Quantities]] = {
    "fstatistic": _triple,
    "confint": _limits,
    **dict.fromkeys(["anova", "anovalm"], partial(_anova, "anova")),
    **{name: partial(_anova, name) for name in ("type2", "type3")},
}
