"""Reads a case folder, of any released format, into a case."""

import json
import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from regcheck.errors import RegcheckError, quoted
from regcheck.model.case import About, Answers, Case, Design, Inputs
from regcheck.model.model import Data, Kept, Model
from regcheck.model.quantities import QUANTITIES, out_of_scope
from regcheck.model.reference import Reference
from regcheck.store import folder as files
from regcheck.store.folder import Folder

T = TypeVar("T")


def load_case(id: str, folder: Folder, *, is_edited: bool = False) -> Case:
    """With `is_edited`, a case opens although its model or data have changed, so that it can be recorded again."""
    description = folder.read_description()
    try:
        if description["format"] not in ("1", "2"):
            raise RegcheckError(
                f"{folder.path} has format {quoted(description['format'])}; this regcheck reads up to {files.FORMAT}",
                "Upgrade regcheck.",
            )
        if (description["format"] != "1" or "seal" in description) and not is_edited:
            _check_unchanged(description, folder)
        model = _model(description["model"])
        purpose, source, licence = (str(description[key]) for key in ("purpose", "source", "licence"))
        about = About(purpose, _each(str, description["tags"]), source, licence)
        types = dict(description["model"]["types"]) if "types" in description["model"] else None
        inputs, answers = _inputs(folder, model, description["crc32"], types), _answers(description, model, folder)
        if description["format"] == "1" and model.factors:
            inputs = inputs._replace(levels=partial(_levels_in_format_1, model, inputs.data, answers.kept))
        return Case(id, model, inputs, answers, about)
    except RegcheckError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise RegcheckError(
            f"{folder.path / files.CASE_FILE} is not a valid case: {problem}", "Restore it, or record the case again."
        ) from None


def _check_unchanged(description: dict[str, Any], folder: Folder) -> None:
    if description["seal"] != files.seal(description):
        raise folder.changed(files.CASE_FILE)
    for name in (files.DATA_FILE, files.NEW_DATA_FILE, files.ROW_NAMES_FILE):
        if name in description["crc32"]:
            folder.read_checked(name, description["crc32"][name])


def _model(entry: dict[str, Any]) -> Model:
    columns, terms, factors = (_each(str, entry[key]) for key in ("columns", "terms", "factors"))
    assign = _each(int, entry["assign"])
    if len(assign) != len(columns) or not set(assign) <= set(range(len(terms) + 1)):
        raise ValueError("its columns, terms and assign disagree")
    formula, weights, cluster = (str(entry[key]) if key in entry else None for key in ("formula", "weights", "cluster"))
    levels = {name: _each(str, part) for name, part in entry.get("levels", {}).items()}
    sizes, settings = (int(entry["rows"]), int(entry["new_rows"])), (_number(entry["level"]), _number(entry["tol"]))
    return Model(
        formula, columns, terms, assign, *sizes, *settings, factors, levels, weights, cluster, "offset" in entry
    )


def _answers(description: dict[str, Any], model: Model, folder: Folder) -> Answers:
    vectors = memoryview(folder.read_doubles(files.VECTORS_FILE, description["crc32"][files.VECTORS_FILE]))
    certified = description.get("certified", {})
    versions = {str(name): str(version) for name, version in description["versions"].items()}
    references = {
        name: _reference(entry, vectors, certified.get(name), "R" in versions)
        for name, entry in description["values"].items()
    }
    kept = _kept(references, model)
    for name, reference in references.items():
        if name not in QUANTITIES:
            raise ValueError(f"unknown quantity {quoted(name)}")
        parts = (reference.values, reference.noise, reference.certified, reference.exact)
        if {len(part) for part in parts if part is not None} != {QUANTITIES[name].axis.size(model, kept)}:
            raise ValueError(f"{name} has the wrong length")
    if description["format"] == "1":
        return Answers(kept, references, _inapplicable_in_format_1(references, model, kept), versions, has_exact=False)
    groups = description["inapplicable"]
    return Answers(
        kept,
        references,
        {name: str(each["reason"]) for each in groups for name in each["quantities"].split()},
        versions,
    )


