"""Changes the question from "does it match R?" to "did anything get worse?"."""

from regcheck.judge.change import worsening
from regcheck.verdict.judgement import Judgement
from regcheck.verdict.record import Baseline, Change, Check


def against_baseline(new: Judgement, old: Judgement, name: str) -> Baseline:
    """Lists the changes, and leaves only what got worse, or is required and absent, marked as failing."""
    baseline = Baseline(name=name, worse=[], better=[])
    for key, check in new.checks.items():
        before = old.checks.get(key)
        worse = _how_worse(key, new, old)
        if worse:
            baseline["worse"].append(_change(key, worse, before, check))
        elif better := _how_worse(key, old, new):
            baseline["better"].append(_change(key, _OPPOSITES[better], before, check))
        check["fails"] = bool(worse) or (check["fails"] and check["verdict"] == "missing")
    failing = {id for (id, _), check in new.checks.items() if check["fails"]}
    for id, case in new.cases.items():
        was = old.cases[id]["status"]
        lost = None
        if case["status"] == "error" and was != "error" and case["fails"]:
            lost = "new error"
        elif old.comparisons.get(id) and not new.comparisons.get(id):
            lost = "went missing"
        elif was == "error" and new.comparisons.get(id) and case["status"] != "error":
            baseline["better"].append(_change((id, ""), "no longer an error", None, None))
        if lost:
            baseline["worse"].append(_change((id, ""), lost, None, None))
        case["fails"] = bool(lost) or id in failing
    return baseline


_OPPOSITES = {
    "new mismatch": "no longer differs",
    "moved away from R": "moved towards R",
    "lost digits": "gained digits",
    "went missing": "newly supplied",
}


def _how_worse(key: tuple[str, str], new: Judgement, old: Judgement) -> str | None:
    id, quantity = key
    now, before = (side.comparisons.get(id, {}).get(quantity) for side in (new, old))
    if now is None:
        return "went missing" if before and before.has_finite_number else None
    check = new.checks[key]
    if before is None:
        return "new mismatch" if check["verdict"] == "mismatch" else None
    was = old.checks[key]
    if check["verdict"] == "mismatch" and was["verdict"] != "mismatch":
        return "new mismatch"
    change = worsening(before, now)
    if check["differing"] and check["verdict"] != "mismatch":
        # Values that match an accepted cause are right. A known failure may begin, but not grow.
        is_known_failure = new.rules.known_failure(id, [quantity]) and was["differing"]
        if not is_known_failure:
            return "went missing" if check["compared"] < was["compared"] else None
    return change


def _change(key: tuple[str, str], change: str, before: Check | None, after: Check | None) -> Change:
    old_digits, new_digits = (check["digits"] if check else None for check in (before, after))
    return {"case": key[0], "quantity": key[1], "change": change, "old_digits": old_digits, "new_digits": new_digits}
