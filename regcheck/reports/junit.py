"""JUnit XML: a suite for each case, and a test for each quantity."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from regcheck.errors import printable
from regcheck.reports import differences, wording
from regcheck.verdict.record import CaseResult, Check, Record


def junit_report(record: Record) -> str:
    root = Element("testsuites", name=printable(wording.title(record)))
    checks = wording.checks_by_case(record)
    worse = record["baseline"]["worse"] if record["baseline"] else []
    changes = {(change["case"], change["quantity"]): " ".join(wording.change_row(change)[2:]) for change in worse}
    for case in record["cases"]:
        id = case["case"]
        suite = SubElement(root, "testsuite", name=printable(id))
        if case["status"] == "error" or not checks[id] or (id, "") in changes:
            _whole_case(_test(suite, "case"), case, changes.get((id, "")))
        for check in checks[id]:
            _outcome(_test(suite, check["quantity"]), record, check, changes.get((id, check["quantity"])))
    for group in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            group.set(attribute, str(sum(1 for _ in group.iter(tag))))
        if group is not root:
            group.set("skipped", str(sum(1 for _ in group.iter("skipped"))))
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode") + "\n"


def _test(suite: Element, name: str) -> Element:
    return SubElement(suite, "testcase", classname=f"regcheck.{suite.get('name')}", name=name, time="0")


def _say(test: Element, tag: str, message: str, *details: str) -> None:
    SubElement(test, tag, message=printable(message)).text = "\n".join(map(printable, details)) or None


def _whole_case(test: Element, case: CaseResult, change: str | None) -> None:
    first, *rest = case.get("reason", "").splitlines() or [change or "not supplied"]
    _say(test, "skipped" if not case["fails"] else "error" if case["status"] == "error" else "failure", first, *rest)


def _outcome(test: Element, record: Record, check: Check, change: str | None) -> None:
    message = check.get("reason", "not supplied" if check["verdict"] == "missing" else "")
    details = []
    if "worst" in check:
        _, name, yours, r, allowed, _ = differences.difference_row(check)
        causes = " + ".join(check["causes"]) or "unexplained"
        message = (
            f"{name}: yours {yours}, {wording.reference_name([check], heading=True)} {r}, allowed {allowed} ({causes})"
        )
        details = [f"{group.explanation} {group.fix}".strip() for group in differences.groups(record, [check])]
        details.append(f"R: {check['r_code']}")
    if check["fails"]:
        _say(test, "failure", "; ".join(filter(None, [change, message])), *details)
    elif check["verdict"] == "accepted":
        SubElement(test, "system-out").text = printable(f"accepted: {message}")
    elif check["verdict"] != "match":
        _say(
            test,
            "skipped",
            f"{'as in the baseline' if check['verdict'] == 'mismatch' else check['verdict']}: {message}",
        )
