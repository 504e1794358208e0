"""regcheck's own core."""

from typing import Any

import numpy as np

import regcheck
from regcheck.adapters.serve import Request, serve
from regcheck.core.model import Fit
from regcheck.model.problem import Array, Problem
from regcheck.model.quantities import QUANTITIES


def answer(request: Request) -> dict[str, Any]:
    def column(key: str) -> Array | None:
        return None if request.get(key) is None else np.array(request[key], float)

    fields: dict[str, Any] = {key: request[key] for key in Problem._fields if key in request}
    fields |= {key: column(key) for key in ("offset", "new_offset", "cluster")}
    fit = Fit(Problem(**fields))
    return {name: getattr(fit, name) for name in QUANTITIES if hasattr(fit, name)}


if __name__ == "__main__":
    serve("regcheck core", regcheck.__version__, answer)
