"""Writes case folders: whole, or not at all."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import yaml

from regcheck.capture.session import Job, Output, run_r
from regcheck.errors import RegcheckError
from regcheck.files import read_bytes
from regcheck.model.case import Case, Reference
from regcheck.model.formula import variables_of
from regcheck.model.quantities import QUANTITIES, fold
from regcheck.references.rules import references_from
from regcheck.store import folder as files
from regcheck.store.data import data_text, read_data, read_new_data

Progress = Callable[[int, int], None]

_LONGEST_IN_YAML = 144


class About(NamedTuple):
    """What a case says that does not come from R."""

    purpose: str = ""
    tags: Sequence[str] = ()
    source: str = ""
    licence: str = ""
    certified: Mapping[str, Sequence[float]] | None = None


def job_from_files(data: str, formula: str, weights: str | None, new_data: str | None, level: float) -> Job:
    if not 0 < level < 1:
        raise RegcheckError(f"the level is {level:g}, but must lie between 0 and 1", "For 90%, write 0.9.")
    formula, weights = normalize("NFC", formula.strip()), weights and normalize("NFC", weights)
    variables = variables_of(formula)
    content, new_content = read_bytes(data), None if new_data is None else read_bytes(new_data)
    place = data
    try:
        columns = read_data(content, variables, weights)
        place = new_data or ""
        new_columns = None if new_content is None else read_new_data(new_content, variables, columns)
    except RegcheckError as error:
        raise error.at(place) from None
    return Job(formula, columns, new_columns, weights, level)


def record(job: Job, about: About, out: Path, progress: Progress, *, replace: bool = False) -> None:
    if fold(os.path.basename(os.path.abspath(out))) == "meta":
        raise RegcheckError("a case cannot be called meta, which results files use for themselves")
    if (out / files.CASE_FILE).exists():
        if not replace:
            raise RegcheckError(f"{out} already holds a case", "Add --force to replace it, or choose another --out.")
    elif out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise RegcheckError(f"{out} exists and is not a case", "Choose a new or empty folder for --out.")
    _write_folder(out, _contents(job, about, run_r(job, progress)))


def record_again(case: Case, out: Path, progress: Progress) -> None:
    certified = {name: reference.certified for name, reference in case.references.items() if reference.certified}
    job = Job(case.formula, case.data_columns, case.new_data_columns, case.weights_column, case.level)
    about = About(case.purpose, case.tags, case.source, case.licence, certified)
    contents = _contents(job, about, run_r(job, progress))
    # The data files stay as they are: their owner may have added columns that the model does not use.
    as_found = {name: case.folder.read(name) for name in (files.DATA_FILE, files.NEW_DATA_FILE) if name in contents}
    _write_folder(out, contents | as_found)


def _contents(job: Job, about: About, output: Output) -> dict[str, bytes]:
    vectors: list[float] = []
    values = {name: _entry(name, reference, vectors) for name, reference in references_from(output).items()}
    design = [part.ravel() for part in (output.x, output.y, output.weights, output.new_x) if part is not None]
    arrays = {
        files.DESIGN_FILE: np.concatenate(design).astype("<f8").tobytes(),
        files.VECTORS_FILE: np.array(vectors, "<f8").tobytes(),
    }
    description = {
        "format": files.FORMAT,
        "purpose": about.purpose,
        "tags": list(about.tags),
        "source": about.source,
        "licence": about.licence,
        "model": {
            "formula": job.formula,
            **({"weights": job.weights} if job.weights else {}),
            "level": job.level,
            "tol": float(output.model["tol"]),
            "rows": len(output.y),
            "new_rows": len(output.new_x),
            **{key: output.model[key] for key in ("columns", "terms", "assign", "factors")},
        },
        "versions": output.model["versions"],
        "crc32": {name: files.crc32(content) for name, content in arrays.items()},
        "values": values,
        **({"certified": {name: list(part) for name, part in about.certified.items()}} if about.certified else {}),
    }
    texts = {
        files.DATA_FILE: data_text(job.data),
        **({files.NEW_DATA_FILE: data_text(job.new_data)} if job.new_data else {}),
        files.CASE_FILE: yaml.safe_dump(
            description, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120
        ),
    }
    return arrays | {name: text.encode() for name, text in texts.items()}


def _entry(name: str, reference: Reference, vectors: list[float]) -> dict[str, Any]:
    values, noise = list(reference.values), list(reference.noise)
    quantity = QUANTITIES[name]
    entry: dict[str, Any]
    if quantity.axis in ("row", "ordered row", "curve") or len(values) > _LONGEST_IN_YAML:
        entry = {"start": len(vectors), "length": len(values)}
        vectors += values + noise
    elif quantity.axis == "scalar":
        entry = {"value": values[0], "noise": noise[0]}
    else:
        entry = {"value": values, "noise": noise}
    return entry | ({"unchecked": reference.unchecked} if reference.unchecked else {})


def _write_folder(out: Path, contents: dict[str, bytes]) -> None:
    """Everything is written aside first. Other files in an existing folder stay."""
    existing = out.is_dir()
    draft = (out if existing else out.parent) / f".regcheck-{os.urandom(6).hex()}"
    try:
        draft.mkdir(parents=True)
        for name, content in contents.items():
            (draft / name).write_bytes(content)
        Case(out.name, files.Folder(draft, draft))  # a case past the limits must not replace one within them
        if existing:
            for name in contents:
                (draft / name).replace(out / name)
        else:
            draft.rename(out)
    except OSError as error:
        raise RegcheckError(f"cannot write {out}: {error.strerror}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
