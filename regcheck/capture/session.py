"""Has R fit one model, and makes a case of that fit."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from regcheck import limits
from regcheck.capture.exchange import Reply, ask
from regcheck.capture.levels import levels_for
from regcheck.errors import RegcheckError, quoted
from regcheck.model.case import About, Case, Inputs
from regcheck.model.model import DEFAULT_TOL, Data, Model, variables_in
from regcheck.model.problem import Array, Problem
from regcheck.references.exact_case import design_of
from regcheck.references.from_r import answers_from_r
from regcheck.store.data import new_row_names

SIZE_LIMITS = {"most_columns": limits.MODEL_COLUMNS, "most_cells": limits.ARRAY_BYTES // 8}
DESIGN_PARTS = ("x", "y", "offset", "new_x", "new_offset")


class Before(NamedTuple):
    """The same model as it was fitted once already: by the user in R, or for the case that is being recorded again."""

    model: Model
    kept: Sequence[int]
    design: Mapping[str, Array | None] | None = None
    """Where it is given, this is the model. A formula stays only if it gives the same."""


class Job(NamedTuple):
    formula: str | None
    data: Data
    new_data: Data | None
    weights: str | None
    level: float
    cluster: str | None = None
    levels: Mapping[str, Sequence[str]] = {}
    """The columns whose levels were put in order by the user. Others are sorted."""
    row_names: Sequence[str] | None = None
    before: Before | None = None


def case_from_r(id: str, job: Job, about: About) -> Case:
    if not 0 < job.level < 1:
        raise RegcheckError(f"the level is {job.level:g}, but must lie between 0 and 1", "For 90%, write 0.9.")
    levels = levels_for(job.formula, job.data, job.new_data, job.levels) if job.formula else {}
    with tempfile.TemporaryDirectory() as name:
        frames, design = {"data": job.data, "new": job.new_data}, job.before and job.before.design
        reply = ask("fit.R", Path(name), _question(job, levels), frames, design or {})
        model = _model(job, reply, levels)
        problem = _problem(job, model, reply)
        answers = answers_from_r(Path(name), model, problem, reply.kept())
    new_data = job.new_data
    if new_data and (names := new_row_names(model.formula, job.data)):
        new_data = {name: column for name, column in new_data.items() if name in names}
    inputs = Inputs(lambda: design_of(problem), lambda: job.data, lambda: new_data, lambda: job.row_names)
    return Case(id, model, inputs, answers, about)


def _question(job: Job, levels: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    question = {
        "formula": job.formula,
        "weights": job.weights,
        "cluster": job.cluster,
        "tol": DEFAULT_TOL,
        "levels": [[name, *own] for name, own in levels.items()],
        **SIZE_LIMITS,
    }
    if job.before is None:
        return question
    model, kept, _ = job.before
    aliased = sorted(column + 1 for column in set(range(len(model.columns))).difference(kept))
    numbers: dict[str, int] = {}
    return question | {
        "before": {"columns": model.columns, "aliased": aliased, "tol": model.tol},
        "assign": model.assign,
        "term_variables": [
            [numbers.setdefault(variable, len(numbers) + 1) for variable in variables_in(term)] for term in model.terms
        ],
    }


def _model(job: Job, reply: Reply, levels: Mapping[str, Sequence[str]]) -> Model:
    if reply.message["has_formula"]:
        model = reply.model()
        model = model._replace(formula=job.formula, levels={**levels, **model.levels})
    else:
        assert job.before is not None
        model = job.before.model._replace(formula=None, levels={**job.levels, **job.before.model.levels})
    return model._replace(level=job.level, weights_column=job.weights, cluster_column=job.cluster)


def _problem(job: Job, model: Model, reply: Reply) -> Problem:
    width, new_x = len(model.columns), reply.optional("new_x")
    problem = Problem(
        reply.numbers["x"].reshape(-1, width), reply.numbers["y"],
        np.array(job.data[job.weights], float) if job.weights else None,
        None if new_x is None else new_x.reshape(-1, width),
        model.intercept, model.level, model.tol, model.columns, model.terms, model.assign, model.factors,
        reply.optional("offset"), reply.optional("new_offset"), reply.optional("cluster"),
    )  # fmt: skip
    if problem.cluster is not None:
        _check_clusters(problem.cluster, problem, job.cluster)
    return problem


def _check_clusters(cluster: Array, problem: Problem, name: str | None) -> None:
    complete = problem.complete_rows()
    for row in np.flatnonzero(complete & np.isnan(cluster)):
        raise RegcheckError(
            f"row {row + 1} of the data is in the fit, but has no cluster in column {quoted(name)}",
            "Give it one, or remove the row.",
        )
    if len(np.unique(cluster[complete])) < 2:
        raise RegcheckError(
            f"column {quoted(name)} puts every row in one cluster", "Clustered errors need two or more."
        )
