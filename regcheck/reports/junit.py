"""JUnit XML: a suite for each case, and a test for each quantity."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from regcheck.errors import printable
from regcheck.reports import differences, wording
from regcheck.verdict.record import CaseResult, Check, Record


def junit_report(record: Record) -> str:
    tolerance = wording.unusual_tolerance(record)
    root = Element("testsuites", name=printable(wording.title(record) + (f" ({tolerance})" if tolerance else "")))
    checks = wording.checks_by_case(record)
    listed = [*record["baseline"]["worse"], *record["baseline"]["new"]] if record["baseline"] else []
    changes = {(each["case"], each["quantity"]): " ".join(wording.change_row(each)[2:]).strip() for each in listed}
    if faults := wording.faults(record):
        suite = SubElement(root, "testsuite", name="run")
        for number, fault in enumerate(faults, 1):
            _say(_test(suite, f"fault {number}"), "error", fault.partition("\n")[0], fault.splitlines())
    for case in record["cases"]:
        id = case["case"]
        suite = SubElement(root, "testsuite", name=printable(id))
        if case["status"] == "error" or not checks[id] or (id, "") in changes:
            _whole_case(_test(suite, "case"), case, changes.get((id, "")))
        for check in checks[id]:
            _outcome(_test(suite, check["quantity"]), record, check, changes.get((id, check["quantity"])))
    summary = [f"{wording.verdict_word(record)}: {wording.totals(record)}", *wording.notes(record)]
    SubElement(root[0], "system-out").text = "\n".join(map(printable, summary))  # the root may hold only suites
    return _document(root)


def no_verdict_junit(message: str, details: Sequence[str]) -> str:
    root = Element("testsuites", name="regcheck")
    _say(_test(SubElement(root, "testsuite", name="run"), "verdict"), "error", message, details)
    return _document(root)


def _document(root: Element) -> str:
    for group in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            group.set(attribute, str(sum(1 for _ in group.iter(tag))))
        if group is not root:
            group.set("skipped", str(sum(1 for _ in group.iter("skipped"))))
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode") + "\n"


def _test(suite: Element, name: str) -> Element:
    return SubElement(suite, "testcase", classname=f"regcheck.{suite.get('name')}", name=name, time="0")


def _say(test: Element, tag: str, message: str, text: Sequence[str] = ()) -> None:
    """Some CI systems show only the message and others only the text, so a failure's text says it all."""
    SubElement(test, tag, message=printable(message)).text = "\n".join(map(printable, text)) or None


def _whole_case(test: Element, case: CaseResult, change: str | None) -> None:
    lines = case.get("reason", "").splitlines() or [change or "not supplied"]
    _say(test, "skipped" if not case["fails"] else "error" if case["status"] == "error" else "failure", lines[0], lines)


def _outcome(test: Element, record: Record, check: Check, change: str | None) -> None:
    message = check.get("reason", "not supplied" if check["verdict"] == "missing" else "")
    if "worst" in check and check["verdict"] != "missing":
        message = _difference(check)
    if check["fails"]:
        message = "; ".join(filter(None, [change, message]))
        _say(test, "failure", message, [message, *_why(record, check)])
    elif check["verdict"] == "accepted":
        SubElement(test, "system-out").text = printable(f"accepted: {message}")
    elif check["verdict"] == "mismatch":
        _say(test, "skipped", f"{'new since the baseline' if change else 'as in the baseline'}: {message}")
    elif check["verdict"] != "match":
        _say(test, "skipped", f"{check['verdict']}: {message}")


def _difference(check: Check) -> str:
    _, name, yours, expected, allowed, remarks = differences.difference_row(check)
    if "possible" in check["worst"]:
        return f"{name}: yours {yours}, but it must be {check['worst']['possible']}"
    causes = " + ".join(check["causes"]) or "unexplained"
    remarks = "; ".join(dict.fromkeys(filter(None, [causes, *remarks.split("; ")])))
    reference = wording.reference_name([check], heading=True)
    return f"{name}: yours {yours}, {reference} {expected}, allowed {allowed} ({remarks})"


def _why(record: Record, check: Check) -> list[str]:
    if "worst" not in check:
        return []
    lines = [f"{group.explanation} {group.fix}".strip() for group in differences.groups(record, [check])]
    return lines if "by_r" in check else [*lines, f"R: {check['r_code']}"]
