"""Values that were supplied for a quantity that the case has no reference for. They may have any shape."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from regcheck.errors import RegcheckError
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.results.vectors import line_up
from regcheck.text.cells import as_json, number_in


def elements_of(value: object, name: str, case: Case) -> list[tuple[int, float]]:
    """Positions and numbers. Where they cannot be lined up, the positions count down from -1."""
    with suppress(RegcheckError):
        supplied = line_up(value, QUANTITIES[name], case)
        return list(zip(supplied.positions, supplied.values, strict=True))
    return [(-count, number) for count, number in enumerate(_numbers_in(value), 1)]


def _numbers_in(value: object) -> Iterator[float]:
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(item)
    else:
        with suppress(RegcheckError):
            yield number_in(value, is_p_value=True)


def as_strict_json(value: object) -> Any:
    if isinstance(value, dict):
        return {label: as_strict_json(item) for label, item in value.items()}
    if isinstance(value, list):
        return list(map(as_strict_json, value))
    return next(map(as_json, _numbers_in(value)), None)
