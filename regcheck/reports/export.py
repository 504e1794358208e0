"""`regcheck export`: the cases as files, for an implementation that is run by hand."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from regcheck.errors import RegcheckError
from regcheck.files import write_whole
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.reports.vectors import design_text, expected_text
from regcheck.results.sheets import SHEET_COLUMNS
from regcheck.runner.requests import request_line
from regcheck.store.data import data_text
from regcheck.text.table import table_text


def data_files(cases: Sequence[Case]) -> dict[str, bytes]:
    contents = {
        "cases.jsonl": b"".join(map(request_line, cases)),
        "results.csv": table_text([SHEET_COLUMNS, *(row for case in cases for row in _blank_rows(case))]).encode(),
    }
    for case in cases:
        contents[f"data/{case.id}.csv"] = data_text(case.data_columns).encode()
        if case.new_data_columns:
            contents[f"new-data/{case.id}.csv"] = data_text(case.new_data_columns).encode()
    return contents


def vector_files(cases: Sequence[Case], rtol: float) -> dict[str, bytes]:
    designs = {f"design/{case.id}.csv": design_text(case).encode() for case in cases}
    return {"expected.csv": expected_text(cases, rtol).encode(), **designs}


def write_files(contents: Mapping[str, bytes], folder: Path, replace: bool) -> None:
    for name, content in contents.items():
        path = folder / name
        if not replace and path.is_file() and (path.stat().st_size != len(content) or path.read_bytes() != content):
            raise RegcheckError(f"{path} exists and holds something else", "Choose another folder, or add --force.")
    for name, content in contents.items():
        write_whole(folder / name, content)


def _blank_rows(case: Case) -> Iterator[list[str]]:
    for name in case.references:
        axis = QUANTITIES[name].axis
        yield from ([case.id, name, case.label(axis, position), ""] for position in range(case.size(axis)))
