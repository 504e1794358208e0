"""The parts of a record that say what was judged: the inputs, the results and each case's R call."""

import math
from typing import Any

from regcheck.model import axes
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.results.answers import Answer, Results
from regcheck.store.suite import Suite
from regcheck.text.cells import as_json
from regcheck.verdict.record import Record
from regcheck.verdict.unreferenced import as_strict_json


def add_evidence(record: Record, results: Results, suite: Suite) -> None:
    record["inputs"] = [{"name": source.name, "sha256": source.sha256()} for source in results.sources]
    record["results"] |= {id: _as_results(suite[id], answer) for id, answer in results.answers.items()}
    for case in record["cases"]:
        if case["case"] in results.answers or record["required"]:  # any other stays unloaded
            case["r_call"] = suite[case["case"]].r_call


def _as_results(case: Case, answer: Answer) -> dict[str, Any]:
    """The answer in the plainest form of a results file, so that the record can serve as a baseline."""
    plain: dict[str, Any] = answer.excuses | as_strict_json(answer.unreferenced)
    for name, (values, positions, _) in answer.values.items():
        axis = QUANTITIES[name].axis
        is_plain = math.isfinite(sum(values)) and QUANTITIES[name].kind != "p-value"  # which may be a bound
        numbers = values if is_plain else [as_json(value) for value in values]
        if positions == range(case.size(axis)):
            plain[name] = numbers[0] if axis is axes.SCALAR else numbers
        else:
            plain[name] = {case.label(axis, at): number for at, number in zip(positions, numbers, strict=True)}
    return plain
