"""Explains a whole run: by causes where it can, then by patterns, and failing those with a hint."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from regcheck.explain.evidence import Evidence
from regcheck.explain.explanation import explanations
from regcheck.explain.finding import Finding
from regcheck.explain.observed import Answered, Observed


def explain(
    run: Sequence[Answered], differences: Sequence[Observed], accepted: Collection[str]
) -> dict[Observed, Finding]:
    """`run` holds every case that was answered, as evidence. `accepted` holds the causes that pass."""
    as_stored = {
        difference: [each for each in explanations(difference, difference.expected) if each.causes[0] in accepted]
        for difference in differences
    }
    if all(as_stored.values()):  # then neither numpy nor the core is needed
        evidence = Evidence(run, as_stored, accepted)
        return {difference: Finding(evidence.best(difference)) for difference in differences}
    from regcheck.explain.stages import in_stages

    return in_stages(run, differences, accepted)
