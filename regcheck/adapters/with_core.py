"""regcheck's own core."""

from typing import Any

import regcheck
from regcheck.adapters.serve import Request, serve
from regcheck.model.quantities import QUANTITIES


def answer(request: Request) -> dict[str, Any]:
    first = int(request["intercept"])
    fit = regcheck.fit(
        request["x"][:, first:],
        request["y"],
        *(request[key] for key in ("intercept", "weights", "level", "tol")),
        new_x=None if request["new_x"] is None else request["new_x"][:, first:],
        terms=[request["terms"][term - 1] for term in request["assign"][first:]],
    )
    return {name: getattr(fit, name) for name in QUANTITIES if hasattr(fit, name)}


if __name__ == "__main__":
    serve("regcheck core", regcheck.__version__, answer)
