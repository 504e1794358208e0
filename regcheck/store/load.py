"""Reads a case folder, of any released format, into a case."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from regcheck.errors import RegcheckError, quoted
from regcheck.model.case import About, Answers, Case, Design, Inputs
from regcheck.model.model import Data, Kept, Model
from regcheck.model.quantities import QUANTITIES
from regcheck.model.reference import Reference
from regcheck.store import folder as files
from regcheck.store.folder import Folder

T = TypeVar("T")


def load_case(id: str, folder: Folder) -> Case:
    description = folder.read_description()
    try:
        if description["format"] != str(files.FORMAT):
            raise RegcheckError(
                f"{folder.path} has format {quoted(description['format'])}; this regcheck reads {files.FORMAT}",
                "Upgrade regcheck.",
            )
        model = _model(description["model"])
        purpose, source, licence = (str(description[key]) for key in ("purpose", "source", "licence"))
        about = About(purpose, _each(str, description["tags"]), source, licence)
        inputs = _inputs(folder, model, description["crc32"][files.DESIGN_FILE])
        return Case(id, model, inputs, _answers(description, model, folder), about)
    except RegcheckError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise RegcheckError(
            f"{folder.path / files.CASE_FILE} is not a valid case: {problem}", "Restore it, or record the case again."
        ) from None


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
    references = {
        name: _reference(entry, vectors, certified.get(name)) for name, entry in description["values"].items()
    }
    kept = _kept(references, model)
    for name, reference in references.items():
        if name not in QUANTITIES:
            raise ValueError(f"unknown quantity {quoted(name)}")
        parts = (reference.values, reference.noise, reference.certified, reference.exact)
        if {len(part) for part in parts if part is not None} != {QUANTITIES[name].axis.size(model, kept)}:
            raise ValueError(f"{name} has the wrong length")
    inapplicable = {
        name: quantity.scope.reason
        for name, quantity in QUANTITIES.items()
        if name not in references and not quantity.scope.applies(model, kept)
    }
    versions = {str(name): str(version) for name, version in description["versions"].items()}
    return Answers(kept, references, inapplicable, versions, has_exact=False)


def _reference(entry: dict[str, Any], vectors: Sequence[float], certified: Any) -> Reference:
    if "start" in entry:
        start, length = int(entry["start"]), int(entry["length"])
        values, noise = vectors[start : start + length], vectors[start + length : start + 2 * length]
    else:
        values, noise = _each(_number, entry["value"]), _each(_number, entry["noise"])
    return Reference(values, noise, str(entry.get("unchecked", "")), certified and _each(_number, certified))


def _kept(references: dict[str, Reference], model: Model) -> Kept:
    def present(name: str) -> Sequence[int]:
        return [position for position, value in enumerate(references[name].values) if not math.isnan(value)]

    if references["n_obs"].values[0] == model.n_rows:
        return Kept(range(model.n_rows), range(model.n_rows), present("coefficients"))
    return Kept(present("fitted"), present("leverage"), present("coefficients"))


def _inputs(folder: Folder, model: Model, checksum: str) -> Inputs:
    def design() -> Design:
        doubles = memoryview(folder.read_doubles(files.DESIGN_FILE, checksum))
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
            return read_stored(content, model, like)
        except RegcheckError as error:
            raise error.at(str(folder.path)) from None

    data = cache(lambda: read(files.DATA_FILE, None))
    return Inputs(design, data, lambda: read(files.NEW_DATA_FILE, data()) if model.n_new_rows else None)


def _number(text: str) -> float:
    return float(text.replace(".nan", "nan").replace(".inf", "inf"))


def _each(convert: Callable[[Any], T], entry: object) -> list[T]:
    return [convert(item) for item in (entry if isinstance(entry, list) else [entry])]
