"""Has R fit one model, and makes a case of that fit."""

import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regcheck import limits
from regcheck.model.case import About, Case, Inputs
from regcheck.model.model import DEFAULT_TOL, Data, Model
from regcheck.model.problem import Problem
from regcheck.references.exact_case import design_of
from regcheck.references.from_r import answers_from_r
from regcheck.references.r import read_numbers, run_script


class Job(NamedTuple):
    formula: str
    data: Data
    new_data: Data | None
    weights: str | None
    level: float
    cluster: str | None = None


def case_from_r(id: str, job: Job, about: About) -> Case:
    settings = {"most_columns": limits.MODEL_COLUMNS, "most_cells": limits.ARRAY_BYTES // 8, "tol": DEFAULT_TOL}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job.json").write_text(json.dumps(job._asdict() | settings))
        run_script(Path(__file__).with_name("fit.R"), name)
        fitted = json.loads((folder / "model.json").read_bytes())
        parts = read_numbers(folder / "design.f64", fitted["lengths"])
        columns, terms, assign, factors = (fitted[key] for key in ("columns", "terms", "assign", "factors"))
        x, new_x = (parts[key].reshape(-1, len(columns)) for key in ("x", "new_x"))
        tol, levels = float(fitted["tol"]), dict(fitted["levels"])
        model = Model(
            job.formula, columns, terms, assign, len(x), len(new_x), job.level, tol, factors, levels,
            job.weights, job.cluster,
        )  # fmt: skip
        weights = np.array(job.data[job.weights], float) if job.weights else None
        problem = Problem(
            x, parts["y"], weights, new_x if len(new_x) else None, model.intercept, job.level, tol,
            columns, terms, assign, factors, cluster=parts["cluster"] if job.cluster else None,
        )  # fmt: skip
        answers = answers_from_r(folder, model, problem, np.flatnonzero(parts["kept"]).tolist())
    return Case(id, model, Inputs(lambda: design_of(problem), lambda: job.data, lambda: job.new_data), answers, about)
