"""The digits of agreement, by case and quantity."""

from collections.abc import Iterator, Mapping, Sequence

from regcheck.model import axes, scopes
from regcheck.model.quantities import QUANTITIES, Quantity
from regcheck.reports import wording
from regcheck.reports.page.markup import scrolling_table, tag, text
from regcheck.verdict.record import Check, Record

_MOST_COLUMNS = 42
_LETTERS_TO_A_COLUMN = 3
_FAMILIES = ["Coefficients", "Fit", "Predictions", "Rows", "Terms", "Robust errors", "Residuals", "One predictor"]
_FAMILY_OF_SCOPE = {
    scopes.SIMPLE: "One predictor",
    **dict.fromkeys((scopes.ROBUST, scopes.CLUSTERED), "Robust errors"),
    **dict.fromkeys((scopes.UNWEIGHTED, scopes.AUXILIARY, scopes.SHAPIRO), "Residuals"),
}
_FAMILY_OF_AXIS = {
    **dict.fromkeys((axes.COEFFICIENT, axes.MATRIX), "Coefficients"),
    **dict.fromkeys((axes.TERM, axes.TERM_ALONE), "Terms"),
    **dict.fromkeys((axes.ROW, axes.ROW_BY_COEFFICIENT), "Rows"),
    axes.NEW_ROW: "Predictions",
    axes.QUANTILE: "Residuals",
}
_MARKS = {"accepted": "A", "unchecked": "?", "missing": "\u00b7"}
_KEY = [
    ("d14", "15", "14 digits or more"),
    ("d11", "12", "11 to 13"),
    ("d8", "9", "8 to 10"),
    ("d0", "6", "fewer, yet within tolerance"),
    ("d14", "=", "rightly no number"),
    ("mismatch", "\u00d72", "differs, with 2 digits right"),
    ("mismatch", "!", "required"),
    ("accepted", "A", "accepted"),
    ("unchecked", "?", "unchecked"),
    ("missing", "\u00b7", "not supplied"),
]

Families = dict[str, list[str]]


def grid(record: Record) -> Iterator[str]:
    shown = {check["quantity"] for check in record["checks"] if check["verdict"] != "missing" or check["fails"]}
    checks = {id: {check["quantity"]: check for check in own} for id, own in wording.checks_by_case(record).items()}
    for number, families in enumerate(_blocks(shown)):
        rows = _rows(record, checks, families, with_unanswered=number == 0)
        yield scrolling_table(_head(families), rows, "grid")
    yield f"<p class=key>{' '.join(f'<b><span class={css}>{mark}</span>{says}</b>' for css, mark, says in _KEY)}</p>"
    absent = {
        "Quantities not supplied for any case": [name for name in QUANTITIES if name not in shown],
        "Cases not supplied": [case["case"] for case in record["cases"] if case["status"] == "missing"],
    }
    for heading, names in absent.items():
        if names:
            summary = tag("summary", f"{heading}: {len(names):,}")
            yield f"<details class=muted>{summary}{tag('p', ', '.join(names))}</details>"


def _family(quantity: Quantity) -> str:
    return _FAMILY_OF_SCOPE.get(quantity.scope) or _FAMILY_OF_AXIS.get(quantity.axis, "Fit")


def _blocks(shown: set[str]) -> list[Families]:
    """Whole families, as many to a table as fit across a page."""
    blocks: list[Families] = [{}]
    for family in _FAMILIES:
        if names := [name for name, quantity in QUANTITIES.items() if name in shown and _family(quantity) == family]:
            if sum(map(len, blocks[-1].values())) + len(names) > _MOST_COLUMNS:
                blocks.append({})
            blocks[-1][family] = names
    return blocks


def _head(families: Families) -> str:
    above = "".join(
        f"<th colspan={len(names)}><i>{family if len(family) <= _LETTERS_TO_A_COLUMN * len(names) else ''}</i></th>"
        for family, names in families.items()
    )
    below = "".join(f"<th scope=col><span>{name}</span></th>" for names in families.values() for name in names)
    return f"<tr class=families><th></th>{above}</tr><tr><th></th>{below}</tr>"


def _rows(
    record: Record, checks: Mapping[str, Mapping[str, Check]], families: Families, with_unanswered: bool
) -> Iterator[str]:
    names: Sequence[str] = [name for family in families.values() for name in family]
    for number, case in enumerate(record["cases"]):
        own, link = checks[case["case"]], f"<th scope=row><a href=#case-{number}>{text(case['case'])}</a></th>"
        if case["status"] == "missing":
            continue
        if any(name in own for name in names):
            yield f"<tr>{link}{''.join(_cell(own[name]) if name in own else '<td></td>' for name in names)}</tr>"
        elif with_unanswered and not own:
            css = "mismatch" if case["fails"] else "missing"
            yield f"<tr>{link}<td class={css} colspan={max(1, len(names))}>{case['status']}</td></tr>"


def _cell(check: Check) -> str:
    verdict, digits = check["verdict"], check["digits"]
    css, mark = str(verdict), _MARKS.get(verdict, "")
    if verdict == "match":
        css = next(f"d{least}" for least in (14, 11, 8, 0) if digits is None or digits >= least)
        mark = "=" if digits is None else str(int(digits))
    elif verdict == "mismatch":
        mark = f"\u00d7{int(digits or 0)}"
    elif verdict == "missing" and check["fails"]:
        css, mark = "mismatch", "!"
    about = [f"{check['quantity']}: {verdict}", *check["causes"], check.get("pattern", ""), check.get("reason", "")]
    return f'<td class={css} title="{text("; ".join(filter(None, about)))}">{mark}</td>'
