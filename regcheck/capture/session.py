"""Hands one model to R and reads back what it computed."""

import json
import math
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from regcheck import limits
from regcheck.errors import RegcheckError
from regcheck.model.model import Data
from regcheck.model.quantities import AUXILIARY, QUANTITIES, SHAPIRO, UNWEIGHTED
from regcheck.runner.process import run_process
from regcheck.runner.rscript import LACKS_PACKAGES, lacks_packages, r_command

Array = NDArray[np.float64]


class Job(NamedTuple):
    formula: str
    data: Data
    new_data: Data | None
    weights: str | None
    level: float


class Output(NamedTuple):
    """Values and noise are as R returns them, without the rows, columns and terms that it omits."""

    model: dict[str, Any]
    complete: NDArray[np.bool_]
    x: Array
    y: Array
    weights: Array | None
    new_x: Array
    values: dict[str, Array]
    noise: dict[str, Array]


def run_r(job: Job, progress: Callable[[int, int], None]) -> Output:
    quantities = {
        # R's residual checks stop with an error on degenerate fits, which then have no such value.
        name: {"r": q.r, "condition": q.scope.condition, "optional": q.scope in (UNWEIGHTED, AUXILIARY, SHAPIRO)}
        for name, q in QUANTITIES.items()
    }
    sizes = {"most_columns": limits.MODEL_COLUMNS, "most_cells": limits.ARRAY_BYTES // 8}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job.json").write_text(json.dumps(job._asdict() | sizes | {"quantities": quantities}))
        _call(folder, progress)
        model = json.loads((folder / "model.json").read_bytes())
        numbers = np.fromfile(folder / "numbers.f64", "<f8")
    numbers[np.isnan(numbers)] = np.nan  # R's NA is a signalling NaN
    lengths = model.pop("lengths")
    parts = dict(zip(lengths, np.split(numbers, np.cumsum(list(lengths.values()))[:-1]), strict=True))
    recorded = [name for name in QUANTITIES if f"value.{name}" in parts]
    width = len(model["columns"])
    return Output(
        model,
        parts["complete"] == 1,
        parts["x"].reshape(-1, width),
        parts["y"],
        np.array(job.data[job.weights], float) if job.weights else None,
        parts["new_x"].reshape(-1, width),
        {name: parts[f"value.{name}"] for name in recorded},
        {name: parts[f"noise.{name}"] for name in recorded},
    )


def _call(folder: Path, progress: Callable[[int, int], None]) -> None:
    def take(line: bytes) -> bool:
        if line.startswith(b"refit "):
            progress(*map(int, line.split()[1:]))
        return line.startswith(b"refit ")

    command = r_command(Path(__file__).with_name("record.R"), str(folder))
    ending = run_process(command, [], take, math.inf, limits.LOG_BYTES)
    if ending.status == LACKS_PACKAGES:
        raise lacks_packages()
    if ending.fault:
        raise RegcheckError(f"R could not fit the model: {' '.join(ending.log.split())[-500:] or f'it {ending.fault}'}")
