"""Changes the question from "does it match R?" to "did anything get worse?"."""

from regcheck.judge import change as changes
from regcheck.judge.tolerance import Tolerance
from regcheck.model.quantities import QUANTITIES
from regcheck.verdict.judgement import Judgement
from regcheck.verdict.known import known_to
from regcheck.verdict.record import Baseline, Change, Check, listed_in

Key = tuple[str, str]

ONLY_ACCEPTED = "no longer matches, and is only accepted"
_OPPOSITES = {
    changes.NEW_MISMATCH: "no longer differs",
    changes.MOVED_AWAY: "moved towards R",
    changes.CHANGED: "is less wrong",
    changes.LOST_DIGITS: "gained digits",
    changes.WENT_MISSING: "newly supplied",
    ONLY_ACCEPTED: "now matches",
}


def against_baseline(new: Judgement, old: Judgement, name: str) -> Baseline:
    """Lists the changes, and leaves only what got worse, or is required and absent, marked as failing."""
    baseline, known = Baseline(name=name, worse=[], better=[], new=[]), known_to(old.results, old.cases)
    for key, check in new.checks.items():
        before, worse = old.checks.get(key), None
        if key[0] not in known.cases or key[1] not in known.quantities:
            if check["verdict"] != "missing":
                news = "new, and differs" if check["verdict"] == "mismatch" else "new"
                baseline["new"].append(_change(key, news, None, check))
        elif worse := _how_worse(key, new, old):
            baseline["worse"].append(_change(key, worse, before, check))
        elif (better := _how_worse(key, old, new)) in _OPPOSITES:
            baseline["better"].append(_change(key, _OPPOSITES[better], before, check))
        lacks_required = key[1] in new.rules.required and (check["verdict"] == "missing" or check["not_supplied"] > 0)
        check["fails"] = bool(worse) or (check["fails"] and lacks_required)
    failing = {id for (id, _), check in new.checks.items() if check["fails"]}
    garbled = {id for run in new.results.runs for id in listed_in(run, "garbled")}
    for id, case in new.cases.items():
        was, is_error = old.cases[id]["status"], case["status"] == "error" and case["fails"]
        lost = None
        if is_error and id in garbled:  # what the line held may be anything
            lost = "an answer cannot be used"
        elif id not in known.cases:
            if is_error:
                baseline["new"].append(_change((id, ""), "new, with an error", None, None))
        elif is_error and was != "error":
            lost = "new error"
        elif old.comparisons.get(id) and not new.comparisons.get(id):
            lost = changes.WENT_MISSING
        elif was == "error" and new.comparisons.get(id) and case["status"] != "error":
            baseline["better"].append(_change((id, ""), "no longer an error", None, None))
        if lost:
            baseline["worse"].append(_change((id, ""), lost, None, None))
        case["fails"] = bool(lost) or id in failing
    return baseline


def _how_worse(key: Key, new: Judgement, old: Judgement) -> str | None:
    id, quantity = key
    now, before = (side.comparisons.get(id, {}).get(quantity) for side in (new, old))
    check, was = new.checks.get(key), old.checks.get(key)
    if impossible := new.impossible.get(key):
        is_accepted_from_the_start = key in new.excused and (was is None or was["verdict"] == "missing")
        change = changes.less_possible(old.impossible.get(key, {}), impossible, Tolerance(QUANTITIES[quantity]))
        if change and not is_accepted_from_the_start:
            return change
    if check is None or now is None:
        return changes.WENT_MISSING if before and before.has_finite_number else None
    if was is None or before is None:
        return changes.NEW_MISMATCH if check["verdict"] == "mismatch" else None
    if check["verdict"] == "mismatch" and was["verdict"] != "mismatch":
        return changes.NEW_MISMATCH
    found = changes.worsenings(before, now)
    if now.differing and check["verdict"] != "mismatch" and not before.differing and was["compared"]:
        return ONLY_ACCEPTED
    if now.differing and check["verdict"] != "mismatch" and key not in new.excused:
        return _worse_under_a_cause(check, was, found, was["verdict"] == "mismatch" or key in old.excused)
    return next(iter(found), None)


def _worse_under_a_cause(check: Check, was: Check, found: list[str], was_wrong: bool) -> str | None:
    """Values that match an accepted cause are right, on whichever side of R they lie."""
    if changes.WENT_MISSING in found or check["compared"] < was["compared"]:
        return changes.WENT_MISSING
    if was_wrong:
        return None
    if check.get("digits_proved", 17) < was.get("digits_proved", 17):
        return changes.LOST_DIGITS
    return None if set(check["causes"]) <= set(was["causes"]) else "needs another acceptance"


def _change(key: Key, change: str, before: Check | None, after: Check | None) -> Change:
    old_digits, new_digits = (check["digits"] if check else None for check in (before, after))
    if any(check and "by_r" in check for check in (before, after)):
        change = change.replace(" R", " the exact answer")
    return {"case": key[0], "quantity": key[1], "change": change, "old_digits": old_digits, "new_digits": new_digits}
