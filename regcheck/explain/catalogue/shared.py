"""What the definitions of causes have in common. numpy loads on first use: listing or accepting a cause needs none."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from regcheck.explain.cause import Override, Variant, reports

__all__ = ["designs", "np", "solvers", "statistics"]

if TYPE_CHECKING:
    import numpy as np

    from regcheck.explain.methods import designs, solvers, statistics
    from regcheck.explain.trial import Trial
else:

    class _OnFirstUse:
        def __init__(self, module):
            self._module = module

        def __getattr__(self, name):
            vars(self)[name] = getattr(import_module(self._module), name)
            return vars(self)[name]

    np = _OnFirstUse("numpy")
    designs, solvers, statistics = (
        _OnFirstUse(f"regcheck.explain.methods.{name}") for name in ("designs", "solvers", "statistics")
    )


def is_weighted(fit: Trial) -> bool:
    return fit.problem.weights is not None


def is_aliased(fit: Trial) -> bool:
    return bool(len(fit.solution.effects) < fit.x.shape[1])


def the_rest(fit: Trial, _: Any) -> float:
    """Where residuals are not orthogonal to the centre, libraries take the explained sum by subtraction."""
    return float(fit.ss_total - fit.ss_residual)


def taken_from(name: str) -> Override:
    return lambda fit, _: fit.work_out(name)


def each(names: str, override: Override) -> Variant:
    return reports(**dict.fromkeys(names.split(), override))
