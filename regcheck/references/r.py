"""Asks the installed R for a model's quantities, by the same code that the reports print."""

import json
import math
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from regcheck import limits
from regcheck.errors import RegcheckError
from regcheck.model import axes
from regcheck.model.case import Case
from regcheck.model.model import Kept, Model
from regcheck.model.problem import Array
from regcheck.model.quantities import QUANTITIES
from regcheck.model.r_code import r_expression, r_fit
from regcheck.references.measured import spread
from regcheck.references.reference import FromR
from regcheck.runner.process import run_process
from regcheck.runner.rscript import LACKS_PACKAGES, lacks_packages, r_command

REMEMBER = Path(__file__).with_name("remember.R")


class Reply(NamedTuple):
    """A quantity whose package is not installed is in neither mapping."""

    values: dict[str, FromR]
    stopped: dict[str, str]
    """R's message, for each quantity that it would not give."""
    versions: dict[str, str]


def ask_r(case: Case) -> tuple[dict[str, Array], dict[str, str]]:
    """R's values for a case with a formula, along whole axes, and the versions that gave them."""
    if case.formula is None:
        raise RegcheckError(f"{case.id} has no formula to give to R")
    given = {"data": case.data_columns, "new": case.new_data_columns, "fit": r_fit(case.model)}
    with tempfile.TemporaryDirectory() as folder:
        reply = evaluate(Path(folder), case.model, case.kept, case.references, 0, given)
    return {name: part.values for name, part in reply.values.items()}, reply.versions


def packages_for(name: str) -> list[str]:
    return re.findall(r"(\w+)::", QUANTITIES[name].r)


def evaluate(
    folder: Path, model: Model, kept: Kept, names: Iterable[str], refits: int, given: Mapping[str, Any] | None = None
) -> Reply:
    """Without `given`, the folder holds fit.rds: a list of `fit`, `data` and `new`."""
    code = {name: r_expression(QUANTITIES[name], model, kept) for name in names}
    job = {
        "code": code,
        "packages": {name: packages_for(name) for name in code},
        "delicate": [name for name in code if refits and (packages_for(name) or QUANTITIES[name].axis is axes.CURVE)],
        "refits": refits,
    }
    (folder / "questions.json").write_text(json.dumps(job | dict(given or {})))
    run_script(Path(__file__).with_name("evaluate.R"), str(folder), str(REMEMBER))
    reply = json.loads((folder / "answers.json").read_bytes())
    parts = read_numbers(folder / "answers.f64", reply["lengths"])
    values, stopped = {}, dict(reply["stopped"])
    for name in code:
        value, noise = parts.get(f"value.{name}"), parts.get(f"noise.{name}")
        if value is not None and QUANTITIES[name].axis.positions(len(value), model, kept) is None:
            stopped[name] = f"it gives {len(value)} values"
        elif value is not None:
            whole_noise = None if noise is None else spread(name, noise, 0.0, model, kept)
            values[name] = FromR(spread(name, value, np.nan, model, kept), whole_noise)
    return Reply(values, stopped, reply["versions"])


def run_script(script: Path, *arguments: str) -> None:
    ending = run_process(r_command(script, *arguments), [], lambda line: False, math.inf, limits.LOG_BYTES)
    if ending.status == LACKS_PACKAGES:
        raise lacks_packages()
    if ending.fault:
        raise RegcheckError(f"R could not fit the model: {' '.join(ending.log.split())[-500:] or f'it {ending.fault}'}")


def read_numbers(path: Path, lengths: Mapping[str, int]) -> dict[str, Array]:
    """The vectors that an R script wrote one after another."""
    numbers = np.fromfile(path, "<f8")
    numbers[np.isnan(numbers)] = np.nan  # R's NA is a signalling NaN
    return dict(zip(lengths, np.split(numbers, np.cumsum(list(lengths.values()))[:-1]), strict=True))
