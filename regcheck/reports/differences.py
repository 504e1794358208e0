"""What every report says of the differences, before it is laid out."""

import math
from typing import NamedTuple

from regcheck.errors import counted
from regcheck.verdict.record import Check, Number, Record

DIFFERENCE_HEADINGS = ["case", "quantity", "yours", "R", "allowed", ""]


class Group(NamedTuple):
    """Differences that share a cause."""

    heading: str
    explanation: str
    fix: str
    accept: str | None
    checks: list[Check]


def groups(record: Record, checks: list[Check]) -> list[Group]:
    found = []
    for cause in record["causes"]:
        if explained := [check for check in checks if cause["id"] in check["causes"]]:
            verb = "explains" if cause["can_accept"] else "likely explains"
            heading = f"{cause['id']} ({cause['kind']}) {verb} {counted(len(explained), 'difference')}"
            accept = cause["id"] if cause["can_accept"] else None
            found.append(Group(heading, cause["explanation"], cause["fix"], accept, explained))
    found.sort(key=lambda group: -len(group.checks))
    if rest := [check for check in checks if not check["causes"]]:
        heading = f"{counted(len(rest), 'difference')} unexplained"
        found.append(Group(heading, "No known cause reproduces these values.", "", None, rest))
    return found


def mismatches(record: Record) -> list[Check]:
    return [check for check in record["checks"] if check["verdict"] == "mismatch" and check["fails"]]


def difference_row(check: Check) -> list[str]:
    """The worst element, with just enough digits to see the difference."""
    worst = check["worst"]
    digits = 6
    if isinstance(worst["yours"], float) and isinstance(worst["r"], float) and worst["r"]:
        gap = abs(worst["yours"] / worst["r"] - 1)
        digits = min(17, max(6, 3 - math.floor(math.log10(gap)))) if 0 < gap < 1 else 6
    notes = [f"worst of {check['differing']:,}"] if check["differing"] > 1 else []
    if "digits_proved" in check:
        notes.append(f"{check['digits_proved']} digits proved")
    if len(check["causes"]) > 1:
        notes.append(" + ".join(check["causes"]))
    name = check["quantity"] + (f"[{worst['label']}]" if worst["label"] else "")
    numbers = [_number(worst["yours"], digits), _number(worst["r"], digits), f"{worst['allowed']:.2g}"]
    return [check["case"], name, *numbers, "; ".join(notes)]


def _number(value: Number, digits: int) -> str:
    return "NA" if value is None else value if isinstance(value, str) else f"{value:.{digits}g}"
