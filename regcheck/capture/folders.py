"""Writes case folders: whole, or not at all."""

import os
from pathlib import Path
from unicodedata import normalize

from regcheck.capture.session import Job, case_from_r
from regcheck.errors import RegcheckError
from regcheck.files import read_bytes
from regcheck.model.case import About, Case
from regcheck.model.formula import variables_of
from regcheck.model.quantities import fold
from regcheck.store import folder as files
from regcheck.store.data import read_data, read_new_data
from regcheck.store.load import load_case
from regcheck.store.write import write_case


def job_from_files(
    data: str, formula: str, weights: str | None, new_data: str | None, level: float, cluster: str | None = None
) -> Job:
    if not 0 < level < 1:
        raise RegcheckError(f"the level is {level:g}, but must lie between 0 and 1", "For 90%, write 0.9.")
    formula, weights = normalize("NFC", formula.strip()), weights and normalize("NFC", weights)
    variables = variables_of(formula)
    content, new_content = read_bytes(data), None if new_data is None else read_bytes(new_data)
    place = data
    try:
        columns = read_data(content, variables, weights, cluster)
        place = new_data or ""
        new_columns = None if new_content is None else read_new_data(new_content, variables, columns)
    except RegcheckError as error:
        raise error.at(place) from None
    return Job(formula, columns, new_columns, weights, level, cluster)


def record(job: Job, about: About, out: Path, *, replace: bool = False) -> None:
    if fold(os.path.basename(os.path.abspath(out))) == "meta":
        raise RegcheckError("a case cannot be called meta, which results files use for themselves")
    if (out / files.CASE_FILE).exists():
        if not replace:
            raise RegcheckError(f"{out} already holds a case", "Add --force to replace it, or choose another --out.")
    elif out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise RegcheckError(f"{out} exists and is not a case", "Choose a new or empty folder for --out.")
    write_case(case_from_r(out.name, job, about), out)


def record_again(folder: files.Folder, out: Path) -> None:
    case = load_case(out.name, folder, is_edited=True)
    model = case.model
    assert case.formula is not None
    job = Job(
        case.formula, case.data_columns, case.new_data_columns, model.weights_column, case.level, model.cluster_column
    )
    new = case_from_r(case.id, job, case.about)
    references = {
        name: part._replace(certified=case.references[name].certified) if name in case.references else part
        for name, part in new.references.items()
    }
    # The data files stay as they are: their owner may have added columns that the model does not use.
    as_found = {name: folder.read(name) for name in (files.DATA_FILE, *[files.NEW_DATA_FILE] * bool(job.new_data))}
    write_case(
        Case(new.id, new.model, new.inputs, new.answers._replace(references=references), new.about), out, as_found
    )
