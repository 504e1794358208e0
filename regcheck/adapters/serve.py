"""What the Python adapters share: the loop, and the arithmetic that any user does before and after a fit."""

import json
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regcheck.model.problem import Array
from regcheck.results.json_text import parse_json
from regcheck.results.objects import plain

Request = dict[str, Any]
Values = dict[str, Any]
Recipes = dict[str, Callable[[], Any]]
"""How to get each quantity from a fit."""


def serve(name: str, version: str, answer: Callable[[Request], Values]) -> None:
    """Calls `answer` with each request, its matrices as arrays and its missing values as NaN."""
    print(json.dumps({"meta": {"name": name, "version": version}}))
    for line in sys.stdin.buffer:
        request = parse_json(line)
        for key in ("x", "y", "weights", "new_x", "offset", "new_offset", "cluster"):
            request[key] = None if request.get(key) is None else np.array(request[key], float)
        try:
            values = answer(request)
        except Exception as error:  # whatever the library raises is its answer to this case
            values = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps({request["case"]: plain(values)}), flush=True)


def gathered(recipes: Recipes) -> Values:
    """A quantity that the library raises on is left out, and costs none of the others."""
    values = {}
    with warnings.catch_warnings(action="ignore"):  # a warning about the fit would come again for every row refitted
        for name, recipe in recipes.items():
            with suppress(Exception):
                values[name] = recipe()
    return values


def complete_rows(request: Request) -> NDArray[np.bool_]:
    columns = [request[key] for key in ("x", "y", "weights", "offset") if request[key] is not None]
    return np.asarray(~np.isnan(np.column_stack(columns)).any(axis=1))


def has_missing_values(request: Request) -> bool:
    return not complete_rows(request).all()


def offset(request: Request, key: str = "offset") -> Array:
    """None of these libraries takes an offset, so a user subtracts it from y and adds it to what is predicted."""
    if request[key] is not None:
        return np.asarray(request[key])
    return np.zeros(len(request["y" if key == "offset" else "new_x"]))
