"""Where results come from: JSON, JSON Lines, CSV or a Python mapping, each read into the same entries."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from regcheck.errors import RegcheckError, quoted
from regcheck.files import decode, read_bytes
from regcheck.results.entry import Entry, FromRecord
from regcheck.results.json_text import json_documents, parse_json
from regcheck.store.suite import Suite

__all__ = ["Source", "entries_in", "parse_json"]

_SHAPE = 'Results look like {"ad-spend": {"r_squared": 0.85}}.'


class Source:
    """Results as bytes, or as a mapping."""

    def __init__(self, name: str, content: bytes | Mapping[str, Any]) -> None:
        self.name = name
        self._content = content
        self.record: dict[str, Any] | None = None
        """The whole document, once its entries have been read, if it is the record of a run."""

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> "Source":
        name = os.fspath(path)
        return cls("standard input" if name == "-" else name, read_bytes(name))

    def sha256(self) -> str | None:
        import hashlib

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
                found = json_documents(text.encode(), as_written)
                documents = [(f"{self.name}: line {line}" if line else self.name, each) for line, each in found]
            else:
                from regcheck.results.sheets import entries_in_csv

                return entries_in_csv(text, self.name, suite, only_case)
        except RegcheckError as error:
            raise error.at(self.name) from None
        self.record = next((document for _, document in documents if _is_record(document)), None)
        return [entry for place, document in documents for entry in entries_in(document, place, may_be_record)]


def _is_record(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("checks"), list) and "results" in document


def entries_in(document: Any, place: str, may_be_record: bool = False) -> Iterator[Entry]:
    if not isinstance(document, dict):
        raise RegcheckError(f"{place}: the top level is not an object", _SHAPE)
    if _is_record(document):
        if not may_be_record:
            raise RegcheckError(f"{place}: this is the record of a run, not results", "Give it as --baseline.")
        if document.get("format") != 1:
            raise RegcheckError(
                f"{place}: this record has format {quoted(document.get('format'))}", "Upgrade regcheck."
            )
        for entry in entries_in(document["results"], place):
            is_keyed = isinstance(entry.value, dict)
            yield entry._replace(value=FromRecord(entry.value)) if is_keyed else entry
        return
    for case, answer in document.items():
        if isinstance(answer, dict):
            yield Entry(place, case, "skip", None)  # names the case even if it holds nothing
            yield from (Entry(place, case, name, value) for name, value in answer.items())
        elif case.casefold() == "meta":
            yield Entry(place, case, "name", answer)
        elif case != "$schema":
            raise RegcheckError(f"{place}: {quoted(case)} does not hold an object of quantities", _SHAPE)
