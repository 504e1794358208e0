"""`regcheck show`: a case's reference, laid out as R users know it."""

import math
import textwrap
from collections.abc import Iterator, Sequence

from regcheck.errors import counted, listed, printable
from regcheck.model import axes
from regcheck.model.case import Case
from regcheck.model.model import DEFAULT_TOL
from regcheck.model.quantities import QUANTITIES, Quantity
from regcheck.reports.terminal import WIDTH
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
    about.append("Recorded with " + ", ".join(f"{tool} {version}" for tool, version in case.versions.items()))
    about += _surprises(case)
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
    blocks = [
        _wrapped(about),
        ["Call:", printable(case.r_call)],
        [summary_text(values, list(map(printable, case.columns)), case.model.weights_column is not None)],
        ["Analysis of Variance Table", *aligned(anova, "lrrrrr")],
        tests,
        _wrapped([f"Unchecked: {', '.join(names)} ({reason})." for reason, names in unchecked.items()]),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def recording_note(case: Case) -> str:
    size = f"{counted(case.n_rows, 'row')}, {counted(len(case.columns), 'column')}"
    done = f"Recorded {case.id} with R {case.versions['R']}: {case.r_call}; {size}."
    return "\n".join(_wrapped([done, *_surprises(case)]))


def _surprises(case: Case) -> Iterator[str]:
    """What R did with the data that its owner might not expect."""
    if case.factors:
        yield f"Categories, not numbers: {listed(case.factors)}."
    if dropped := case.n_rows - len(case.present("fitted")):
        yield f"R drops {counted(dropped, 'row')} with a missing or undefined value."
    if aliased := set(range(len(case.columns))).difference(case.present("coefficients")):
        yield f"Aliased, and so not estimated: {listed(case.columns[column] for column in sorted(aliased))}."
    if case.tol != DEFAULT_TOL:
        yield f"R's default cut-off drops a column that can be estimated, so tol is {case.tol:g}."


def _wrapped(paragraphs: list[str]) -> list[str]:
    return [line for text in paragraphs for line in textwrap.wrap(printable(text), WIDTH, subsequent_indent="  ")]


def in_full(case: Case, quantities: Sequence[Quantity]) -> str:
    return "\n".join([f"fit <- {printable(case.r_call)}", *(line for q in quantities for line in _values(case, q))])


def _values(case: Case, quantity: Quantity) -> Iterator[str]:
    yield from ("", f"{quantity.name}: {quantity.meaning}", f"R: {quantity.r}")
    if quantity.name not in case.references:
        yield f"No reference: {quantity.scope.reason}."
        return
    values, noise, unchecked, certified, *_ = case.references[quantity.name]
    rows = [["", "value", "noise", "NIST" if certified else ""]]
    for position, (value, size) in enumerate(zip(values, noise, strict=True)):
        label = printable(case.label(quantity.axis, position))
        nist = _exact(certified[position]) if certified else ""
        rows.append([label, _exact(value), "unchecked" if size == math.inf else f"{size:.2g}", nist])
    yield from aligned(rows, "lrrr")
    if unchecked:
        yield f"Unchecked: {printable(unchecked)}."


def _exact(value: float) -> str:
    return repr(value).removesuffix(".0") if math.isfinite(value) else number(value)
