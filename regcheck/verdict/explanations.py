"""Puts what explains each difference into its check, and passes it where the causes are accepted."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from regcheck.errors import RegcheckError, counted, quoted, suggestion
from regcheck.judge.comparison import Comparison
from regcheck.model.quantities import fold
from regcheck.results.answers import Results
from regcheck.store.suite import Suite
from regcheck.verdict.checks import worst_element
from regcheck.verdict.record import Check, NamedCause, Worst

if TYPE_CHECKING:
    from regcheck.explain.explanation import Explanation
    from regcheck.explain.finding import Finding
    from regcheck.explain.observed import Answered, Observed
    from regcheck.verdict.rules import Rules

FEWEST_TELLING_DIGITS = 2


class Explanations:
    def __init__(
        self,
        suite: Suite,
        results: Results,
        comparisons: Mapping[str, Mapping[str, Comparison]],
        rules: Rules,
        applied: Counter[str],
    ) -> None:
        self._applied = applied
        self._accepted = {name for name in rules.reasons if name not in rules.known_failures}
        self._findings: dict[tuple[str, str], tuple[Observed, Finding]] = {}
        self._answered: dict[str, Answered] = {}
        in_question = {
            id
            for id, compared in comparisons.items()
            if any(each.differing and not rules.known_failure(id, [name]) for name, each in compared.items())
        }
        if in_question:
            from regcheck.explain.observed import Answered
            from regcheck.explain.run import explain

            run = [Answered(suite[id], compared, partial(_cells, results, id)) for id, compared in comparisons.items()]
            self._answered = {answered.case.id: answered for answered in run}
            differences = [each for answered in run if answered.case.id in in_question for each in answered.differences]
            for difference, finding in explain(run, differences, self._accepted).items():
                self._findings[difference.answered.case.id, difference.quantity] = difference, finding

    def apply(self, check: Check) -> None:
        if (check["case"], check["quantity"]) not in self._findings:
            return
        difference, finding = self._findings[check["case"], check["quantity"]]
        if finding.explanation:
            self._name_causes(check, difference, finding.explanation)
        if finding.pattern:
            check["pattern"] = finding.pattern
        if finding.hint:
            check["hint"] = finding.hint
        if finding.outstanding and len(finding.outstanding) < len(difference.differing):
            check["differing"], check["worst"] = len(finding.outstanding), _worst(difference, finding.outstanding)

    def impossible(self, check: Check, values: Mapping[int, float]) -> None:
        """For values, by position, that no fit could give. They fail whatever explains them, accepted or not."""
        check.pop("pattern", None)
        check.pop("hint", None)
        answered, quantity = self._answered.get(check["case"]), check["quantity"]
        if answered and min(values) >= 0 and check["differing"] == len(values):
            from regcheck.explain.stages import of_impossible

            elsewhere = (finding.explanation for (_, name), (_, finding) in self._findings.items() if name == quantity)
            finding = of_impossible(answered, quantity, values, filter(None, elsewhere))
            check["causes"] = list(finding.explanation.causes) if finding.explanation else []
            if finding.pattern:
                check["pattern"] = finding.pattern

    def _name_causes(self, check: Check, difference: Observed, explanation: Explanation) -> None:
        from regcheck.explain.catalogue.reporting import ROUNDED

        check["causes"] = list(explanation.causes)
        written = [difference.digits_written(index) for index in explanation.spoilt if ROUNDED in explanation.causes]
        proved = [digits for digits in written if digits is not None and digits >= FEWEST_TELLING_DIGITS]
        idle = sum(digits is not None and digits < FEWEST_TELLING_DIGITS for digits in written)
        if proved:
            check["digits_proved"] = min(proved)
        if not self._accepted.issuperset(explanation.causes):
            return
        check["compared"] -= idle
        check["verdict"] = "unchecked" if idle and idle == sum(map(math.isfinite, difference.yours)) else "accepted"
        if idle:
            check["reason"] = f"{counted(idle, 'value')} written with too few digits to prove anything"
        for id in explanation.causes:  # a count of 0 still says that the acceptance was needed
            self._applied[id] += check["verdict"] == "accepted"


def _cells(results: Results, id: str, quantity: str) -> dict[int, object]:
    supplied = results.as_written.answers[id].values[quantity]
    return dict(zip(supplied.positions, supplied.cells, strict=True))


def _worst(difference: Observed, among: Sequence[int]) -> Worst:
    def share(at: int) -> float:
        error = difference.tolerance.error(difference.yours[at], difference.expected[at])
        return error / abs(difference.expected[at]) if abs(difference.expected[at]) > 0 else math.inf

    comparison = difference.comparison._replace(worst=max(among, key=share))
    return worst_element(difference.answered.case, difference.quantity, comparison)


def named_causes(counts: Counter[str]) -> list[NamedCause]:
    if not counts:
        return []
    from regcheck.explain.catalogue import CAUSES

    return [
        NamedCause(id=id, kind=cause.kind, explanation=cause.explanation, fix=cause.fix, can_accept=not cause.inferred)
        for id, _ in counts.most_common()
        for cause in [CAUSES[id]]
    ]


def acceptable_cause(name: str) -> str:
    from regcheck.explain.catalogue import CAUSES, SPLIT

    for old, new in SPLIT.items():
        if fold(old) == fold(name):
            raise RegcheckError(f"{old} is now two causes, {' and '.join(new)}", "Accept the one that your table has.")
    id: str | None = next((id for id in CAUSES if fold(id) == fold(name)), None)
    if id is None:
        hint = "`regcheck list causes` shows them. For a known failure, write case/quantity."
        raise RegcheckError(f"unknown cause {quoted(name)}", suggestion(name, CAUSES, hint))
    if CAUSES[id].inferred:
        raise RegcheckError(
            f"{id} is inferred, not reproduced, so accepting it would pass other faults too",
            "Accept the known failures by name, as in 'nist-filip/*'.",
        )
    return id
