"""What every report says of a record, before it is laid out."""

from collections.abc import Iterable

from regcheck.errors import counted, listed
from regcheck.judge.tolerance import RTOL
from regcheck.verdict.record import CaseResult, Change, Check, Record

CHANGE_HEADINGS = ["case", "quantity", "change", "digits"]
EXACT_ANSWER = "the exact answer"


def title(record: Record) -> str:
    against = [f"R {record['versions']['R']}"] if "R" in record["versions"] else []
    if not against or any("by_r" in case for case in record["cases"]):
        against.append(EXACT_ANSWER)
    return f"{record['implementation'][:200]} against {' and '.join(against)}"


def reference_name(judged: Iterable[Check | CaseResult], *, heading: bool = False) -> str:
    """What these checks or cases were judged against: for a sentence, or for the head of a column."""
    by_r = {"by_r" not in each for each in judged}
    if False not in by_r:
        return "R"
    if True in by_r:
        return "R or exact" if heading else f"R or {EXACT_ANSWER}"
    return "exact" if heading else EXACT_ANSWER


def verdict_word(record: Record) -> str:
    return "PASSED" if record["passed"] else "FAILED"


def totals(record: Record) -> str:
    """Counts of quantities, then of cases that gave none."""
    counts = record["totals"]
    partly = sum(bool(check["not_supplied"]) and check["verdict"] != "missing" for check in record["checks"])
    optional = {"accepted": counts["accepted"], "differ": counts["mismatch"], "unchecked": counts["unchecked"]}
    parts = [f"{counts['match']:,} match", *(f"{count:,} {word}" for word, count in optional.items() if count)]
    parts.append(f"{counts['missing']:,} not supplied" + (f", {partly:,} only in part" if partly else ""))
    statuses = [case["status"] for case in record["cases"]]
    words = {"error": "with an error", "skipped": "skipped", "missing": "not supplied"}
    cases = [
        f"{counted(statuses.count(status), 'case')} {word}" for status, word in words.items() if status in statuses
    ]
    broken = [fault.partition("\n")[0] for fault in faults(record)[:1]]
    sections = [*broken, _since_baseline(record), ", ".join(parts), ", ".join(cases), unusual_tolerance(record)]
    return "; ".join(filter(None, sections))


def _since_baseline(record: Record) -> str:
    if not (baseline := record["baseline"]):
        return ""
    text = f"{len(baseline['worse']):,} worse and {len(baseline['better']):,} better than {baseline['name']}"
    if new := baseline["new"]:
        wrong = sum(change["change"] != "new" for change in new)
        text += f", {len(new):,} new" + (f" ({wrong:,} of them wrong)" if wrong else "")
    return text


def unusual_tolerance(record: Record) -> str:
    rtol = record["tolerance"]["rtol"]
    return "" if rtol == RTOL else f"rtol {rtol:g}, not the default {RTOL:g}"


def faults(record: Record) -> list[str]:
    """What fails the run outside any one case. Each is one line, then perhaps a log."""
    return record["faults"]


def checks_by_case(record: Record) -> dict[str, list[Check]]:
    grouped: dict[str, list[Check]] = {case["case"]: [] for case in record["cases"]}
    for check in record["checks"]:
        grouped[check["case"]].append(check)
    return grouped


def case_row(case: CaseResult, checks: list[Check]) -> list[str]:
    """The id, a word for the outcome, and what lies behind it."""
    verdicts: list[str] = [check["verdict"] for check in checks]
    compared = sum(map(verdicts.count, ("match", "accepted", "mismatch")))
    reason = case.get("reason", "").partition("\n")[0][:200]
    if case["status"] == "error":
        return [case["case"], "ERROR" if case["fails"] else "known", reason]
    if case["status"] in ("skipped", "missing"):
        return [case["case"], "skip" if case["status"] == "skipped" else "-", reason]
    problems = [f"{verdicts.count('mismatch')} of {compared} differ"] if "mismatch" in verdicts else []
    if absent := sum(check["verdict"] == "missing" and check["fails"] for check in checks):
        problems.append(f"{absent} missing" + (f" (skipped: {reason})" if reason else ""))
    outcome = "FAIL" if case["fails"] else "known" if problems else "ok" if compared else "-"
    coverage = f"{compared} of {compared + verdicts.count('missing')} quantities"
    coverage += "" if case["digits"] is None else f", {case['digits']:.1f} digits"
    return [case["case"], outcome, ", ".join(problems) or coverage]


def change_row(change: Change) -> list[str]:
    old, new = ("-" if digits is None else f"{digits:.1f}" for digits in (change["old_digits"], change["new_digits"]))
    return [change["case"], change["quantity"], change["change"], f"{old} -> {new}" if change["quantity"] else ""]


def changes(record: Record) -> list[tuple[str, list[Change]]]:
    """What got worse, what got better, and what is new and wrong, each with the largest change first."""
    if not (baseline := record["baseline"]):
        return []
    sections = []
    wrong = [change for change in baseline["new"] if change["change"] != "new"]
    for words, part in (("Worse than", baseline["worse"]), ("Better than", baseline["better"]), ("New since", wrong)):
        ordered = sorted(part, key=lambda change: -abs((change["old_digits"] or 0) - (change["new_digits"] or 0)))
        if ordered:
            sections.append((f"{words} {baseline['name']}", ordered))
    return sections


def required_but_missing(record: Record) -> dict[str, list[str]]:
    missing: dict[str, list[str]] = {}
    for check in record["checks"]:
        if check["verdict"] == "missing" and "reason" in check:
            missing.setdefault(check["quantity"], []).append(check["case"])
    return missing


def notes(record: Record) -> list[str]:
    """Whatever let a value pass or go unchecked, and acceptances that no longer apply."""
    lines = []
    for acceptance in record["acceptances"]:
        name, reason = acceptance["name"], f": {acceptance['reason']}" if acceptance["reason"] else ""
        proved = [check["digits_proved"] for check in record["checks"] if "digits_proved" in check]
        proof = f", proving {min(proved)} digits or more" if proved and name == "rounded" else ""
        if acceptance["applied"]:
            lines.append(f"Accepted {name} for {counted(acceptance['applied'], 'check')}{proof}{reason}")
        elif acceptance["stale"]:
            lines.append(f"The acceptance of {name} no longer applies: nothing in this run needed it.")
    return lines + _never_recorded(record) + _where_r_is_off(record)


def _never_recorded(record: Record) -> list[str]:
    checks = [check for check in record["checks"] if "never_recorded" in check]
    if not checks:
        return []
    names, ids = (
        listed(dict.fromkeys(part), 3) for part in zip(*((c["quantity"], c["case"]) for c in checks), strict=True)
    )
    return [f"Not checked, as never recorded for {ids}: {names}. To add them: {checks[0]['never_recorded']}"]


def _where_r_is_off(record: Record) -> list[str]:
    off = [check for check in record["checks"] if "r_is_off" in check]
    if not off:
        return []
    where = listed((f"{check['case']}/{check['quantity']}" for check in off), 1)
    line = f"R is off in {where}, so the exact answer passes there too."
    if exact := sum("dw-exact" in check["causes"] for check in off):
        line += f" You give the exact one for {counted(exact, 'Durbin-Watson p-value')} (dw-exact)."
    return [line]
