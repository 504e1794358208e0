"""Puts a batch of cases to the adapter, and judges the answers."""

import math
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from regcheck.fuzz import symptoms
from regcheck.fuzz.outcome import Failure, Outcome
from regcheck.fuzz.screen import Screen
from regcheck.fuzz.symptoms import Symptom
from regcheck.model.case import Case
from regcheck.results.answers import Answer
from regcheck.runner.adapter import AdapterRun
from regcheck.runner.process import Command
from regcheck.store.suite import Suite, matches
from regcheck.verdict.judgement import Judgement
from regcheck.verdict.record import Verdict
from regcheck.verdict.rules import Rules

_LEAST_PATIENCE = 1.0
_WITNESSES = ("coefficients", "fitted", "predicted", "residuals")


class Examiner:
    def __init__(self, command: Command, timeout: float, accept: Mapping[str, str], rtol: float | None) -> None:
        self.command, self._timeout, self._accept, self._rtol = command, timeout, accept, rtol
        self._longest_wait, self._has_hung = 0.0, False

    def rules_for(self, suite: Suite) -> Rules:
        """Known failures of other cases are there for `run`, and are left out."""

        def applies(name: str) -> bool:
            return "/" not in name or any(matches(id, name.partition("/")[0]) for id in suite.ids)

        return Rules(suite, (), {name: reason for name, reason in self._accept.items() if applies(name)}, self._rtol)

    @property
    def patience(self) -> float:
        """Once the adapter has hung, no further hang is given the whole timeout."""
        shortened = max(_LEAST_PATIENCE, 5 * self._longest_wait)
        return min(self._timeout, shortened) if self._has_hung and self._longest_wait else self._timeout

    def note_wait(self, seconds: float, has_hung: bool) -> None:
        self._longest_wait, self._has_hung = max(self._longest_wait, seconds), self._has_hung or has_hung


class Tally(NamedTuple):
    verdicts: Counter[Verdict]
    acceptances: Counter[str]


class Batch:
    def __init__(self, examiner: Examiner, cases: Sequence[Case]) -> None:
        self._examiner, self.suite = examiner, Suite(holding=cases)
        self.rules = examiner.rules_for(self.suite)
        self.run = AdapterRun(examiner.command, self.suite, self.suite.ids, examiner.patience, self._answered)
        self.answers = self.run.replies.answers

    def ask(self, on_answer: Callable[[str], None] = lambda id: None) -> None:
        self._on_answer, self._waiting_since = on_answer, time.monotonic()
        self.run.ask()

    def _answered(self, id: str) -> None:
        wait = 0.0 if "error" in self.answers[id].excuses else time.monotonic() - self._waiting_since
        self._examiner.note_wait(wait, id in self.run.hung)
        self.run.timeout = self._examiner.patience
        self._on_answer(id)
        self._waiting_since = time.monotonic()

    def may_show(self, id: str, symptom: Symptom, quantities: Sequence[str]) -> bool:
        """A cheap test, which is sure only when it says no."""
        answer = self.answers.get(id, Answer())
        if symptom.kind == "error":
            return symptom in symptoms.of_error(answer.excuses.get("error", ""))
        verdicts = self._screened(self.suite[id], answer, quantities)
        return None in verdicts.values()

    def judge(self, outcome: Outcome, only: Sequence[str] | None = None) -> Tally:
        """Fills the outcome in."""
        id, answer = outcome.id, self.answers[outcome.id]
        names = [*answer.values, *answer.unreferenced] if only is None else only
        verdicts = dict.fromkeys(names) if outcome.given else self._screened(self.suite[id], answer, names)
        error = "" if id in self.run.untried else answer.excuses.get("error")
        found, applied, saved = symptoms.Symptoms(), Counter[str](), b""
        if error is not None or None in verdicts.values():
            saved = self.run.replies.saved([id])
            judgement = self._judgement(id, [name for name, verdict in verdicts.items() if not verdict], saved)
            verdicts |= {name: check["verdict"] for (_, name), check in judgement.checks.items()}
            found, applied = symptoms.of_checks(judgement.checks.values(), self.rules.reasons), judgement.applied
            if error is not None and judgement.cases[id]["fails"] and id not in self.run.untried:
                found |= symptoms.of_error(error)
        outcome.supplied, outcome.failure = tuple(answer.values), Failure(found, saved, error or "") if found else None
        if id in self.run.untried or answer.excuses:
            outcome.status = "untried" if id in self.run.untried else "skipped" if error is None else "error"
        else:
            has_evidence = any(
                verdicts.get(name, "unchecked") != "unchecked" and any(map(math.isfinite, supplied.values))
                for name, supplied in answer.values.items()
            )
            outcome.status = "judged" if found or has_evidence else "unchecked"
        return Tally(Counter(filter(None, verdicts.values())), applied)

    def _screened(self, case: Case, answer: Answer, names: Sequence[str]) -> dict[str, Verdict | None]:
        screen = Screen(case, self.rules.rtol)
        return {name: screen.verdict(name, answer.values[name]) for name in names if name in answer.values} | {
            name: screen.verdict_without_reference(name, answer.unreferenced[name])
            for name in names
            if name in answer.unreferenced
        }

    def _judgement(self, id: str, names: list[str], saved: bytes) -> Judgement:
        """Of these quantities, and of the one that tells the search for causes which model was fitted."""
        answer, results = copy(self.answers[id]), self.run.replies.results([id], saved)
        wanted = {*names, next((name for name in _WITNESSES if name in answer.values), "")}
        answer.values = {name: part for name, part in answer.values.items() if name in wanted}
        answer.unreferenced = {name: part for name, part in answer.unreferenced.items() if name in wanted}
        results.answers = {id: answer}
        return Judgement(self.suite, [id], results, self.rules, count_missing=False)
