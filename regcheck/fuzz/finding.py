"""A fault made ready to hand over: a named case, what differs on it, and what R says of that."""

import json
import os
import re
from collections.abc import Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from regcheck.fuzz.examiner import Examiner
from regcheck.fuzz.grouping import SHARP, Fault
from regcheck.fuzz.outcome import Outcome
from regcheck.fuzz.second_opinion import Opinion, opinion_on, r_gives, wrong_values
from regcheck.fuzz.shrink import fingerprint
from regcheck.fuzz.specimen import case_of
from regcheck.fuzz.symptoms import Symptom, error_line
from regcheck.model.case import About, Case
from regcheck.results.answers import Results
from regcheck.results.sources import Source
from regcheck.store.data import data_text
from regcheck.store.folder import DATA_FILE
from regcheck.store.suite import Suite
from regcheck.verdict.judgement import Judgement
from regcheck.verdict.record import Check

MOST_CHECKS = 6


class Difference(NamedTuple):
    check: Check
    is_from_r: bool
    """Whether R itself gives the expected value."""
    r_value: float | None = None
    """What R gives instead, if it is neither that nor the implementation's."""


class Finding(NamedTuple):
    case: Case
    results: Source
    symptom: Symptom
    headline: str
    problems: Sequence[str]
    traits: Sequence[str]
    """What those problems have in common, where that goes far to explain the fault."""
    differences: Sequence[Difference]
    error: str
    opinion: Opinion | None
    is_shrunk: bool


def finding_of(
    fault: Fault, members: Sequence[Outcome], examiner: Examiner, out: Path, *, ask_r: bool
) -> Finding | None:
    """None if R gives the implementation's values, in the smallest form and in every problem behind it."""
    left = sorted(members, key=lambda outcome: outcome.cells)
    for outcome in dict.fromkeys([fault.example, *left]):
        if finding := _finding(fault, outcome, left, examiner, out, ask_r):
            return finding
        left = [other for other in left if other is not outcome]
    return None


def _finding(
    fault: Fault, outcome: Outcome, members: Sequence[Outcome], examiner: Examiner, out: Path, ask_r: bool
) -> Finding | None:
    assert outcome.failure is not None
    headline = _headline(fault.symptom, outcome)
    case = _named_case(
        fault.symptom, outcome, out, About(f"Found by regcheck fuzz; catches this: {headline}", ["fuzz"])
    )
    results = Source("the adapter's answers", _under(case.id, outcome))
    suite = Suite(holding=[case])
    rules = examiner.rules_for(suite)
    judgement = Judgement(suite, [case.id], Results([results], suite, [case.id]), rules, count_missing=False)
    shown = [fault.symptom, *(other for other in outcome.symptoms if other.is_vague and fault.symptom.kind == "value")]
    checks = {check["quantity"]: check for symptom in shown for check in outcome.symptoms[symptom]}
    opinion = opinion_on(case, list(checks)) if ask_r else None
    differences = []
    for name, check in checks.items():
        wrong = wrong_values(judgement, case.id, name)
        if not opinion or name not in opinion.values or not wrong:
            differences.append(Difference(check, check.get("by_r", True)))
        elif not r_gives(opinion, case, name, wrong, rules.rtol):
            at = next(iter(wrong))
            confirms = "possible" not in check["worst"]
            confirms &= r_gives(opinion, case, name, {at: case.references[name].values[at]}, rules.rtol)
            differences.append(Difference(check, confirms, None if confirms else float(opinion.values[name][at])))
    if fault.symptom.kind != "error" and not any(each.check in outcome.symptoms[fault.symptom] for each in differences):
        return None
    is_telling = fault.condition.rate >= SHARP and fault.problems.bit_count() > 2
    return Finding(
        case,
        results,
        fault.symptom,
        headline,
        [member.id for member in members],
        fault.condition.traits if is_telling else (),
        differences,
        outcome.failure.error if fault.symptom.kind == "error" else "",
        opinion,
        all(outcome is not member for member in members),
    )


def _headline(symptom: Symptom, outcome: Outcome) -> str:
    if symptom.kind == "error":
        return error_line(outcome.failure.error if outcome.failure else "")[:200] or "the adapter reported an error"
    return symptom.name if symptom.kind == "cause" else f"{symptom.name} {symptom.manner}"


def _under(id: str, outcome: Outcome) -> bytes:
    """The outcome's results file, with the answer under another id."""
    assert outcome.failure is not None
    old, new = (f"\n {json.dumps(each)}:".encode() for each in (outcome.id, id))
    return outcome.failure.results.replace(old, new, 1)


def _named_case(symptom: Symptom, outcome: Outcome, out: Path, about: About) -> Case:
    """The same fault gets the same name again, and no name is that of something else in the folder."""
    stem = "error" if symptom.kind == "error" else re.sub("_", "-", symptom.name)
    content = fingerprint(outcome.draft) + repr(symptom).encode() + _under("", outcome).partition(b'"regcheck_run"')[0]
    for attempt in count():
        id = f"{stem}-{sha256(content + bytes(attempt)).hexdigest()[:4]}"
        given = outcome.given
        case = (
            Case(id, given.model, given.inputs, given.answers, given.about)
            if given
            else case_of(id, outcome.draft, about)
        )
        data = out / id / DATA_FILE
        if not os.path.lexists(out / id) or (
            data.is_file() and data.read_bytes() == data_text(case.data_columns).encode()
        ):
            break
    return case
