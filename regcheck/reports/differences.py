"""What every report says of the differences, before it is laid out."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from regcheck.errors import counted
from regcheck.reports import wording
from regcheck.verdict.record import Check, Number, Record

DIFFERENCE_HEADINGS = ["case", "quantity", "yours", "R", "allowed", ""]


class Group(NamedTuple):
    """Differences that share a cause, a pattern or a hint. The plainest example comes first."""

    heading: str
    explanation: str
    fix: str
    accept: str | None
    checks: list[Check]
    kind: str
    """A cause's kind, or "impossible", "unexplained" or "pattern"."""


def headings(checks: list[Check]) -> list[str]:
    return [wording.reference_name(checks, heading=True) if each == "R" else each for each in DIFFERENCE_HEADINGS]


def groups(record: Record, checks: list[Check]) -> list[Group]:
    """What matters most comes first: whatever has no cause, then bugs, then conventions."""
    checks = sorted(checks, key=_obscurity)
    possible = [check for check in checks if "possible" not in check["worst"]]
    by_cause = sorted(_by_cause(record, possible), key=lambda group: (group.kind != "bug", -len(group.checks)))
    return [*_impossible(checks), *_without_cause([check for check in possible if not check["causes"]]), *by_cause]


def _by_cause(record: Record, checks: list[Check]) -> Iterator[Group]:
    """A check that fails is listed under the causes that fail it, and not under those that are accepted."""
    accepted = {acceptance["name"] for acceptance in record["acceptances"]}
    for cause in record["causes"]:
        explained = [check for check in checks if cause["id"] in check["causes"]]
        if cause["id"] in accepted:
            explained = [check for check in explained if accepted.issuperset(check["causes"])]
        if explained:
            verb = "explains" if cause["can_accept"] else "likely explains"
            heading = f"{cause['id']} ({cause['kind']}) {verb} {counted(len(explained), 'difference')}"
            accept = cause["id"] if cause["can_accept"] else None
            yield Group(heading, cause["explanation"], cause["fix"], accept, explained, cause["kind"])


def _impossible(checks: list[Check]) -> Iterator[Group]:
    if impossible := [check for check in checks if "possible" in check["worst"]]:
        explanation = "There is no right answer here to compare with, but no fit could give yours."
        yield Group(counted(len(impossible), "impossible value"), explanation, "", None, impossible, "impossible")


def _without_cause(possible: list[Check]) -> Iterator[Group]:
    for hint, members in _sharing(lambda check: None if "pattern" in check else check.get("hint", ""), possible):
        explanation = f"Hint: {hint}." if hint else "No known cause or pattern gives these values."
        yield Group(f"{counted(len(members), 'difference')} unexplained", explanation, "", None, members, "unexplained")
    for pattern, members in _sharing(lambda check: check.get("pattern"), possible):
        heading = f"{counted(len(members), 'difference')} with a pattern, but no known cause"
        yield Group(heading, pattern, "", None, members, "pattern")


def _sharing(key: Callable[[Check], str | None], checks: list[Check]) -> list[tuple[str, list[Check]]]:
    shared: dict[str, list[Check]] = {}
    for check in checks:
        if (text := key(check)) is not None:
            shared.setdefault(text, []).append(check)
    return sorted(shared.items(), key=lambda item: -len(item[1]))


def _obscurity(check: Check) -> tuple[int, bool, bool, bool, bool]:
    """A plain example has one cause, and two ordinary numbers that visibly differ, early in the computation."""
    numbers = [check["worst"]["yours"], check["worst"]["r"]]
    is_ordinary = all(isinstance(number, float) and 1e-6 < abs(number) < 1e9 for number in numbers)
    is_visible = (check["digits"] or 0) < 3
    return (
        len(check["causes"]),
        not is_ordinary,
        not is_visible,
        check["quantity"] != "coefficients",
        check["compared"] > 1,
    )


def mismatches(record: Record) -> list[Check]:
    return [check for check in record["checks"] if check["verdict"] == "mismatch" and check["fails"]]


def difference_row(check: Check) -> list[str]:
    """The worst element, with just enough digits to see the difference."""
    worst = check["worst"]
    name = check["quantity"] + (f"[{worst['label']}]" if worst["label"] else "")
    if "possible" in worst:
        note = "; ".join(
            filter(None, [f"must be {worst['possible']}", check.get("pattern"), " + ".join(check["causes"])])
        )
        return [check["case"], name, _number(worst["yours"], 12), "-", "-", note]
    digits = 6
    if isinstance(worst["yours"], float) and isinstance(worst["r"], float) and worst["r"]:
        gap = abs(worst["yours"] / worst["r"] - 1)
        digits = min(17, max(6, 3 - math.floor(math.log10(gap)))) if 0 < gap < 1 else 6
    notes = [f"exact {_number(worst['exact'], digits)}"] if "exact" in worst else []
    if check["differing"] > 1:
        notes.append(f"worst of {check['differing']:,}")
    if "digits_proved" in check:
        notes.append(f"{check['digits_proved']} digits proved")
    if len(check["causes"]) > 1:
        notes.append(" + ".join(check["causes"]))
    numbers = [_number(worst["yours"], digits), _number(worst["r"], digits), f"{worst['allowed']:.2g}"]
    return [check["case"], name, *numbers, "; ".join(notes)]


def _number(value: Number, digits: int) -> str:
    return "NA" if value is None else value if isinstance(value, str) else f"{value:.{digits}g}"
