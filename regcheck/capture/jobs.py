"""The model to record, from each place that it can come from: a CSV file, a fit saved in R, or a case."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from regcheck import limits
from regcheck.capture.exchange import Reply, ask, levels_in
from regcheck.capture.session import DESIGN_PARTS, SIZE_LIMITS, Before, Job
from regcheck.capture.user_data import read_data
from regcheck.errors import RegcheckError, quoted
from regcheck.files import read_bytes
from regcheck.model.case import Case
from regcheck.model.formula import ALONE, Variables, variables_of
from regcheck.model.model import DEFAULT_LEVEL, Column, Data
from regcheck.store import folder as files
from regcheck.store.data import holds_only_numbers, new_row_names, read_new_rows
from regcheck.store.data_file import QUOTED_TEXT, TEXT


class Options(NamedTuple):
    weights: str | None = None
    cluster: str | None = None
    new_data: str | None = None
    level: float = DEFAULT_LEVEL
    encoding: str | None = None


@contextmanager
def _errors_at(place: object) -> Iterator[None]:
    try:
        yield
    except RegcheckError as error:
        raise error.at(str(place)) from None


def job_from_csv(path: str, formula: str, options: Options) -> Job:
    formula = normalize("NFC", formula.strip())
    weights, cluster = (name and normalize("NFC", name) for name in (options.weights, options.cluster))
    variables, content = variables_of(formula), read_bytes(path)
    with _errors_at(path):
        data, row_names = read_data(content, variables, weights, cluster, encoding=options.encoding)
    new_data = _new_rows(options, new_row_names(formula, data), data)
    return Job(formula, data, new_data, weights or None, options.level, cluster or None, row_names=row_names)


def _new_rows(options: Options, names: list[str] | None, data: Data) -> Data | None:
    if options.new_data is None:
        return None
    content = read_bytes(options.new_data)
    with _errors_at(options.new_data):
        return read_new_rows(content, names, data, options.encoding)


def job_from_rds(path: str, options: Options) -> Job:
    if options.weights is not None:
        raise RegcheckError("a saved fit has its own weights, so --weights cannot go with it", "Give them to lm.")
    cluster = normalize("NFC", options.cluster) if options.cluster else None
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "saved.rds").write_bytes(read_bytes(path, limits.ARRAY_BYTES))

        def read(new_data: Data | None) -> Reply:
            with _errors_at(path):
                return ask("saved_fit.R", Path(name), {"cluster": cluster, **SIZE_LIMITS}, {"new": new_data})

        reply = read(None)
        data = reply.frame("data")
        if new_data := _new_rows(options, reply.message["needed"], data):
            reply = read(new_data)
    model, row_names = reply.model(), reply.message["row_names"]
    before = Before(model, reply.kept(), {key: reply.optional(key) for key in DESIGN_PARTS})
    levels = {**levels_in(reply.message["column_levels"]), **model.levels}
    is_count = row_names == [str(row + 1) for row in range(model.n_rows)]
    has_names = not is_count and len(set(row_names)) == model.n_rows
    formula = _if_usable(reply.message["formula"], data)
    weights = reply.message.get("weights")
    return Job(
        formula, data, new_data, weights, options.level, cluster, levels, row_names if has_names else None, before
    )


def _if_usable(formula: str, data: Data) -> str | None:
    try:
        variables = variables_of(formula)
    except RegcheckError:
        return None
    return formula if data.keys() >= {*variables.response, *variables.predictors} else None


def job_from_case(case: Case, folder: files.Folder, is_data_edited: bool) -> Job:
    """`case` is as its folder describes it now, which may be after an edit."""
    model = case.model
    job = Job(model.formula, {}, None, model.weights_column, model.level, model.cluster_column, model.levels)
    if model.formula is None:
        for name in {job.weights, job.cluster} - {None, *case.data_columns}:
            raise RegcheckError(f"{folder.path / files.DATA_FILE} has no column {quoted(name)} that the case recorded")
        design = {key: np.array(case.design[key]) for key in DESIGN_PARTS if key in case.design}
        before = Before(model, case.kept.columns, design)
        return job._replace(data=case.data_columns, new_data=case.new_data_columns, before=before)
    variables, content = variables_of(model.formula), folder.read(files.DATA_FILE)
    with _errors_at(folder.path / files.DATA_FILE):
        known = _known_types(folder, variables, model.factors)
        read = partial(read_data, content, variables, job.weights, job.cluster, may_hold_totals=is_data_edited)
        data, row_names = read(known_types=known)
        if recoded := [
            name for name in known.keys() & data.keys() if _has_become_numbers(data[name], model.levels.get(name, ()))
        ]:
            data, row_names = read(known_types={name: known[name] for name in known.keys() - recoded})
    new_data = None
    if model.n_new_rows:
        content = folder.read(files.NEW_DATA_FILE)
        with _errors_at(folder.path / files.NEW_DATA_FILE):
            new_data = read_new_rows(content, new_row_names(model.formula, data), data)
    return job._replace(data=data, new_data=new_data, row_names=row_names, before=Before(model, case.kept.columns))


def _known_types(folder: files.Folder, variables: Variables, factors: Sequence[str]) -> dict[str, str]:
    """The columns that were recorded as text. Format 1 stores no types, and took every factor for text."""
    types = folder.read_description()["model"].get("types")
    if isinstance(types, dict):
        return {name: type for name, type in types.items() if type in (TEXT, QUOTED_TEXT)}
    return {name: TEXT for name in factors if variables.taken_by(name) == {ALONE}}


def _has_become_numbers(column: Column, levels: Sequence[str]) -> bool:
    return not holds_only_numbers(levels) and holds_only_numbers(str(value) for value in column if value is not None)