def _inapplicable_in_format_1(references: dict[str, Reference], model: Model, kept: Kept) -> dict[str, str]:
    """That format does not say what was attempted. It left out a residual check where R stopped on a degenerate fit."""
    is_degenerate = "rstudent" in references and min(references["rstudent"].noise) == math.inf
    checks = ("smooth", "durbin", "breusch", "shapiro") if is_degenerate else ("smooth",)
    stopped = {name: "R stops here" for name in QUANTITIES if name.startswith(checks)}
    return {name: why for name, why in (stopped | out_of_scope(model, kept)).items() if name not in references}


def _reference(entry: dict[str, Any], vectors: Sequence[float], certified: Any, by_r: bool) -> Reference:
    if "start" in entry:
        start, length = int(entry["start"]), int(entry["length"])
        values, noise = vectors[start : start + length], vectors[start + length : start + 2 * length]
        exact = vectors[int(entry["exact_start"]) :][:length] if "exact_start" in entry else None
    else:
        values, noise = _each(_number, entry["value"]), _each(_number, entry["noise"])
        exact = _each(_number, entry["exact"]) if "exact" in entry else None
    unchecked, certified = str(entry.get("unchecked", "")), certified and _each(_number, certified)
    return Reference(values, noise, unchecked, certified, exact, by_r and "exact_only" not in entry)


def _kept(references: dict[str, Reference], model: Model) -> Kept:
    def present(name: str) -> Sequence[int]:
        return [position for position, value in enumerate(references[name].values) if not math.isnan(value)]

    if references["n_obs"].values[0] == model.n_rows:
        return Kept(range(model.n_rows), range(model.n_rows), present("coefficients"))
    return Kept(present("fitted"), present("leverage"), present("coefficients"))


def _inputs(folder: Folder, model: Model, checksums: dict[str, str], types: dict[str, str] | None) -> Inputs:
    def design() -> Design:
        doubles = memoryview(folder.read_doubles(files.DESIGN_FILE, checksums[files.DESIGN_FILE]))
        sizes = files.design_sizes(model)
        if len(doubles) != sum(sizes.values()):
            raise RegcheckError(f"{folder.path / files.DESIGN_FILE} does not fit the model in {files.CASE_FILE}")
        parts: dict[str, Sequence[float]] = {}
        for name, size in sizes.items():
            parts[name], doubles = doubles[:size], doubles[size:]
        return parts

    def read(name: str, like: Data | None) -> Data:
        from regcheck.store.data import read_stored

        content = folder.read(name)
        try:
            return read_stored(content, model, like, types)
        except RegcheckError as error:
            raise error.at(str(folder.path)) from None

    def row_names() -> list[str] | None:
        if files.ROW_NAMES_FILE not in checksums:
            return None
        try:
            names = _each(str, json.loads(folder.read(files.ROW_NAMES_FILE)))
        except (ValueError, RecursionError):
            names = []
        if len(names) != model.n_rows:
            raise RegcheckError(f"{folder.path / files.ROW_NAMES_FILE} is not a list of one name for each row")
        return names

    data = cache(lambda: read(files.DATA_FILE, None))
    return Inputs(design, data, lambda: read(files.NEW_DATA_FILE, data()) if model.n_new_rows else None, row_names)


def _levels_in_format_1(model: Model, data: Callable[[], Data], kept: Kept) -> dict[str, list[str]]:
    from regcheck.store.data import levels_in_format_1

    return levels_in_format_1(model, data(), kept.complete)


def _number(text: str) -> float:
    return float(text.replace(".nan", "nan").replace(".inf", "inf"))


def _each(convert: Callable[[Any], T], entry: object) -> list[T]:
    return [convert(item) for item in (entry if isinstance(entry, list) else [entry])]
