"""`regcheck show`: a case's reference, laid out as R users know it."""

import math
from collections.abc import Iterator, Sequence

from regcheck.errors import printable
from regcheck.judge.answers import is_r_off
from regcheck.model import axes
from regcheck.model.case import Case
from regcheck.model.quantities import COVARIANCES, QUANTITIES, Quantity
from regcheck.model.r_code import r_expression, r_fit
from regcheck.model.reference import Reference
from regcheck.reports.recording import surprises, wrapped
from regcheck.summary import aligned, number, p_value, summary_text

_TESTS = {
    "Durbin-Watson": ("durbin_watson", "durbin_watson_p_greater"),
    "Breusch-Pagan": ("breusch_pagan", "breusch_pagan_p_value"),
    "Shapiro-Wilk": ("shapiro_w", "shapiro_p_value"),
}


def overview(case: Case) -> str:
    def values(name: str) -> Sequence[float]:
        return (
            case.references[name].values if name in case.references else [math.nan] * case.size(QUANTITIES[name].axis)
        )

    about = [f"{case.id}: {case.purpose}" if case.purpose else case.id]
    about += [f"{label}: {text}" for label, text in (("Data", case.source), ("Licence", case.licence)) if text]
    tools = ", ".join(f"{tool} {version}" for tool, version in case.versions.items())
    about.append(f"Recorded with {tools}" if case.by_r else "The exact answer, worked out without R")
    about += surprises(case)
    anova = [["", "Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)"]]
    for term in case.present("anova_df"):
        df, ss, ms, f, p = (values(f"anova_{name}")[term] for name in ("df", "sum_sq", "mean_sq", "f", "p_value"))
        test = ["", ""] if math.isnan(f) else [number(f, 5), p_value(p)]
        anova.append([printable(case.label(axes.TERM, term)), number(df, 15), number(ss, 7), number(ms, 7), *test])
    tests = [
        f"{name}: {number(values(statistic)[0], 5)},  p-value: {p_value(values(p)[0])}"
        for name, (statistic, p) in _TESTS.items()
        if statistic in case.references
    ]
    unchecked: dict[str, list[str]] = {}
    for name, reference in case.references.items():
        if reference.unchecked:
            unchecked.setdefault(reference.unchecked, []).append(name)
    off = [name for name, reference in case.references.items() if _is_r_off(QUANTITIES[name], reference)]
    blocks = [
        wrapped(about),
        ["Call:", printable(case.r_call)],
        [summary_text(values, list(map(printable, case.columns)), case.model.weights_column is not None)],
        ["Analysis of Variance Table", *aligned(anova, "lrrrrr")],
        tests,
        _robust_errors(case),
        *(_marginal_table(case, kind) for kind in (2, 3) if len(case.terms) > 1),
        wrapped([f"R is off in {', '.join(off)}, where the exact answer passes too."] if off and case.by_r else []),
        wrapped([f"Unchecked: {', '.join(names)} ({reason})." for reason, names in unchecked.items()]),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _robust_errors(case: Case) -> list[str]:
    errors = {kind: part for kind in COVARIANCES if (part := case.references.get(f"{kind}_std_errors"))}
    checked = {kind: part.values for kind, part in errors.items() if not part.unchecked}
    rows = [[printable(case.columns[at]), *(number(part[at]) for part in checked.values())] for at in case.kept.columns]
    return ["Robust standard errors", *aligned([["", *checked], *rows], "l" + "r" * len(checked))] if checked else []


def _marginal_table(case: Case, kind: int) -> list[str]:
    names = [f"type{kind}_{column}" for column in ("sum_sq", "f", "p_value")]
    if not all(name in case.references for name in names):
        return []
    table = zip(case.terms, *(case.references[name].values for name in names), strict=False)
    rows = [[printable(term), number(ss, 7), number(f, 5), p_value(p)] for term, ss, f, p in table]
    return [f"Type {'I' * kind} tests", *aligned([["", "Sum Sq", "F value", "Pr(>F)"], *rows], "lrrr")]


def in_full(case: Case, quantities: Sequence[Quantity]) -> str:
    return "\n".join([*map(printable, r_fit(case.model)), *(line for q in quantities for line in _values(case, q))])


def _values(case: Case, quantity: Quantity) -> Iterator[str]:
    yield from ("", f"{quantity.name}: {quantity.meaning}")
    if quantity.name in case.inapplicable:
        yield f"No reference: {printable(case.inapplicable[quantity.name])}."
        return
    if quantity.name not in case.references:
        yield "This was never recorded. `regcheck record DIR` adds it, with R, sandwich and car installed."
        return
    yield f"R: {printable('; '.join(r_expression(quantity, case.model, case.kept)))}"
    reference = case.references[quantity.name]
    is_off = _is_r_off(quantity, reference)
    others = {"exact" if reference.by_r else "or": reference.exact if is_off else None, "NIST": reference.certified}
    columns = {heading: part for heading, part in others.items() if part is not None}
    rows = [["", "value", "noise", *columns]]
    for position, (value, size) in enumerate(zip(reference.values, reference.noise, strict=True)):
        label, noise = (
            printable(case.label(quantity.axis, position)),
            "unchecked" if size == math.inf else f"{size:.2g}",
        )
        rows.append([label, _exact(value), noise, *(_exact(part[position]) for part in columns.values())])
    yield from aligned(rows, "l" + "r" * (2 + len(columns)))
    if not reference.by_r:
        yield "These values are the exact answer, and did not come from R."
    elif is_off:
        yield "R is off here. Either its value or the exact one passes."
    if reference.unchecked:
        yield f"Unchecked: {printable(reference.unchecked)}."


def _is_r_off(quantity: Quantity, reference: Reference) -> bool:
    return any(is_r_off(quantity, reference, position) for position in range(len(reference.exact or ())))


def _exact(value: float) -> str:
    return repr(value).removesuffix(".0") if math.isfinite(value) else number(value)
