"""The loop that the Python adapters share."""

import json
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from regcheck.results.objects import plain
from regcheck.results.sources import parse_json

Request = dict[str, Any]


def serve(name: str, version: str, answer: Callable[[Request], dict[str, Any]]) -> None:
    """Calls `answer` with each request, its matrices as arrays and its missing values as NaN."""
    print(json.dumps({"meta": {"name": name, "version": version}}))
    for line in sys.stdin.buffer:
        request = parse_json(line)
        for key in ("x", "y", "weights", "new_x"):
            request[key] = None if request[key] is None else np.array(request[key], float)
        try:
            values = answer(request)
        except Exception as error:  # whatever the library raises is its answer to this case
            values = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps({request["case"]: plain(values)}), flush=True)


def has_missing_values(request: Request) -> bool:
    return any(request[key] is not None and np.isnan(request[key]).any() for key in ("x", "y", "weights"))
