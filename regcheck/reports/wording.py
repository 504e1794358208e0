"""What every report says of a record, before it is laid out."""

from regcheck.errors import counted
from regcheck.verdict.record import CaseResult, Change, Check, Record

CHANGE_HEADINGS = ["case", "quantity", "change", "digits"]


def title(record: Record) -> str:
    return f"{record['implementation'][:200]} against R {record['versions']['R']}"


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
    text = "; ".join(filter(None, [", ".join(parts), ", ".join(cases)]))
    if baseline := record["baseline"]:
        return (
            f"{len(baseline['worse']):,} worse and {len(baseline['better']):,} better than {baseline['name']}; {text}"
        )
    return text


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
    """What got worse and what got better, under their headings, with the largest change first."""
    if not (baseline := record["baseline"]):
        return []
    sections = []
    for word, part in (("Worse", baseline["worse"]), ("Better", baseline["better"])):
        ordered = sorted(part, key=lambda change: -abs((change["old_digits"] or 0) - (change["new_digits"] or 0)))
        if ordered:
            sections.append((f"{word} than {baseline['name']}", ordered))
    return sections


def required_but_missing(record: Record) -> dict[str, list[str]]:
    missing: dict[str, list[str]] = {}
    for check in record["checks"]:
        if check["verdict"] == "missing" and "reason" in check:
            missing.setdefault(check["quantity"], []).append(check["case"])
    return missing


def notes(record: Record) -> list[str]:
    """Whatever let a difference pass, and acceptances that no longer do."""
    lines = []
    for acceptance in record["acceptances"]:
        name, reason = acceptance["name"], f": {acceptance['reason']}" if acceptance["reason"] else ""
        proved = [check["digits_proved"] for check in record["checks"] if "digits_proved" in check]
        proof = f", proving {min(proved)} digits or more" if proved and name == "rounded" else ""
        if acceptance["applied"]:
            lines.append(f"Accepted {name} for {counted(acceptance['applied'], 'check')}{proof}{reason}")
        elif acceptance["stale"]:
            lines.append(f"The acceptance of {name} no longer applies: nothing in this run needed it.")
    improvements = (cause for cause in record["causes"] if cause["kind"] == "improvement")
    return lines + [f"Better than R ({cause['id']}): {cause['explanation']}" for cause in improvements]
