"""Which text columns R gets as factors, and in which order their levels stand."""

from collections.abc import Iterable, Mapping, Sequence

from regcheck.errors import RegcheckError, listed, quoted
from regcheck.model.formula import ALONE, MAKE_FACTORS, NEED_FACTORS, variables_of
from regcheck.model.model import Column, Data
from regcheck.text.cells import NUMBER


def levels_for(
    formula: str, data: Data, new_data: Data | None, chosen: Mapping[str, Sequence[str]]
) -> dict[str, list[str]]:
    """A column that the formula only compares, or reads as dates, stays text."""
    variables = variables_of(formula)
    levels = {}
    for name, column in data.items():
        functions = [ALONE, *MAKE_FACTORS, *NEED_FACTORS]
        is_factor = not variables.taken_by(name).isdisjoint(functions) or (name in chosen and name in variables.uses)
        if is_factor and (present := _texts(column)):
            levels[name] = _in_order(present, chosen.get(name, ()))
            for unknown in sorted(_texts((new_data or {}).get(name, [])) - present):
                raise RegcheckError(
                    f"the new rows have {quoted(unknown)} in column {quoted(name)}, which the data do not",
                    f"Its levels are {listed(levels[name])}.",
                )
    return levels


def _texts(column: Column) -> set[str]:
    return {value for value in set(column) if isinstance(value, str)}


def _in_order(present: set[str], chosen: Sequence[str]) -> list[str]:
    """Levels that an edit has added follow those that the user put in order, unless that order is the sorted one."""
    kept = [level for level in dict.fromkeys(chosen) if level in present]
    return _sorted(present) if kept == _sorted(kept) else kept + _sorted(present.difference(kept))


def _sorted(levels: Iterable[str]) -> list[str]:
    """By code point, which no locale changes. Numerals go by value, as in factor() of numbers."""
    levels = sorted(levels)
    return sorted(levels, key=float) if all(map(NUMBER.fullmatch, levels)) else levels
