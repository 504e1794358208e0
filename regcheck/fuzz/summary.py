"""What a whole run came to, in the record and on the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from regcheck.errors import counted, listed, printable
from regcheck.explain.catalogue import CAUSES
from regcheck.fuzz.bug_report import clue, compared, confirmation, in_words
from regcheck.fuzz.finding import Finding
from regcheck.fuzz.r_script import fit_statements, stated
from regcheck.fuzz.survey import Survey
from regcheck.reports import wording
from regcheck.reports.terminal import log_lines, table
from regcheck.verdict.record import Record

_MOST_IN_FULL = 8
_MOST_CHECKS = 3
_LONGEST_CODE = 400
_NOT_JUDGED = {
    "skipped": "skipped",
    "error": "with an error",
    "unchecked": "with nothing to check",
    "untried": "not tried",
}


def summary_of(survey: Survey, asked: int, seed: int | None, findings: Sequence[Finding], out: Path) -> dict[str, Any]:
    """The record's key "fuzz"."""
    statuses = Counter[str](outcome.status for outcome in survey.outcomes.values())
    statuses["untried"] += asked - len(survey.outcomes)
    return {
        "problems": asked,
        "seed": seed,
        **{status: statuses[status] for status in ("judged", *_NOT_JUDGED)},
        "skip_reasons": dict(Counter(each.skip_reason for each in survey.having("skipped")).most_common(5)),
        "faults": [
            {
                "case": finding.case.id,
                "folder": str(out / finding.case.id),
                "headline": finding.headline,
                "cause": finding.symptom.name if finding.symptom.kind == "cause" else None,
                "quantities": [each.check["quantity"] for each in finding.differences],
                "problems": list(finding.problems),
                "traits": list(finding.traits),
                "rows": finding.case.n_rows,
                "columns": len(finding.case.columns),
                "r_code": _r_line(finding),
                "confirmed_by_r": all(each.is_from_r for each in finding.differences[:1]) and _has_r(finding),
            }
            for finding in findings
        ],
    }


def _has_r(finding: Finding) -> bool:
    return finding.opinion is not None or finding.case.by_r


def _r_line(finding: Finding) -> str:
    return "; ".join(fit_statements(*stated(finding.case)))


def title(record: Record) -> str:
    run, name = record["fuzz"], record["implementation"][:200]
    if run["seed"] is None:
        return f"{name} on {counted(run['problems'], 'case')}"
    return f"{name} against the exact answer: {counted(run['problems'], 'problem')}, seed {run['seed']}"


def coverage(record: Record) -> Iterator[str]:
    run = record["fuzz"]
    if 2 * run["judged"] < run["problems"] and run["seed"] is not None:
        yield f"Only {run['judged']:,} of the {run['problems']:,} problems were judged. The rest prove nothing."
    for reason, count in run["skip_reasons"].items():
        yield f"Skipped {count:,}: {reason.partition(chr(10))[0][:200] or 'no reason given'}"
    if run["same_as_r"]:
        yield f"In {counted(run['same_as_r'], 'problem')}, R too departs from the exact answer and gives your values."
    yield from wording.notes(record)


def verdict(record: Record) -> str:
    run = record["fuzz"]
    faults = len(run["faults"]) + len(record["faults"])
    counts = [f"{counted(run['judged'], 'problem' if run['seed'] is not None else 'case')} judged"]
    counts += [f"{run[status]:,} {words}" for status, words in _NOT_JUDGED.items() if run[status]]
    return f"{counted(faults, 'fault') if faults else 'no fault'}; {', '.join(counts)}"


def terminal_summary(record: Record, findings: Sequence[Finding], again: str, colour: bool, verbose: bool) -> str:
    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if colour else printable(text)

    faults = list(zip(findings, record["fuzz"]["faults"], strict=True))
    in_full = len(faults) if verbose else _MOST_IN_FULL
    blocks = [[paint(title(record), "1")]]
    for fault in record["faults"]:
        what, _, log = fault.partition("\n")
        blocks.append([paint(what, "1"), *log_lines(log)])
    for number, (finding, entry) in enumerate(faults[:in_full], 1):
        heading = f"Fault {number}, in {_where(finding, record)}: {_headline(finding)}"
        blocks.append([paint(heading, "1"), *map(printable, _details(finding, entry))])
    if rest := [[entry["folder"], _where(each, record), _headline(each)[:80]] for each, entry in faults[in_full:]]:
        blocks.append([paint(f"And {len(rest)} more, which --verbose shows in full", "1"), *table(rest, "lrl")])
    blocks.append(list(map(printable, coverage(record))))
    word = "STOPPED" if record["fuzz"]["interrupted"] else wording.verdict_word(record)
    blocks.append([f"{paint(word, '1;32' if record['passed'] else '1;31')}: {verdict(record)}"])
    if findings:
        blocks[-1].append(printable(f"Run {'it' if len(findings) == 1 else 'them'} again with: {again}"))
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _where(finding: Finding, record: Record) -> str:
    return listed(finding.problems, 2) if record["fuzz"]["seed"] is None else counted(len(finding.problems), "problem")


def _headline(finding: Finding) -> str:
    return finding.headline + (f" ({CAUSES[finding.symptom.name].kind})" if finding.symptom.kind == "cause" else "")


def _details(finding: Finding, entry: dict[str, Any]) -> Iterator[str]:
    cause = CAUSES[finding.symptom.name] if finding.symptom.kind == "cause" else None
    if cause:
        yield f"  {cause.explanation}"
    if finding.traits:
        yield f"  Each has {in_words(finding.traits)}."
    if len(entry["r_code"]) <= _LONGEST_CODE:
        yield f"  {entry['r_code']}"
    else:
        yield f"  {counted(entry['rows'], 'row')} and {counted(entry['columns'], 'column')}: the report has the data."
    rows = []
    for difference in finding.differences[:_MOST_CHECKS]:
        (element, yours, expected), said = compared(finding, difference), confirmation(finding, difference)
        source = "" if "possible" in difference.check["worst"] else "R " if difference.is_from_r else "exact "
        rows.append([element, f"yours {yours}", source + expected, said and f"({said})"])
    yield from table(rows, "llll") if rows else log_lines(finding.error.partition("\n")[2])[-4:]
    if more := [each.check["quantity"] for each in finding.differences[_MOST_CHECKS:]]:
        yield f"  and {listed(more, 4)}"
    if note := clue(finding):
        yield f"  {note}"
    if cause and cause.kind == "convention" and not cause.inferred:
        yield f"  If deliberate: --accept {cause.id}"
    yield f"  Saved as {entry['folder']}, with a report to paste: report.md"
