"""Feeds cases to an adapter and gathers its answers into a results file. A fault costs at most its own case."""

import json
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from regcheck import limits
from regcheck.errors import RegcheckError
from regcheck.results.answers import Answer, add_entry
from regcheck.results.entry import Entry
from regcheck.results.sources import parse_json
from regcheck.runner.process import Command, Ending, run_process
from regcheck.runner.requests import request_line
from regcheck.store.suite import Suite

DEFAULT_TIMEOUT = 60.0


class Outcome(NamedTuple):
    results: bytes
    remark: str
    """For a run that went wrong in some way that no case's error shows: what happened, then the log's tail."""


def ask(
    command: Command, suite: Suite, selected: Sequence[str], timeout: float, progress: Callable[[int, int], None]
) -> Outcome:
    requests = {id: request_line(suite[id]) for id in selected}
    most_bytes = limits.LOG_BYTES + 20 * sum(map(len, requests.values()))
    answers = _Answers(suite, lambda done: progress(done, len(selected)))

    def attempt(ids: Sequence[str]) -> Ending:
        answers.asked = set(ids)
        progress(len(answers.by_case), len(selected))
        return run_process(command, (requests[id] for id in ids), answers.take, timeout, most_bytes)

    first = attempt(selected)
    fault = first.fault or ("printed lines that are not answers" if answers.saw_other_lines else None)
    for id in selected:
        if id not in answers.by_case:
            ending = first if len(selected) == 1 else attempt([id])
            if id not in answers.by_case:
                said = f"the adapter {ending.fault or 'ended without answering on one line of JSON'}\n{ending.log}"
                answers.by_case[id] = {"error": said.strip()}
                fault = None
    named = {"name": " ".join(command.arguments)} if "name" not in map(str.casefold, answers.meta) else {}
    document = {"meta": named | answers.meta} | {id: answers.by_case[id] for id in selected}
    lines = ",\n ".join(f"{json.dumps(key)}: {_json_text(value)}" for key, value in document.items())
    return Outcome(f"{{{lines}}}\n".encode(), f"the adapter {fault}\n{first.log}" if fault else "")


class _Answers:
    def __init__(self, suite: Suite, progress: Callable[[int], None]) -> None:
        self.suite, self.progress = suite, progress
        self.asked: set[str] = set()
        self.meta: dict[str, Any] = {}
        self.by_case: dict[str, dict[str, Any]] = {}
        self.saw_other_lines = False
        self._read: dict[str, Answer | None] = {}
        """None once a case's answer has proved unreadable."""

    def take(self, line: bytes) -> bool:
        """True if the line brought something new. Only that buys the adapter more time."""
        line = line.removeprefix(b"\xef\xbb\xbf").strip()
        try:
            document = parse_json(line, as_written=True) if line[:1] == b"{" else {}
        except RegcheckError:
            document = {}
        is_new = sum(self._take(key, value) for key, value in document.items() if isinstance(value, dict)) > 0
        if is_new:
            self.progress(len(self.by_case))
        elif line and "meta" not in document:
            self.saw_other_lines = True
        return is_new

    def _take(self, key: str, values: dict[str, Any]) -> bool:
        if key.casefold() == "meta":
            is_first, self.meta = not self.meta and bool(values), self.meta | values
            return is_first
        id = self.suite.spelt(key)
        if id not in self.asked or (answer := self._read.setdefault(id, Answer())) is None:
            return False
        before = answer.size
        try:
            for name, value in values.items():
                size = answer.size
                add_entry(answer, Entry("its answer", id, name, value), self.suite[id])
                if answer.size > size:
                    self.by_case.setdefault(id, {})[name] = value
        except RegcheckError as error:
            self._read[id], self.by_case[id] = None, {"error": str(error)}
            return True
        return answer.size > before


def _json_text(value: Any) -> str:
    """Strict JSON that keeps each number's digits as the adapter wrote them."""
    if isinstance(value, Decimal):
        return str(value) if value.is_finite() else f'"{value}"'
    if isinstance(value, list):
        return f"[{', '.join(map(_json_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)}: {_json_text(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)
