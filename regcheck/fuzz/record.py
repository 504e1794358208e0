"""The record of a run: that of its saved cases, with the totals of all its problems."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from regcheck.errors import RegcheckError
from regcheck.fuzz.examiner import Examiner
from regcheck.fuzz.finding import Finding
from regcheck.fuzz.specimen import case_of
from regcheck.fuzz.survey import Survey
from regcheck.results.answers import Answer, Results
from regcheck.results.sources import Source
from regcheck.runner.replies import NAME
from regcheck.store.suite import Suite
from regcheck.verdict.assemble import verdict_on
from regcheck.verdict.record import Record


def record_of(
    survey: Survey, findings: Sequence[Finding], examiner: Examiner, summary: dict[str, Any]
) -> tuple[Record, Suite, Mapping[str, Answer]]:
    """With no fault, one problem stands in as the record's case. The suite and the answers are for its reports."""
    cases, sources = [finding.case for finding in findings], [finding.results for finding in findings]
    if not findings:
        if not summary["judged"] and not survey.faults:
            reason = next(iter(summary["skip_reasons"]), None)
            why = "no answer held a number that can be checked" if reason is None else f"the adapter skipped: {reason}"
            raise RegcheckError(f"no problem was judged: {why[:300]}", "A pass needs at least one number.")
        assert survey.sample is not None
        outcome, saved = survey.sample
        cases, sources = [outcome.given or case_of(outcome.id, outcome.draft)], [saved]
    suite = Suite(holding=cases)
    results = Results([Source(NAME, each) for each in sources], suite, suite.ids)
    results.runs = [{"faults": survey.faults}]
    record = verdict_on(results, suite, suite.ids, examiner.rules_for(suite), count_missing=False)
    verdicts = Counter[str](
        verdict or "" for outcome in survey.outcomes.values() for verdict in outcome.verdicts.values()
    )
    applied = Counter(name for outcome in survey.outcomes.values() for name in outcome.accepted)
    record["passed"] = not (findings or survey.faults or summary["interrupted"])
    record["totals"] = {verdict: verdicts[verdict] for verdict in record["totals"]}
    record["acceptances"] = [
        {"name": name, "reason": reason, "applied": applied[name], "stale": False}
        for name, reason in survey.acceptances.items()
    ]
    record["fuzz"] = summary
    return record, suite, results.answers
