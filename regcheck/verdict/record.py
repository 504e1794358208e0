"""The shape of the record that `--json` prints. docs/reports.md describes each key."""

from typing import Any, Literal, NotRequired, TypedDict

FORMAT = 1

Status = Literal["passed", "failed", "error", "skipped", "missing"]
Verdict = Literal["match", "accepted", "mismatch", "missing", "unchecked"]
Number = float | str | None


class Worst(TypedDict):
    label: str
    yours: Number
    r: Number
    allowed: float
    exact: NotRequired[Number]
    """Where R is off for this element."""
    possible: NotRequired[str]
    """Where the element has no right answer, and yours is one that no fit could give: "between 0 and 1"."""


class Disagreement(TypedDict):
    label: str
    r: Number
    exact: Number


class Check(TypedDict):
    case: str
    quantity: str
    verdict: Verdict
    fails: bool
    digits: float | None
    causes: list[str]
    compared: int
    differing: int
    not_supplied: int
    reason: NotRequired[str]
    worst: NotRequired[Worst]
    by_r: NotRequired[Literal[False]]
    """Present where R had no part, and `r` in `worst` is the exact answer."""
    r_is_off: NotRequired[Disagreement]
    """The first supplied element for which R and the exact answer disagree. Either passes."""
    never_recorded: NotRequired[str]
    """Where the case was recorded without this quantity: the command that adds it."""
    digits_proved: NotRequired[int]
    r_code: NotRequired[str]
    """Where it differs: R code that gives the value shown as R's."""
    pattern: NotRequired[str]
    """Where no cause explains it: how the values relate to R's."""
    hint: NotRequired[str]
    """Where there is no pattern either: what the cases that fail have in common."""


class CaseResult(TypedDict):
    case: str
    status: Status
    fails: bool
    digits: float | None
    reason: NotRequired[str]
    r_call: NotRequired[str]
    by_r: NotRequired[Literal[False]]


class NamedCause(TypedDict):
    id: str
    kind: str
    explanation: str
    fix: str
    can_accept: bool


class Acceptance(TypedDict):
    name: str
    reason: str
    applied: int
    stale: bool


class Change(TypedDict):
    case: str
    quantity: str
    change: str
    old_digits: float | None
    new_digits: float | None


class Baseline(TypedDict):
    name: str
    worse: list[Change]
    better: list[Change]
    new: list[Change]


class Input(TypedDict):
    name: str
    sha256: str | None


class Record(TypedDict):
    format: int
    passed: bool
    faults: list[str]
    """What went wrong outside any one case. Each is one line, then perhaps a log."""
    implementation: str
    versions: dict[str, str]
    inputs: list[Input]
    tolerance: dict[str, float]
    required: list[str]
    quantities: list[str]
    totals: dict[str, int]
    acceptances: list[Acceptance]
    baseline: Baseline | None
    causes: list[NamedCause]
    cases: list[CaseResult]
    checks: list[Check]
    results: dict[str, dict[str, Any]]
    fuzz: NotRequired[dict[str, Any]]


def listed_in(saved: object, key: str) -> list[str]:
    """A list from a saved record or run, which may have been edited by hand."""
    value = saved.get(key) if isinstance(saved, dict) else None
    return list(map(str, value)) if isinstance(value, list) else []
