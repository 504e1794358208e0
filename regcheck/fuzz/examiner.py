"""Puts a batch of cases to the adapter, and judges the answers."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from copy import copy

from regcheck.explain.cause import THE_FIT
from regcheck.fuzz import symptoms
from regcheck.fuzz.outcome import Failure, Outcome, Status
from regcheck.fuzz.screen import Screen
from regcheck.fuzz.specimen import case_of
from regcheck.fuzz.symptoms import Symptom
from regcheck.model.case import Case
from regcheck.results.answers import Answer, Results
from regcheck.results.sources import Source
from regcheck.runner.adapter import AdapterRun
from regcheck.runner.process import Command
from regcheck.runner.replies import NAME
from regcheck.store.suite import Suite, matches
from regcheck.verdict.judgement import Judgement
from regcheck.verdict.record import Verdict
from regcheck.verdict.rules import Rules

_LEAST_PATIENCE = 1.0
_WITNESSES = ("r_squared", "p_values")


class Examiner:
    def __init__(self, command: Command, timeout: float, accept: Mapping[str, str], rtol: float | None) -> None:
        self.command, self._timeout, self._accept, self._rtol = command, timeout, accept, rtol
        self._longest_wait, self._has_hung = 0.0, False

    def rules_for(self, suite: Suite) -> Rules:
        """Known failures of other cases are there for `run`, and are left out."""

        def applies(name: str) -> bool:
            return "/" not in name or any(matches(id, name.partition("/")[0]) for id in suite.ids)

        return Rules(suite, (), {name: reason for name, reason in self._accept.items() if applies(name)}, self._rtol)

    def judgement_of(self, case: Case, results: bytes) -> Judgement:
        """Of one case by itself and in full, as `run` would judge it once it is saved."""
        suite = Suite(holding=[case])
        answers = Results([Source(NAME, results)], suite, suite.ids)
        return Judgement(suite, suite.ids, answers, self.rules_for(suite), count_missing=False)

    def judge_alone(self, outcome: Outcome) -> None:
        """The causes named for a problem can depend on its company, and its smaller forms will have none."""
        if outcome.failure and not (outcome.given or outcome.is_judged_alone or outcome.failure.error):
            judgement = self.judgement_of(case_of(outcome.id, outcome.draft), outcome.failure.results)
            found = symptoms.of_checks(judgement.checks.values(), judgement.rules.reasons)
            outcome.failure, outcome.is_judged_alone = outcome.failure._replace(symptoms=found), True
            outcome.verdicts = {name: check["verdict"] for (_, name), check in judgement.checks.items()}

    @property
    def patience(self) -> float:
        """Once the adapter has hung, no further hang is given the whole timeout."""
        shortened = max(_LEAST_PATIENCE, 5 * self._longest_wait)
        return min(self._timeout, shortened) if self._has_hung and self._longest_wait else self._timeout

    def note_wait(self, seconds: float, has_hung: bool) -> None:
        self._longest_wait, self._has_hung = max(self._longest_wait, seconds), self._has_hung or has_hung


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

    def screen(self, outcome: Outcome, only: Sequence[str] | None = None) -> None:
        """Starts the outcome afresh, with a verdict of None for whatever has to go to the judge."""
        answer = self.answers[outcome.id]
        names = [name for name in (*answer.values, *answer.unreferenced) if only is None or name in only]
        verdicts = dict.fromkeys(names) if outcome.given else self._screened(self.suite[outcome.id], answer, names)
        outcome.verdicts, outcome.failure, outcome.accepted = verdicts, None, ()

    def judge(self, outcomes: Sequence[Outcome]) -> None:
        """Completes screened outcomes. Judging several at once is quicker, and each supports the others' causes."""
        if suspects := [
            each for each in outcomes if None in each.verdicts.values() or self._error(each.id) is not None
        ]:
            judgement = self._judgement(suspects)
            for outcome in suspects:
                self._take_from(judgement, outcome)
        for outcome in outcomes:
            outcome.status = self._status(outcome)
            outcome.telling = [
                name
                for name, supplied in self.answers[outcome.id].values.items()
                if outcome.verdicts.get(name, "unchecked") != "unchecked"
                and any(abs(each) > 0 for each in supplied.values)
            ]

    def _error(self, id: str) -> str | None:
        return None if id in self.run.untried else self.answers[id].excuses.get("error")

    def _take_from(self, judgement: Judgement, outcome: Outcome) -> None:
        id, error = outcome.id, self._error(outcome.id)
        checks = [judgement.checks[id, name] for name in outcome.verdicts if (id, name) in judgement.checks]
        outcome.verdicts |= {check["quantity"]: check["verdict"] for check in checks}
        outcome.accepted = [
            name
            for check in checks
            if check["verdict"] == "accepted"
            for name in [self.rules.known_failure(id, [check["quantity"]]) or "", *check["causes"]]
        ]
        found = symptoms.of_checks(checks, self.rules.reasons)
        if error is not None and judgement.cases[id]["fails"]:
            found |= symptoms.of_error(error)
        if found:
            outcome.failure = Failure(found, self.run.replies.saved([id]), error or "")

    def _status(self, outcome: Outcome) -> Status:
        answer = self.answers[outcome.id]
        if outcome.id in self.run.untried:
            return "untried"
        if answer.excuses:
            return "error" if "error" in answer.excuses else "skipped"
        has_evidence = any(
            outcome.verdicts.get(name, "unchecked") != "unchecked" and any(map(math.isfinite, supplied.values))
            for name, supplied in answer.values.items()
        )
        return "judged" if outcome.failure or has_evidence else "unchecked"

    def _screened(self, case: Case, answer: Answer, names: Sequence[str]) -> dict[str, Verdict | None]:
        screen = Screen(case, self.rules.rtol)
        return {name: screen.verdict(name, answer.values[name]) for name in names if name in answer.values} | {
            name: screen.verdict_without_reference(name, answer.unreferenced[name])
            for name in names
            if name in answer.unreferenced
        }

    def _judgement(self, outcomes: Sequence[Outcome]) -> Judgement:
        """Of the quantities in doubt, and of those that tell the search for causes which model was fitted."""
        ids = [outcome.id for outcome in outcomes]
        results = self.run.replies.results(ids)
        for outcome in outcomes:
            answer = results.answers[outcome.id] = copy(self.answers[outcome.id])
            wanted = {name for name, verdict in outcome.verdicts.items() if verdict is None}
            wanted |= {next((name for name in THE_FIT if name in answer.values), ""), *_WITNESSES}
            answer.values = {name: part for name, part in answer.values.items() if name in wanted}
            answer.unreferenced = {name: part for name, part in answer.unreferenced.items() if name in wanted}
        return Judgement(self.suite, ids, results, self.rules, count_missing=False)
