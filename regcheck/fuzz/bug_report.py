"""report.md: all that a maintainer needs, to paste into an issue."""

import re
from collections.abc import Iterator, Sequence

from regcheck import __version__
from regcheck.errors import counted, printable
from regcheck.explain.catalogue import CAUSES
from regcheck.fuzz.finding import MOST_CHECKS, Difference, Finding
from regcheck.fuzz.r_script import fit_statements, stated
from regcheck.model.model import Data
from regcheck.model.quantities import QUANTITIES
from regcheck.model.r_code import r_expression
from regcheck.reports.differences import difference_row
from regcheck.reports.markdown import escaped, markdown_table

_MOST_CELLS_IN_A_TABLE = 120
_R_LINE = 110
_THE_LETTER_R = r"\bR\b(?!['^]| squared)"


def bug_report(finding: Finding, implementation: str) -> str:
    return "\n\n".join(_blocks(finding, implementation)) + "\n"


def compared(finding: Finding, difference: Difference) -> tuple[str, str, str]:
    """The element, the implementation's value and the expected one."""
    _, element, yours, expected, *_ = difference_row(difference.check)
    possible = difference.check["worst"].get("possible")
    if expected == "NA" and len(finding.case.kept.used) == len(finding.case.columns) == len(finding.case.kept.columns):
        expected = "NaN"  # as R prints what has no degree of freedom behind it
    return element, yours.replace("NA", "NaN"), f"must be {possible}" if possible else expected


def confirmation(finding: Finding, difference: Difference) -> str:
    """Who vouches for the expected value. Without R, it is never called R's."""
    versions = finding.opinion.versions if finding.opinion else finding.case.versions
    if difference.r_value is not None:
        return f"R {versions['R']} gives {difference.r_value:.10g}".replace("nan", "NaN")
    if difference.is_from_r:
        return f"{'confirmed' if finding.opinion else 'recorded'} by R {versions['R']}"
    return ""


def in_words(traits: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(traits[:-1]), traits[-1]]))


def clue(finding: Finding) -> str:
    """How the values relate to the right ones, where no cause is known."""
    for check, is_from_r, _ in finding.differences[:1]:
        if pattern := check.get("pattern"):
            return f"In {check['quantity']}, {pattern if is_from_r else re.sub(_THE_LETTER_R, 'exact', pattern)}"
    return ""


def _blocks(finding: Finding, implementation: str) -> Iterator[str]:
    case, symptom = finding.case, finding.symptom
    model, data, new = stated(case)
    shown = finding.differences[:MOST_CHECKS]
    yield f"# {escaped(implementation)}: {escaped(finding.headline)}"
    seen = f"regcheck saw this in {counted(len(finding.problems), 'problem')}"
    seen += f", each with {in_words(finding.traits)}." if finding.traits else "."
    yield seen + (" Below is the smallest form that it could find." if finding.is_shrunk else "")

    yield "## The data"
    weights = f", with the weights in {_quoted(model.weights_column)}" if model.weights_column else ""
    yield f"The model is {_quoted(str(model.formula))}{weights}."
    if model.formula != case.formula:
        predictors = ", ".join(case.columns[case.intercept :])
        yield f"Its predictors are these columns of the model matrix: {escaped(predictors)}."
    yield from _table(data)
    if new:
        yield "The rows to predict at:"
        yield from _table(new)

    if finding.error:
        yield "## What happens"
        yield _fenced("\n".join(map(printable, finding.error.splitlines())), "text")
        yield _about_the_error(finding)
    else:
        yield "## What differs"
        yield from _differences(finding, implementation)
    if symptom.kind == "cause":
        cause = CAUSES[symptom.name]
        yield f"## {'Likely cause' if cause.inferred else 'Cause'}: {cause.id} ({cause.kind})"
        yield escaped(cause.explanation)
        yield f"Fix: {escaped(cause.fix)}"

    yield "## In R"
    names = [each.check["quantity"] for each in shown] or ["coefficients"]
    asked = [line for name in names for line in r_expression(QUANTITIES[name], model, case.kept)]
    statements = [*fit_statements(model, data, new), "options(digits = 15)", *dict.fromkeys(asked)]
    yield _fenced("\n".join(map(_folded, statements)), "r")

    yield "## Versions"
    versions = {"regcheck": __version__, **(finding.opinion.versions if finding.opinion else case.versions)}
    versions = {name: at for name, at in versions.items() if name in ("regcheck", "R") or f"{name}::" in str(asked)}
    yield escaped(", ".join([implementation, *(f"{name} {version}" for name, version in versions.items())]))


def _table(data: Data) -> Iterator[str]:
    columns = list(data.values())
    if len(columns) * len(columns[0]) > _MOST_CELLS_IN_A_TABLE:
        yield f"{counted(len(columns[0]), 'row')} of {counted(len(columns), 'column')}, given in the R code below."
    else:
        cells = [["NA" if cell is None else str(cell).removesuffix(".0") for cell in column] for column in columns]
        yield markdown_table(list(data), list(zip(*cells, strict=True)))


def _differences(finding: Finding, implementation: str) -> Iterator[str]:
    shown = finding.differences[:MOST_CHECKS]
    is_all_r = all(each.is_from_r for each in shown)
    rows = [[*compared(finding, each), confirmation(finding, each)] for each in shown]
    yield markdown_table(["quantity", implementation, "R" if is_all_r else "exact answer", ""], rows)
    if more := [each.check["quantity"] for each in finding.differences[MOST_CHECKS:]]:
        yield f"These differ too: {escaped(', '.join(more))}."
    if note := clue(finding):
        yield escaped(note)
    if not is_all_r:
        unasked = "" if finding.opinion or finding.case.by_r else " R was not run to confirm it."
        yield f"The exact answer is least squares in over 100 digits, under the conventions of R's `lm`.{unasked}"
    if any({"NA", "NaN"}.intersection(row) for row in rows):
        yield "NA, NaN and null all mean that there is no number, and count as equal."


def _about_the_error(finding: Finding) -> str:
    values = finding.opinion.values.get("coefficients") if finding.opinion else None
    if finding.opinion and values is not None:
        who = f"Confirmed by R {finding.opinion.versions['R']}: it fits this model, and its coefficients are"
    else:
        who = "The model can be fitted. Its coefficients are"
    expected = finding.case.references["coefficients"].values if values is None else values.tolist()
    return f"{who} {', '.join(f'{value:.7g}' if value == value else 'NA' for value in expected)}."


def _quoted(code: str) -> str:
    return escaped(code) if "`" in code else f"`{printable(code)}`"


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _folded(statement: str) -> str:
    """R's console takes lines of limited length. A break falls only after a comma that is outside quotes."""
    lines = [""]
    for piece in re.findall(r"""(?:"(?:[^"\\]|\\.)*"|`[^`]*`|[^,])+,? ?""", statement):
        if lines[-1] and len(lines[-1] + piece) > _R_LINE:
            lines[-1:] = [lines[-1].rstrip(), "  "]
        lines[-1] += piece
    return "\n".join(lines) if len(statement) > _R_LINE and "data.frame" in statement else statement
