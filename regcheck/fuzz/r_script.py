"""R code that stands alone: a case's data, typed out, and its fit."""

from collections.abc import Sequence

from regcheck.fuzz.design import design_of, flattened
from regcheck.model.case import Case
from regcheck.model.model import Column, Data, Model
from regcheck.model.r_code import r_fit, r_name, r_text

_LONGEST_PERIOD = 101


def stated(case: Case) -> tuple[Model, Data, Data | None]:
    """A case with no formula is stated by the columns of its model matrix."""
    problem = case.problem
    if case.formula is not None or (design := design_of(flattened(problem).plainly_named())) is None:
        return case.model, case.data_columns, case.new_data_columns
    model, _, data, new = design
    if problem.offset is not None:
        model, data["known"] = model._replace(formula=f"{model.formula} + offset(known)"), problem.offset.tolist()
        if new and problem.new_offset is not None:
            new["known"] = problem.new_offset.tolist()
    return model, data, new


def fit_statements(model: Model, data: Data, new: Data | None) -> list[str]:
    frames = {"data": data, "new": new}
    return [*(f"{name} <- {_frame(columns)}" for name, columns in frames.items() if columns), *r_fit(model)]


def _frame(columns: Data) -> str:
    keeps_names = ", check.names = FALSE" * any(r_name(name) != name for name in columns)
    return (
        f"data.frame({', '.join(f'{r_name(name)} = {_vector(cells)}' for name, cells in columns.items())}{keeps_names})"
    )


def _vector(column: Column) -> str:
    cells = list(map(_cell, column))
    periods = range(1, min(len(cells) // 3, _LONGEST_PERIOD) + 1) if len(cells) > 12 else ()
    if period := next((period for period in periods if cells[period:] == cells[:-period]), None):
        return f"rep_len({_joined(cells[:period])}, {len(cells)})"
    return _joined(cells)


def _joined(cells: Sequence[str]) -> str:
    return cells[0] if len(cells) == 1 else f"c({', '.join(cells)})"


def _cell(cell: float | str | bool | None) -> str:
    if cell is None or cell != cell:
        return "NA"
    if isinstance(cell, bool | str):
        return r_text(cell) if isinstance(cell, str) else str(cell).upper()
    return repr(cell).removesuffix(".0")
