"""What an adapter is told of a case. A request never holds answers."""

import json
import math
from collections.abc import Sequence

from regcheck.model.case import Case


def request_line(case: Case) -> bytes:
    design, width = case.design, len(case.columns)
    request = {
        "case": case.id,
        "formula": case.formula,
        "data": case.data_columns,  # reading these vets the formula
        "new_data": case.new_data_columns,
        "columns": case.columns,
        "x": _rows(design["x"], width),
        "y": _with_nulls(design["y"]),
        "new_x": _rows(design.get("new_x", ()), width) or None,
        "intercept": case.intercept,
        "weights": _with_nulls(design.get("weights", ())) or None,
        "terms": case.terms,
        "assign": case.assign,
        "level": case.level,
        "tol": case.tol,
        "levels": case.levels,
        "offset": _with_nulls(design.get("offset", ())) or None,
        "cluster": [int(number) if number == number else None for number in design.get("cluster", ())] or None,
        "lag": case.lag,
    }
    if "new_offset" in design:
        request["new_offset"] = _with_nulls(design["new_offset"])
    return json.dumps(request, check_circular=False).encode() + b"\n"


def _with_nulls(values: Sequence[float]) -> list[float | None]:
    cells: list[float | None] = list(values)
    return [value if value == value else None for value in cells] if math.isnan(sum(values)) else cells


def _rows(flat: Sequence[float], width: int) -> list[list[float | None]]:
    cells = _with_nulls(flat)
    return [cells[start : start + width] for start in range(0, len(cells), width)]
