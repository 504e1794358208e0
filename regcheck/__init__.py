"""Judges a linear regression against R's lm: whether it matches, to how many digits, and why not."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regcheck.api import assert_matches, case, cases, compare
    from regcheck.core.inputs import fit
    from regcheck.core.model import Fit
    from regcheck.errors import RegcheckError
    from regcheck.model.case import Case
    from regcheck.references.make_case import make_case
    from regcheck.verdict.record import Record

__version__ = "0.2.0"
__all__ = ["Case", "Fit", "Record", "RegcheckError", "assert_matches", "case", "cases", "compare", "fit", "make_case"]

_HOMES = {
    "Case": "model.case",
    "Fit": "core.model",
    "Record": "verdict.record",
    "RegcheckError": "errors",
    "fit": "core.inputs",
    "make_case": "references.make_case",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Loaded on first use, because importing numpy takes longer than a whole comparison.
        if name not in __all__:
            raise AttributeError(f"module 'regcheck' has no attribute {name!r}")
        return getattr(import_module(f"regcheck.{_HOMES.get(name, 'api')}"), name)
