"""Puts a question to one of the R scripts here. Numbers travel as doubles: JSON would be slow, and round them."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from regcheck.errors import RegcheckError
from regcheck.model.model import Column, Data, Model
from regcheck.model.problem import Array
from regcheck.references.r import read_numbers, run_script
from regcheck.store.data import type_of
from regcheck.store.data_file import LOGICAL, NUMBERS


class Reply(NamedTuple):
    message: dict[str, Any]
    numbers: dict[str, Array]

    def frame(self, key: str) -> Data:
        columns = self.message[key]
        parts = np.split(self.numbers[key], len(columns))
        return {column["name"]: _decoded(column, part) for column, part in zip(columns, parts, strict=True)}

    def model(self) -> Model:
        """As far as R knows it: without the formula, the level or the names of weights and clusters."""
        described = self.message["model"]
        columns, terms, assign, factors = (described[key] for key in ("columns", "terms", "assign", "factors"))
        n_rows, n_new_rows = len(self.numbers["y"]), len(self.numbers.get("new_x", ())) // len(columns)
        return Model(None, columns, terms, assign, n_rows, n_new_rows)._replace(
            tol=float(self.numbers["tol"][0]),
            factors=factors,
            levels=levels_in(described["levels"]),
            has_offset=self.optional("offset") is not None,
        )

    def kept(self) -> list[int]:
        return [column for column, is_kept in enumerate(self.numbers["kept"]) if is_kept]

    def optional(self, key: str) -> Array | None:
        return self.numbers[key] if len(self.numbers.get(key, ())) else None


def levels_in(entries: list[list[str]]) -> dict[str, list[str]]:
    return {name: list(dict.fromkeys(levels)) for name, *levels in entries}


def ask(
    script: str,
    folder: Path,
    question: Mapping[str, Any],
    frames: Mapping[str, Data | None],
    arrays: Mapping[str, Array | None] = {},
) -> Reply:
    message, numbers = dict(question), {key: part for key, part in arrays.items() if part is not None}
    for key, frame in frames.items():
        if frame:
            message[key], parts = zip(*(_encoded(name, column) for name, column in frame.items()), strict=True)
            numbers[key] = np.concatenate(parts)
    message["lengths"] = {key: part.size for key, part in numbers.items()}
    message["needs_utf8"] = not json.dumps(message, ensure_ascii=False).isascii()
    (folder / "question.json").write_text(json.dumps(message))
    (folder / "question.f64").write_bytes(b"".join(part.astype("<f8").tobytes() for part in numbers.values()))
    here = Path(__file__).parent
    run_script(here / script, str(folder), str(here / "exchange.R"))
    reply = json.loads(normalize("NFC", (folder / "reply.json").read_text("utf-8", "replace")))
    if "problem" in reply:
        raise RegcheckError(" ".join(reply["problem"].split())[:500], reply["hint"])
    return Reply(reply, read_numbers(folder / "reply.f64", reply["lengths"]))


def _encoded(name: str, column: Column) -> tuple[dict[str, Any], Array]:
    type = type_of(column)
    if type in (NUMBERS, LOGICAL):
        return {"name": name, "type": type}, np.array(column, float)
    texts = [text for text in dict.fromkeys(column) if text is not None]
    codes: dict[object, int] = {text: code for code, text in enumerate(texts, 1)}
    return {"name": name, "type": type, "texts": texts}, np.array([codes.get(text) for text in column], float)


def _decoded(column: dict[str, Any], numbers: Array) -> Column:
    values: list[float] = numbers.tolist()
    if column["type"] == NUMBERS:
        return [value if math.isfinite(value) else None for value in values]
    labels = [False, True] if column["type"] == LOGICAL else [None, *column["texts"]]
    return [labels[int(code)] if code == code else None for code in values]
