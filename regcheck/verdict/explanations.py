"""Puts what explains each difference into its check, and passes it where the causes are accepted."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from regcheck.errors import RegcheckError, counted, quoted, suggestion
from regcheck.judge.comparison import Comparison
from regcheck.model.quantities import fold
from regcheck.results.answers import Results
from regcheck.store.suite import Suite
from regcheck.verdict.record import Check, NamedCause

if TYPE_CHECKING:
    from regcheck.explain.difference import Difference, Explanation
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
        self.suite, self.results, self.comparisons, self.rules, self.applied = (
            suite,
            results,
            comparisons,
            rules,
            applied,
        )
        self._passing_causes: set[str] = set()
        self._explained = self._explain()

    def _explain(self) -> dict[tuple[str, str], tuple[Difference, Explanation]]:
        in_question = {
            id: compared
            for id, compared in self.comparisons.items()
            if any(each.differing and not self.rules.known_failure(id, [name]) for name, each in compared.items())
        }
        if not in_question:
            return {}
        from regcheck.explain.catalogue import CAUSES
        from regcheck.explain.choice import explain

        self._passing_causes = {id for id in CAUSES if id in self.rules.reasons or CAUSES[id].kind == "improvement"}
        return explain(self.suite, self.results, in_question, self._passing_causes)

    def apply(self, check: Check) -> None:
        if (check["case"], check["quantity"]) not in self._explained:
            return
        difference, explanation = self._explained[check["case"], check["quantity"]]
        check["causes"] = list(explanation.causes)
        written = [difference.digits_written(index) for index in explanation.spoilt if "rounded" in explanation.causes]
        proved = [digits for digits in written if digits is not None and digits >= FEWEST_TELLING_DIGITS]
        idle = [index for index, digits in zip(explanation.spoilt, written, strict=False) if digits in (0, 1)]
        if proved:
            check["digits_proved"] = min(proved)
        if not self._passing_causes.issuperset(explanation.causes):
            return
        self.applied.update(explanation.causes)
        check["compared"] -= len(idle)
        numbers = sum(map(math.isfinite, difference.comparison.elements.yours))
        check["verdict"] = "unchecked" if idle and len(idle) == numbers else "accepted"
        if idle:
            check["reason"] = f"{counted(len(idle), 'value')} written with too few digits to prove anything"


def named_causes(counts: Counter[str]) -> list[NamedCause]:
    if not counts:
        return []
    from regcheck.explain.catalogue import CAUSES, LOST_DIGITS

    return [
        NamedCause(id=id, kind=cause.kind, explanation=cause.explanation, fix=cause.fix, can_accept=id != LOST_DIGITS)
        for id, _ in counts.most_common()
        for cause in [CAUSES[id]]
    ]


def acceptable_cause(name: str) -> str:
    from regcheck.explain.catalogue import CAUSES, LOST_DIGITS

    id = next((id for id in CAUSES if fold(id) == fold(name)), None)
    if id is None:
        hint = "`regcheck list causes` shows them. For a known failure, write case/quantity."
        raise RegcheckError(f"unknown cause {quoted(name)}", suggestion(name, CAUSES, hint))
    if id == LOST_DIGITS:
        raise RegcheckError(
            f"{id} is inferred, not reproduced, so accepting it would pass other faults too",
            "Accept the known failures by name, as in 'nist-filip/*'.",
        )
    return id
