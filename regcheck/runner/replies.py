"""Gathers what an adapter prints into answers. Each line is parsed and lined up once."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from regcheck.errors import RegcheckError
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES, fold
from regcheck.results.answers import Answer, Results, add_entry
from regcheck.results.entry import Entry
from regcheck.results.json_text import parse_json
from regcheck.results.sources import Source
from regcheck.runner import stray
from regcheck.runner.stray import Stray
from regcheck.store.suite import Suite

NAME = "the adapter's answers"
MOST_FAULTS = 5


class _Said(NamedTuple):
    """One value, and where to find its digits again."""

    entry: Entry
    line: bytes
    key: str


class Replies:
    def __init__(self, suite: Suite, ids: Sequence[str], name: str, on_answer: Callable[[str], None]) -> None:
        self.suite, self.ids, self._name, self._on_answer = suite, ids, name, on_answer
        self.meta: dict[str, Any] = {}
        self.answers: dict[str, Answer] = {}
        self.faults: list[str] = []
        """What went wrong outside any one case: what happened, then the log. A run with any cannot pass."""
        self.has_log = False
        self._wanted = set(ids)
        self._said: dict[str, list[_Said]] = {}
        self._errors: dict[str, str] = {}
        self._garbled: set[str] = set()
        self._unused: list[str] = []
        self._lines: dict[bytes, int] = {}
        """Each line that held an answer, and which process printed it."""
        self._process = 0
        self._unfinished: dict[str, None] = {}
        self._other_lines: list[str] = []
        self._strays: list[Stray] = []

    @property
    def has_problem(self) -> bool:
        return bool(self.faults or self._errors)

    def take(self, line: bytes) -> bool:
        """True if the line brought something new. Only that buys the adapter more time."""
        line = line.removeprefix(b"\xef\xbb\xbf").strip()
        if not line or self._lines.get(line, self._process) != self._process:  # said again, when run again
            return False
        document = stray.object_in(line)
        if document is None:
            self._take_other(line.decode(errors="replace"))
            return False
        cases = {key: id for key in document if (id := self.suite.spelt(key)) and stray.is_answer(document, key)}
        is_new = has_meta = False
        for key, values in document.items():
            if key.casefold() == "meta" and (cases or not stray.is_log_record(document)):
                meta = {"name": values} if not isinstance(values, dict) else values
                has_meta, is_new, self.meta = True, is_new or (bool(meta) and not self.meta), self.meta | meta
            elif cases.get(key) in self._wanted:
                is_new |= self._take_answer(cases[key], key, values, line)
        if len(cases) + has_meta < len(document):
            self.has_log = True
            self._strays += stray.misshapen(document, self.suite, line.decode(errors="replace"))
        if is_new:
            self._read_other_lines()
        return is_new

    def end_of_process(self, was_cut_off: bool) -> None:
        self._read_other_lines()
        for each in self._strays:
            # A crash cuts buffered output at any point, so that case gets another try.
            is_bystander = was_cut_off and each.problem == stray.CUT_SHORT and each.case not in self.answers
            if not is_bystander and not self._is_echo(each):
                self._refuse(each)
        for id in self._unfinished:
            self._finish(id)
        self._strays, self._unfinished, self._process = [], {}, self._process + 1

    def fail(self, id: str, error: str) -> None:
        """The first error stands, beside whatever values the case has."""
        is_new = id not in self.answers
        self._errors.setdefault(id, error)
        self.answers.setdefault(id, Answer()).excuses = {"error": self._errors[id]}
        if is_new:
            self._on_answer(id)

    def add_fault(self, fault: str) -> None:
        what = fault.partition("\n")[0]
        if len(self.faults) < MOST_FAULTS and all(other.partition("\n")[0] != what for other in self.faults):
            self.faults.append(fault)

    def results(self, ids: Sequence[str] | None = None, saved: bytes | None = None) -> Results:
        """For the judge. `saved` is what was written to a file, if anything, so that the record has its hash."""
        ids = self.ids if ids is None else ids
        results = _Carried(self.suite, ids, lambda: saved or self.saved(ids))
        results.sources = [Source(NAME, saved or b"\n".join(self._lines))]
        results.meta, results.runs = self._meta(), [self._about_the_run()]
        results.answers = {id: self.answers[id] for id in ids if id in self.answers}
        return results

    def saved(self, ids: Sequence[str] | None = None) -> bytes:
        """A results file that `compare` judges in the same way, with each number's digits as they were written."""
        document = {"meta": self._meta() | {"regcheck_run": self._about_the_run()}}
        parsed: dict[bytes, Any] = {}
        for id in filter(self.answers.__contains__, self.ids if ids is None else ids):
            values = document[id] = {}
            for entry, line, key in self._said.get(id, []):
                if id not in self._errors or fold(entry.name) not in ("skip", "error"):
                    parsed[line] = parsed.get(line) or parse_json(line, as_written=True)
                    values[entry.name] = parsed[line][key][entry.name]
            if id in self._errors:
                values["error"] = self._errors[id]
        lines = ",\n ".join(f"{json.dumps(key)}: {_json_text(value)}" for key, value in document.items())
        return f"{{{lines}}}\n".encode()

    def _meta(self) -> dict[str, Any]:
        return self.meta if "name" in map(str.casefold, self.meta) else {"name": self._name} | self.meta

    def _about_the_run(self) -> dict[str, Any]:
        about = {"faults": self.faults, "garbled": sorted(self._garbled), "unused": self._unused}
        return {key: value for key, value in about.items() if value} | {"quantities": list(QUANTITIES)}

    def _take_answer(self, id: str, key: str, values: dict[str, Any], line: bytes) -> bool:
        case, answer, said = self.suite[id], self.answers.get(id) or Answer(), self._said.setdefault(id, [])
        before = len(said), id in self._errors
        for name, value in values.items():
            entry, size = Entry("its answer", id, name, value), answer.size
            try:
                add_entry(answer, entry, case)
            except RegcheckError as error:
                self._errors.setdefault(id, str(error))
                self._keep_unused(line)
                if answer.size > size:  # it is half in
                    said[:] = [each for each in said if fold(each.entry.name) != "skip"]
                    answer = _answer_from(said, case)
            if answer.size > size:
                said.append(_Said(entry, line, key))
        if (len(said), id in self._errors) == before:
            return False
        is_first = id not in self.answers
        self.answers[id], self._lines[line], self._unfinished[id] = answer, self._process, None
        if is_first:
            self._on_answer(id)
        return True

    def _finish(self, id: str) -> None:
        """Some values can be lined up only once the rest are in. One that cannot is left out."""
        try:
            self.answers[id].finish()
        except RegcheckError as error:
            self._errors.setdefault(id, str(error))
            case, said = self.suite[id], self._said[id]
            sound = [each for each in said if _can_stand([each], case)]
            for each in said:
                if each not in sound and _can_stand([*sound, each], case):
                    sound.append(each)
                elif each not in sound:
                    self._keep_unused(each.line)
            self._said[id], self.answers[id] = sound, _answer_from(sound, case)
            self.answers[id].finish()
        if id in self._errors:
            self.fail(id, self._errors[id])

    def _take_other(self, line: str) -> None:
        self.has_log = True
        if not stray.is_prefixed_log(line, self.suite):
            self._other_lines.append(line)

    def _read_other_lines(self) -> None:
        if self._other_lines:
            self._strays += stray.garbled(self._other_lines, self.suite)
            self._other_lines = []

    def _is_echo(self, found: Stray) -> bool:
        """A log may repeat an answer that was also given properly."""
        echo = stray.object_within(found.line.replace("'", '"'))
        lines = {each.line for each in self._said.get(found.case or "", [])}
        return echo is not None and any(repr(echo) == repr(parse_json(line)) for line in lines)

    def _refuse(self, found: Stray) -> None:
        if found.case and found.case not in self._wanted:
            return
        self._keep_unused(found.line.encode())
        error = f"an answer cannot be used: {found.problem}\n{found.line[:300]}"
        if found.case:
            self._garbled.add(found.case)
            self.fail(found.case, error)
        else:
            self.add_fault(error)

    def _keep_unused(self, line: bytes) -> None:
        if (text := line.decode(errors="replace")) not in self._unused[-1:]:
            self._unused.append(text)


class _Carried(Results):
    """Results that are already lined up."""

    def __init__(self, suite: Suite, ids: Sequence[str], saved: Callable[[], bytes]) -> None:
        super().__init__([], suite, ids)
        self._saved = saved

    @cached_property
    def as_written(self) -> Results:
        return Results([Source(NAME, self._saved())], self._suite, self._selected, as_written=True)


def _answer_from(said: Iterable[_Said], case: Case) -> Answer:
    answer = Answer()
    for each in said:
        add_entry(answer, each.entry, case)
    return answer


def _can_stand(said: Collection[_Said], case: Case) -> bool:
    try:
        _answer_from(said, case).finish()
    except RegcheckError:
        return False
    return True


def _json_text(value: Any) -> str:
    """Strict JSON that keeps each number's digits as the adapter wrote them."""
    if isinstance(value, Decimal):
        return str(value) if value.is_finite() else f'"{value}"'
    if isinstance(value, list):
        return f"[{', '.join(map(_json_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)}: {_json_text(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)
