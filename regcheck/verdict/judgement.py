"""Judges one set of results: compares, explains, and gives each check and each case its verdict."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from regcheck.errors import counted
from regcheck.judge.answers import as_judged
from regcheck.judge.comparison import Comparison, compare
from regcheck.judge.tolerance import Tolerance
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.model.reference import Reference
from regcheck.results.answers import Answer, Results
from regcheck.results.vectors import Supplied
from regcheck.store.suite import Suite
from regcheck.text.cells import as_json
from regcheck.verdict.checks import (
    absent_count,
    blank_check,
    fewest_digits,
    not_supplied,
    say_where_r_is_off,
    worst_element,
)
from regcheck.verdict.explanations import Explanations
from regcheck.verdict.record import CaseResult, Check, Status, Worst
from regcheck.verdict.rules import Rules

if TYPE_CHECKING:
    from regcheck.judge.possible import Impossible


class Judgement:
    def __init__(
        self, suite: Suite, selected: Sequence[str], results: Results, rules: Rules, *, count_missing: bool = True
    ) -> None:
        """Without `count_missing`, the reference of a quantity that was not supplied is not asked for."""
        self.suite, self.results, self.rules, self._count_missing = suite, results, rules, count_missing
        self._completed: dict[str, Case] = {}
        """Cases of format 1 that needed their exact answer."""
        self.comparisons = {id: self._compare(suite[id], answer) for id, answer in results.answers.items()}
        self.impossible: dict[tuple[str, str], dict[int, Impossible]] = {}
        self.excused: set[tuple[str, str]] = set()
        """The checks that are wrong, and pass as known failures."""
        self.applied: Counter[str] = Counter()
        """How often each acceptance made a difference."""
        self._explanations = Explanations(suite, results, self.comparisons, rules, self.applied)
        self.checks: dict[tuple[str, str], Check] = {}
        self.cases = {id: self._judge_case(id) for id in selected}

    def _compare(self, case: Case, answer: Answer) -> dict[str, Comparison]:
        compared = {
            name: compare(answer.values[name], _reference(case, name), Tolerance(quantity, self.rules.rtol))
            for name, quantity in QUANTITIES.items()
            if name in answer.values
        }
        if case.answers.has_exact or not any(each.differing for each in compared.values()):
            return compared
        from regcheck.references.exact_case import with_exact_answer

        self._completed[case.id] = with_exact_answer(case)
        return self._compare(self._completed[case.id], answer)

    def _judge_case(self, id: str) -> CaseResult:
        if id not in self.results.answers and not self.rules.required:
            return {"case": id, "status": "missing", "fails": False, "digits": None}  # and stays unloaded
        case, answer = self._completed.get(id) or self.suite[id], self.results.answers.get(id, Answer())
        checks = list(self._checks(case, answer))
        self.checks |= {(id, check["quantity"]): check for check in checks}
        fails = any(check["fails"] for check in checks)
        status: Status = "failed" if fails else "passed" if answer.values or answer.unreferenced else "missing"
        if "error" in answer.excuses:
            status, fails = "error", fails or not self._is_known_failure(id, list(QUANTITIES))
        elif "skip" in answer.excuses and not fails:
            status = "skipped"
        result = CaseResult(case=id, status=status, fails=fails, digits=fewest_digits(checks))
        if not case.by_r:
            result["by_r"] = False
        if answer.excuses:
            result["reason"] = next(iter(answer.excuses.values()))
        return result

    def _checks(self, case: Case, answer: Answer) -> Iterator[Check]:
        # A case that was not attempted is one fact, not one for each quantity.
        counts_all = self._count_missing and answer.values
        for name in QUANTITIES:
            if name in answer.values:
                yield self._supplied(case, name, _reference(case, name), answer.values[name])
            elif name in answer.unreferenced:
                yield self._unreferenced(case, name, answer.unreferenced[name])
            elif (counts_all or name in self.rules.required) and (absent := absent_count(case, name)):
                yield self._enforce(blank_check(case, name, "missing") | {"not_supplied": absent}, absent)

    def _supplied(self, case: Case, name: str, reference: Reference, supplied: Supplied) -> Check:
        comparison = self.comparisons[case.id][name]
        compared, differing = len(comparison.elements.yours), len(comparison.differing)
        check = blank_check(case, name, "mismatch" if differing else "match" if compared else "unchecked")
        check |= {"digits": comparison.digits, "compared": compared, "differing": differing}
        check["not_supplied"] = not_supplied(reference, supplied)
        if not reference.by_r:
            check["by_r"] = False
        if reference.exact is not None:
            say_where_r_is_off(check, case, reference.exact, comparison)
        if has_unchecked := compared < len(supplied.values):
            check["reason"] = reference.unchecked
        if differing:
            check["worst"] = worst_element(case, name, comparison)
            check["r_code"] = _r_code(case, name)
            self._explanations.apply(check)
        if has_unchecked:
            pairs = zip(supplied.positions, supplied.values, strict=True)
            self._hold_to_the_possible(check, case, (pair for pair in pairs if reference.noise[pair[0]] == math.inf))
        if check["verdict"] == "mismatch":
            return self._fail_unless_known(check)
        return self._enforce(check, check["not_supplied"] + compared - check["compared"])

    def _unreferenced(self, case: Case, name: str, value: object) -> Check:
        from regcheck.verdict.unreferenced import elements_of

        check = blank_check(case, name, "unchecked")
        if name in case.inapplicable:
            check["reason"] = f"{'R gives' if case.by_r else 'there is'} no reference: {case.inapplicable[name]}"
        else:
            check["never_recorded"] = how_to_record(self.suite, case.id)
            check["reason"] = f"it was never recorded for this case; `{check['never_recorded']}` adds it"
        self._hold_to_the_possible(check, case, elements_of(value, name, case))
        return self._fail_unless_known(check) if check["verdict"] == "mismatch" else check

    def _hold_to_the_possible(self, check: Check, case: Case, unchecked: Iterable[tuple[int, float]]) -> None:
        """No cause explains an impossible value, so it overrides whatever explains the other elements."""
        from regcheck.judge.possible import impossible

        name = check["quantity"]
        if not (found := impossible(case, name, unchecked, self.rules.reasons)):
            return
        self.impossible[case.id, name] = found
        position, (yours, possible) = next(iter(found.items()))
        label = case.label(QUANTITIES[name].axis, position) if position >= 0 else ""
        check |= {"verdict": "mismatch", "causes": [], "digits": 0.0, "differing": check["differing"] + len(found)}
        check["compared"] += len(found)
        check["worst"] = Worst(label=label, yours=as_json(yours), r=None, allowed=0.0, possible=str(possible))
        check["r_code"] = _r_code(case, name)
        self._explanations.impossible(check, {at: value for at, (value, _) in found.items()})

    def _fail_unless_known(self, check: Check) -> Check:
        if self._is_known_failure(check["case"], [check["quantity"]]):
            self.excused.add((check["case"], check["quantity"]))
            check["verdict"] = "accepted"
        else:
            check["fails"] = True
        return check

    def _enforce(self, check: Check, lacking: int) -> Check:
        """Applies --require to a check that lacks so many of its values."""
        name = check["quantity"]
        if lacking and name in self.rules.required and not self._is_known_failure(check["case"], [name]):
            check |= {"verdict": "missing", "fails": True, "reason": f"required, but lacks {counted(lacking, 'value')}"}
        return check

    def _is_known_failure(self, id: str, quantities: list[str]) -> bool:
        if name := self.rules.known_failure(id, quantities):
            self.applied[name] += 1
        return name is not None


def how_to_record(suite: Suite, id: str) -> str:
    folder = suite.folder(id).path
    return f"regcheck record {folder if folder.name in (id, '') else 'DIR'}"  # a case in memory has no known folder


def _reference(case: Case, name: str) -> Reference:
    return as_judged(QUANTITIES[name], case.references[name])


def _r_code(case: Case, name: str) -> str:
    from regcheck.model.r_code import r_code

    return r_code(QUANTITIES[name], case.model, case.kept)
