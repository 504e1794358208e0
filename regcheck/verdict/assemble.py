"""Runs a comparison from end to end and assembles its record."""

from collections import Counter
from collections.abc import Sequence

from regcheck import __version__
from regcheck.errors import RegcheckError, listed, quoted
from regcheck.judge.tolerance import NOISE_FACTOR
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.results.answers import Results
from regcheck.results.sources import Source
from regcheck.store.suite import Suite
from regcheck.verdict.explanations import named_causes
from regcheck.verdict.judgement import Judgement, how_to_record
from regcheck.verdict.record import FORMAT, Acceptance, Baseline, Record, listed_in
from regcheck.verdict.rules import Rules


def reach_verdict(
    sources: Sequence[Source], suite: Suite, selected: Sequence[str], rules: Rules, baseline: Source | None = None
) -> Record:
    return verdict_on(Results(sources, suite, selected), suite, selected, rules, baseline)


def verdict_on(
    results: Results,
    suite: Suite,
    selected: Sequence[str],
    rules: Rules,
    baseline: Source | None = None,
    *,
    count_missing: bool = True,
    brief_if_passed: bool = False,
) -> Record:
    """A brief record is for the terminal alone. It lacks the inputs, the results and the R calls, which cost time."""
    check_requirements(suite, selected, rules)
    judgement, sources = Judgement(suite, selected, results, rules, count_missing=count_missing), results.sources
    faults = [fault for run in results.runs for fault in listed_in(run, "faults")]
    changes = None if baseline is None else _changes(judgement, selected, baseline)
    cases, checks = list(judgement.cases.values()), list(judgement.checks.values())
    passed = not faults and not any(case["fails"] for case in cases)
    if passed and not _has_evidence(judgement):
        raise RegcheckError(f"nothing was compared: {_why_nothing(judgement)}", "A pass needs at least one number.")
    totals = Counter[str](check["verdict"] for check in checks)
    meta = {
        key: value if isinstance(value, str | int) else str(value)
        for key, boxed in results.meta.items()
        if key != "regcheck_run"
        for value in [boxed[0] if isinstance(boxed, list) and len(boxed) == 1 else boxed]
    }
    named = {key.casefold(): value for key, value in meta.items()}
    record: Record = {
        "format": FORMAT,
        "passed": passed,
        "faults": faults,
        "implementation": f"{named.get('name', sources[0].name)} {named.get('version', '')}".strip(),
        "versions": {"regcheck": __version__} | _versions([suite[id] for id in results.answers or selected]),
        "inputs": [],
        "tolerance": {"rtol": rules.rtol, "noise_factor": NOISE_FACTOR},
        "required": list(rules.require),
        "quantities": list(QUANTITIES),
        "totals": {verdict: totals[verdict] for verdict in ("match", "accepted", "mismatch", "missing", "unchecked")},
        "acceptances": _acceptances(judgement),
        "baseline": changes,
        "causes": named_causes(Counter(cause for check in checks for cause in check["causes"])),
        "cases": cases,
        "checks": checks,
        "results": {"meta": meta},
    }
    if not (passed and brief_if_passed):
        from regcheck.verdict.evidence import add_evidence

        add_evidence(record, results, suite)
    return record


def check_requirements(suite: Suite, selected: Sequence[str], rules: Rules) -> None:
    """Refuses a requirement that would check nothing, in all the cases or in one that was recorded without it."""
    for glob, names in rules.require.items():
        for case in (suite[id] for id in selected):
            lacking = [name for name in names if name not in case.references and name not in case.inapplicable]
            if lacking and any(name in case.references for name in names):
                from regcheck.verdict.known import FIRST_QUANTITIES

                # A glob does not ask of a case what regcheck could not yet record.
                lacking = [name for name in lacking if name in FIRST_QUANTITIES]
            if lacking and not rules.known_failure(case.id, lacking):
                raise RegcheckError(
                    f"{listed(lacking, 1)} is required, but was never recorded for {case.id}",
                    f"Add it with: {how_to_record(suite, case.id)}",
                )
        if not any(name in suite[id].references for id in selected for name in names):
            raise RegcheckError(f"no selected case has a value for {quoted(glob)}, so requiring it checks nothing")


def _versions(cases: Sequence[Case]) -> dict[str, str]:
    """Of whatever had a part in recording them."""
    found: dict[str, set[str]] = {}
    for case in cases:
        for tool, version in case.versions.items():
            found.setdefault(tool, set()).add(version)
    return {tool: listed(sorted(versions)) for tool, versions in found.items() if tool != "regcheck"}


def _changes(new: Judgement, selected: Sequence[str], source: Source) -> Baseline:
    from regcheck.verdict.baseline import against_baseline

    old = Judgement(new.suite, selected, Results([source], new.suite, selected, may_be_record=True), new.rules)
    if not old.results.answers:
        raise RegcheckError(
            f"{source.name} holds none of the selected cases", "Save a baseline with --report old.json."
        )
    return against_baseline(new, old, source.name)


def _has_evidence(judgement: Judgement) -> bool:
    """A mismatch counts too: the run can pass with one only where a baseline had it already."""
    return any(
        judgement.checks[id, name]["verdict"] != "unchecked" and comparison.has_finite_number
        for id, compared in judgement.comparisons.items()
        for name, comparison in compared.items()
    )


def _why_nothing(judgement: Judgement) -> str:
    if unchecked := [check for check in judgement.checks.values() if check["verdict"] == "unchecked"]:
        return f"{unchecked[0]['case']}/{unchecked[0]['quantity']} is unchecked ({unchecked[0].get('reason')})"
    if any(case["status"] == "skipped" for case in judgement.cases.values()):
        return "every case that was answered is skipped"
    names = listed(source.name for source in judgement.results.sources)
    return (
        f"{names} has no number for {listed(judgement.cases, 3) if len(judgement.cases) <= 3 else 'any selected case'}"
    )


def _acceptances(judgement: Judgement) -> list[Acceptance]:
    answered = judgement.results.answers.keys()
    acceptances: list[Acceptance] = []
    for name, reason in judgement.rules.reasons.items():
        known_failure = judgement.rules.known_failures.get(name)
        was_tried = known_failure is None or not answered.isdisjoint(known_failure[0])
        applied = judgement.applied[name]
        is_stale = was_tried and name not in judgement.applied
        acceptances.append({"name": name, "reason": reason, "applied": applied, "stale": is_stale})
    return acceptances
