"""Puts a newly recorded case in its folder, and loses nothing that was there but the case that it replaces."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from regcheck.capture.jobs import job_from_case
from regcheck.capture.session import Job, case_from_r
from regcheck.errors import RegcheckError, listed, quoted
from regcheck.files import read_bytes
from regcheck.model.case import About, Case
from regcheck.model.quantities import fold
from regcheck.store import folder as files
from regcheck.store.data_file import column_names
from regcheck.store.load import load_case
from regcheck.store.write import write_case

_DATA_FILES = (files.DATA_FILE, files.NEW_DATA_FILE)
_OWN_FILES = (files.CASE_FILE, *_DATA_FILES, files.ROW_NAMES_FILE, files.DESIGN_FILE, files.VECTORS_FILE)


def check_destination(out: Path, *, replace: bool, inputs: Sequence[str] = ()) -> None:
    if fold(os.path.basename(os.path.abspath(out))) == "meta":
        raise RegcheckError("a case cannot be called meta, which results files use for themselves")
    if not os.path.lexists(out / files.CASE_FILE):
        if os.path.lexists(out) and (not out.is_dir() or any(out.iterdir())):
            raise RegcheckError(f"{out} exists and is not a case", "Choose a new or empty folder for --out.")
        return
    for path, name in ((path, name) for path in inputs for name in _OWN_FILES if _is_same_file(path, out / name)):
        raise RegcheckError(
            f"{path} is the {name} of the case at {out}, and recording there would overwrite it",
            f"Choose another --out. Or edit the formula in its {files.CASE_FILE}, and run: regcheck record {out}",
        )
    if not replace:
        raise RegcheckError(f"{out} already holds a case", "Add --force to replace it, or choose another --out.")


def _is_same_file(path: str, other: Path) -> bool:
    try:
        return os.path.samestat(os.stat(sys.stdin.fileno() if path == "-" else path), os.stat(other))
    except OSError:
        return False


def record(job: Job, about: About, out: Path, *, replace: bool = False, inputs: Sequence[str] = ()) -> None:
    """`inputs` are the files that the job was read from."""
    check_destination(out, replace=replace, inputs=inputs)
    if os.path.lexists(out / files.CASE_FILE):
        _refuse_losing_columns(files.Folder(out, out), job, inputs)
    _replace(case_from_r(out.name, job, about), out)


def _replace(case: Case, out: Path, as_found: Mapping[str, bytes] | None = None) -> None:
    folder = files.Folder(out, out)
    old_files = _optional_files(folder)
    write_case(case, out, as_found)
    for name in old_files - _optional_files(folder):
        (out / name).unlink(missing_ok=True)


def _optional_files(folder: files.Folder) -> set[str]:
    """Those that belong to the case. A file of the same name beside a case without one is the user's."""
    try:
        description = folder.read_description()
        has_names, has_new_rows = files.ROW_NAMES_FILE in description["crc32"], description["model"]["new_rows"] != "0"
    except (RegcheckError, KeyError, TypeError):
        return set()
    return {*[files.ROW_NAMES_FILE] * has_names, *[files.NEW_DATA_FILE] * has_new_rows}


def _refuse_losing_columns(folder: files.Folder, job: Job, inputs: Sequence[str]) -> None:
    """A case's owner may have added columns to its data files, which would then be nowhere else."""
    safe = [*job.data, *(job.new_data or ())]
    with suppress(RegcheckError):
        safe += _recorded_columns(folder)
    at_risk = [
        files.DATA_FILE,
        *[files.NEW_DATA_FILE] * bool(job.new_data or files.NEW_DATA_FILE in _optional_files(folder)),
    ]
    for path in (folder.path / name for name in at_risk):
        if path.is_symlink() or not path.is_file():
            continue  # what a link leads to stays as it is
        lost = _columns_beyond(safe, path)
        for other in (other for other in inputs if lost and os.path.isfile(other)):
            lost = [name for name in lost if name not in _columns_beyond([], Path(other))]
        if lost:
            raise RegcheckError(
                f"{path} has columns that its case does not use, and they would be lost: {listed(map(quoted, lost))}",
                "Move the file out of the folder, or choose another --out.",
            )


def _recorded_columns(folder: files.Folder) -> list[str]:
    case = load_case(folder.path.name, folder, is_edited=True)
    types = folder.read_description()["model"].get("types")
    return list(types if isinstance(types, dict) else case.data_columns)


def _columns_beyond(names: Sequence[str], path: Path) -> list[str]:
    known = {name.strip().casefold() for name in names}
    try:
        return [name for name in column_names(read_bytes(path)) if name and name.casefold() not in known]
    except RegcheckError:
        return []


def record_again(folder: files.Folder, out: Path) -> None:
    old = load_case(out.name, folder, is_edited=True)
    # The data files stay as they are: their owner may have added columns that the model does not use.
    as_found = {name: folder.read(name) for name in _DATA_FILES[: 1 + bool(old.n_new_rows)]}
    checksums = folder.read_description()["crc32"]
    edited = [name for name, content in as_found.items() if checksums.get(name) != files.checksum(name, content)]
    if edited and old.formula is None:
        raise RegcheckError(
            f"{folder.path / edited[0]} has changed, but the case has no formula to build its model from that file",
            "Restore it. Or fit the model again in R, and record that .rds file.",
        )
    job = job_from_case(old, folder, files.DATA_FILE in edited)
    new = case_from_r(old.id, job, old.about)
    references = dict(new.references)
    if _has_same_design(old, new):
        for name in references.keys() & old.references.keys():
            references[name] = references[name]._replace(certified=old.references[name].certified)
    row_names = job.row_names or (old.row_names if files.DATA_FILE not in edited or _has_same_rows(old, new) else None)
    inputs, answers = new.inputs._replace(row_names=lambda: row_names), new.answers._replace(references=references)
    _replace(Case(new.id, new.model, inputs, answers, new.about), out, as_found)


def _has_same_design(old: Case, new: Case) -> bool:
    """Certified values hold for one problem only."""
    if not any(reference.certified for reference in old.references.values()) or old.columns != new.columns:
        return False
    return old.n_rows == new.n_rows and all(
        key in old.design and np.allclose(old.design[key], new.design[key], rtol=1e-14, atol=0, equal_nan=True)
        for key in new.design.keys() & {"x", "y", "weights", "offset"}
    )


def _has_same_rows(old: Case, new: Case) -> bool:
    """Values may have been corrected, but no response has moved to another row."""
    if old.row_names is None or old.n_rows != new.n_rows:
        return False
    try:
        before, after = old.y, new.y
    except RegcheckError:  # the edited model no longer describes the stored design
        return False
    return not np.isin(after[after != before], before).any()
