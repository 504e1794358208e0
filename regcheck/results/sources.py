"""Where results come from: JSON, JSON Lines, CSV or a Python mapping, each read into the same entries."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from typing import Any

import jiter

from regcheck.errors import RegcheckError, quoted
from regcheck.files import decode, read_bytes
from regcheck.results.entry import Entry
from regcheck.store.suite import Suite

_SHAPE = 'Results look like {"ad-spend": {"r_squared": 0.85}}.'


class Source:
    """Results as bytes, or as a mapping."""

    def __init__(self, name: str, content: bytes | Mapping[str, Any]) -> None:
        self.name = name
        self._content = content

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> "Source":
        name = os.fspath(path)
        return cls("standard input" if name == "-" else name, read_bytes(name))

    def sha256(self) -> str | None:
        return hashlib.sha256(self._content).hexdigest() if isinstance(self._content, bytes) else None

    def entries(
        self, suite: Suite, only_case: str | None, *, as_written: bool = False, may_be_record: bool = False
    ) -> list[Entry]:
        """With `as_written`, numbers keep their trailing zeros, which is slower."""
        try:
            documents: list[tuple[str, Any]]
            if not isinstance(self._content, bytes):
                from regcheck.results.objects import plain

                documents = [(self.name, plain(self._content))]
            elif not (text := decode(self._content)) or text.isspace():
                raise RegcheckError("it is empty", _SHAPE)
            elif text[:1000].lstrip()[:1] in ("{", "[", "") and not self.name.casefold().endswith(".csv"):
                documents = self._json_documents(text, as_written)
            else:
                from regcheck.results.sheets import entries_in_csv

                return entries_in_csv(text, self.name, suite, only_case)
        except RegcheckError as error:
            raise error.at(self.name) from None
        return [entry for place, document in documents for entry in entries_in(document, place, may_be_record)]

    def _json_documents(self, text: str, as_written: bool) -> list[tuple[str, Any]]:
        try:
            return [(self.name, parse_json(text.encode(), as_written))]
        except RegcheckError as error:
            if "trailing characters" not in error.message:
                raise
        documents = []
        for number, line in enumerate(text.encode().splitlines(), 1):
            if line.strip():
                try:
                    documents.append((f"{self.name}: line {number}", parse_json(line, as_written)))
                except RegcheckError as error:
                    message = error.message.replace("at line 1 ", f"at line {number} ")
                    raise RegcheckError(message, "Write one JSON object in all, or a whole one on each line.") from None
        return documents


def parse_json(content: bytes, as_written: bool = False) -> Any:
    try:
        return jiter.from_json(content, catch_duplicate_keys=True, float_mode="decimal" if as_written else "float")
    except ArithmeticError:
        raise RegcheckError("a number has an exponent too large to read") from None
    except ValueError as error:
        problem = str(error)
    if "duplicate key" in problem:
        raise RegcheckError(f"a value is given twice: {problem.removeprefix('Detected ')}", "Keep one of them.")
    if "recursion limit" in problem:
        raise RegcheckError(problem.replace("recursion limit exceeded", "nested deeper than the limit of 200 levels"))
    raise RegcheckError(f"not valid JSON: {problem}", "Besides strict JSON, only NaN and Infinity may stand unquoted.")


def entries_in(document: Any, place: str, may_be_record: bool = False) -> Iterator[Entry]:
    if not isinstance(document, dict):
        raise RegcheckError(f"{place}: the top level is not an object", _SHAPE)
    if isinstance(document.get("checks"), list) and "results" in document:
        if not may_be_record:
            raise RegcheckError(f"{place}: this is the record of a run, not results", "Give it as --baseline.")
        if document.get("format") != 1:
            raise RegcheckError(
                f"{place}: this record has format {quoted(document.get('format'))}", "Upgrade regcheck."
            )
        yield from entries_in(document["results"], place)
        return
    for case, answer in document.items():
        if isinstance(answer, dict):
            yield Entry(place, case, "skip", None)  # names the case even if it holds nothing
            yield from (Entry(place, case, name, value) for name, value in answer.items())
        elif case.casefold() == "meta":
            yield Entry(place, case, "name", answer)
        else:
            raise RegcheckError(f"{place}: {quoted(case)} does not hold an object of quantities", _SHAPE)
