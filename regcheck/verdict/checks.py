"""What a check says of one quantity, apart from its verdict."""

import math
from collections.abc import Sequence

from regcheck.judge.answers import is_r_off
from regcheck.judge.comparison import Comparison
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.model.reference import Reference
from regcheck.results.vectors import Supplied
from regcheck.text.cells import as_json
from regcheck.verdict.record import Check, Verdict, Worst

DW_EXACT = "dw-exact"


def blank_check(case: Case, quantity: str, verdict: Verdict) -> Check:
    check = Check(
        case=case.id,
        quantity=quantity,
        verdict=verdict,
        fails=False,
        digits=None,
        causes=[],
        compared=0,
        differing=0,
        not_supplied=0,
    )
    if not case.by_r:
        check["by_r"] = False
    return check


def fewest_digits(checks: list[Check]) -> float | None:
    """Among what passes. A count is exact whatever the method, so it shows nothing."""
    digits = (
        check["digits"] if check["verdict"] == "match" else check.get("digits_proved")
        for check in checks
        if check["verdict"] in ("match", "accepted") and QUANTITIES[check["quantity"]].kind != "count"
    )
    return min((each for each in digits if each is not None), default=None)


def absent_count(case: Case, name: str) -> int:
    return not_supplied(case.references[name], None) if name in case.references else 0


def not_supplied(reference: Reference, supplied: Supplied | None) -> int:
    """How many of R's checkable numbers were left out."""
    if supplied is not None and len(supplied.positions) == len(reference.values):
        return 0
    if supplied is None and not reference.unchecked and not math.isnan(sum(reference.values)):
        return len(reference.values)
    given = set(supplied.positions if supplied else ())
    return sum(
        position not in given and noise != math.inf and not math.isnan(value)
        for position, (value, noise) in enumerate(zip(reference.values, reference.noise, strict=True))
    )


def worst_element(case: Case, name: str, comparison: Comparison) -> Worst:
    quantity, reference, position = (
        QUANTITIES[name],
        case.references[name],
        comparison.elements.positions[comparison.worst],
    )
    _, yours, expected, noise = (part[comparison.worst] for part in comparison.elements)
    worst = Worst(
        label=case.label(quantity.axis, position),
        yours=as_json(yours),
        r=as_json(reference.values[position]),
        allowed=comparison.tolerance.allowed(expected, noise),
    )
    if reference.exact is not None and is_r_off(quantity, reference, position):
        worst["exact"] = as_json(reference.exact[position])
    return worst


def say_where_r_is_off(check: Check, case: Case, exact: Sequence[float], comparison: Comparison) -> None:
    quantity, reference = QUANTITIES[check["quantity"]], case.references[check["quantity"]]
    at = next((at for at in comparison.elements.positions if is_r_off(quantity, reference, at)), None)
    if at is None:
        return
    label = case.label(quantity.axis, at)
    check["r_is_off"] = {"label": label, "r": as_json(reference.values[at]), "exact": as_json(exact[at])}
    if quantity.name.startswith("durbin_watson_p") and not comparison.differing:
        check["causes"] = [DW_EXACT] if comparison.elements.expected[0] == exact[0] else []
