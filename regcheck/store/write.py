"""Writes a case folder: whole, or not at all."""

import json
import os
import shutil
import sys
from array import array
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from regcheck.errors import RegcheckError
from regcheck.model import axes
from regcheck.model.case import Case
from regcheck.model.model import Model
from regcheck.model.quantities import QUANTITIES
from regcheck.model.reference import Reference
from regcheck.store import folder as files
from regcheck.store.data import data_text, types_of
from regcheck.store.load import load_case
from regcheck.store.plain_yaml import parse_yaml

_LONGEST_IN_YAML = 144


def write_case(case: Case, out: Path, as_found: Mapping[str, bytes] | None = None) -> None:
    """`as_found` holds data files to keep as they are, in place of those that the case would write."""
    vectors = array("d")
    values = {name: _entry(case, name, reference, vectors) for name, reference in case.references.items()}
    design = array("d")
    for name in files.design_sizes(case.model):
        _append(design, case.design[name])
    texts = {
        files.DATA_FILE: data_text(case.data_columns),
        files.NEW_DATA_FILE: data_text(case.new_data_columns) if case.new_data_columns else None,
        files.ROW_NAMES_FILE: json.dumps(list(case.row_names), ensure_ascii=False) + "\n" if case.row_names else None,
    }
    contents = {name: text.encode() for name, text in texts.items() if text is not None} | dict(as_found or {})
    contents |= {files.DESIGN_FILE: _little_endian(design), files.VECTORS_FILE: _little_endian(vectors)}
    reasons: dict[str, list[str]] = {}
    for name, reason in case.inapplicable.items():
        reasons.setdefault(reason, []).append(name)
    certified = {name: list(part.certified) for name, part in case.references.items() if part.certified}
    description = {
        "format": files.FORMAT,
        **case.about._replace(tags=list(case.tags))._asdict(),
        "model": _model(case.model) | {"types": types_of(case.data_columns)},
        "versions": dict(case.versions),
        "crc32": {name: files.checksum(name, content) for name, content in contents.items()},
        "values": values,
        "inapplicable": [{"quantities": " ".join(names), "reason": reason} for reason, names in reasons.items()],
        **({"certified": certified} if certified else {}),
    }
    text = yaml.safe_dump(description, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)
    text += f"seal: '{files.seal(parse_yaml(text))}'\n"
    _write_folder(out, contents | {files.CASE_FILE: text.encode()})


def _model(model: Model) -> dict[str, Any]:
    optional = {
        "formula": model.formula,
        "weights": model.weights_column,
        "cluster": model.cluster_column,
        "offset": model.has_offset,
    }
    return {
        **{key: value for key, value in optional.items() if value},
        "level": float(model.level),
        "tol": float(model.tol),
        "rows": model.n_rows,
        "new_rows": model.n_new_rows,
        **{key: list(getattr(model, key)) for key in ("columns", "terms", "assign", "factors")},
        **({"levels": {name: list(levels) for name, levels in model.levels.items()}} if model.levels else {}),
    }


def _entry(case: Case, name: str, reference: Reference, vectors: "array[float]") -> dict[str, Any]:
    axis = QUANTITIES[name].axis
    entry: dict[str, Any]
    if (axis.names or name == "vcov") and len(reference.values) <= _LONGEST_IN_YAML:
        noise = [float(f"{size:.1e}") for size in reference.noise]
        parts = {"value": reference.values, "noise": noise, "exact": reference.exact}
        entry = {key: part[0] if axis is axes.SCALAR else list(part) for key, part in parts.items() if part is not None}
    else:
        entry = {"start": len(vectors), "length": len(reference.values)}
        _append(vectors, reference.values)
        _append(vectors, reference.noise)
        if reference.exact is not None:
            entry["exact_start"] = len(vectors)
            _append(vectors, reference.exact)
    if case.by_r and not reference.by_r:
        entry["exact_only"] = True
    return entry | ({"unchecked": reference.unchecked} if reference.unchecked else {})


def _append(doubles: "array[float]", values: Sequence[float]) -> None:
    if isinstance(values, memoryview):
        doubles.frombytes(values.tobytes())
    else:
        doubles.extend(values)


def _little_endian(doubles: "array[float]") -> bytes:
    if sys.byteorder == "big":
        doubles.byteswap()
    return doubles.tobytes()


def _write_folder(out: Path, contents: dict[str, bytes]) -> None:
    """Everything is written aside first. Other files in an existing folder stay."""
    existing = out.is_dir()
    draft = (out if existing else out.parent) / f".regcheck-{os.urandom(6).hex()}"
    try:
        draft.mkdir(parents=True)
        for name, content in contents.items():
            (draft / name).write_bytes(content)
        load_case(out.name, files.Folder(draft, draft))  # a case past the limits must not replace one within them
        if existing:
            for name in contents:
                (draft / name).replace(out / name)
        else:
            draft.rename(out)
    except OSError as error:
        raise RegcheckError(f"cannot write {out}: {error.strerror}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
