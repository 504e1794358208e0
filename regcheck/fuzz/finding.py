"""A fault made ready to hand over: a named case, what differs on it, and what R says of that."""

import json
import os
from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from regcheck.fuzz.examiner import Examiner
from regcheck.fuzz.ledger import SHARP, Fault
from regcheck.fuzz.outcome import Outcome
from regcheck.fuzz.second_opinion import Opinion, opinion_on, r_gives, wrong_values
from regcheck.fuzz.shrink import fingerprint
from regcheck.fuzz.specimen import case_of
from regcheck.fuzz.symptoms import Symptom, error_line
from regcheck.model.case import About, Case
from regcheck.model.quantities import QUANTITIES
from regcheck.store.data import data_text
from regcheck.store.folder import DATA_FILE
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
    results: bytes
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
    symptom = fault.symptom
    for outcome in (fault.example, *sorted(members, key=lambda member: member.cells)):
        if symptom not in outcome.symptoms:
            continue
        headline = _headline(symptom, outcome)
        case = _named_case(symptom, outcome, out, About(f"Found by regcheck fuzz; catches this: {headline}", ["fuzz"]))
        results = _under(case.id, outcome)
        checks = {check["quantity"]: check for own in outcome.symptoms.values() for check in own}
        opinion = opinion_on(case, list(checks)) if ask_r else None
        differences = _differences(case, results, checks, opinion, examiner)
        for name in checks.keys() - differences.keys():
            outcome.clear(name)
        if symptom in outcome.symptoms:
            shown = [symptom, *(other for other in outcome.symptoms if other.is_vague and symptom.kind == "value")]
            names = dict.fromkeys(check["quantity"] for each in shown for check in outcome.symptoms[each])
            return Finding(
                case,
                results,
                symptom,
                headline,
                problems=[member.id for member in members if member.symptoms],
                traits=fault.condition.traits if fault.condition.rate >= SHARP and len(members) > 2 else (),
                differences=[differences[name] for name in names],
                error=outcome.failure.error if outcome.failure and symptom.kind == "error" else "",
                opinion=opinion,
                is_shrunk=outcome not in members,
            )
    return None


def _differences(
    case: Case, results: bytes, checks: Mapping[str, Check], opinion: Opinion | None, examiner: Examiner
) -> dict[str, Difference]:
    """Leaves out each quantity in which R sides with the implementation."""
    differences = {name: Difference(check, check.get("by_r", True)) for name, check in checks.items()}
    if opinion is None:
        return differences
    judgement = examiner.judgement_of(case, results)
    rules = judgement.rules
    for name in checks.keys() & opinion.values.keys():
        wrong = wrong_values(judgement, case.id, name)
        if wrong and r_gives(opinion, case, name, wrong, rules.rtol):
            del differences[name]
            continue
        axis, worst = QUANTITIES[name].axis, checks[name]["worst"]
        at = next(at for at in range(case.size(axis)) if case.label(axis, at) == worst["label"])
        exact = {at: case.references[name].values[at]}
        confirms = "possible" not in worst and r_gives(opinion, case, name, exact, rules.rtol)
        differences[name] = Difference(checks[name], confirms, None if confirms else float(opinion.values[name][at]))
    return differences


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
    stem = "error" if symptom.kind == "error" else symptom.name.replace("_", "-")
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
