"""The report for a terminal: short when all is well, and only the differences otherwise."""

import textwrap
from collections import Counter
from collections.abc import Iterator

from regcheck.errors import counted, listed, printable
from regcheck.reports import differences, wording
from regcheck.summary import aligned
from regcheck.verdict.record import Record

WIDTH = 110
MOST_ROWS = 6
MOST_QUIET_CASES = 8

_BOLD, _DIM, _RED, _GREEN, _YELLOW = "1", "2", "1;31", "1;32", "33"
_OUTCOME_STYLES = {"ok": _GREEN, "FAIL": _RED, "ERROR": _RED, "known": _YELLOW, "skip": _DIM, "-": _DIM}


def terminal_report(record: Record, colour: bool = False, accept_as: str = "--accept {}", verbose: bool = False) -> str:
    report = _Report(record, colour, accept_as)
    blocks = [
        [report.paint(printable(wording.title(record)), _BOLD)],
        report.cases(),
        *report.errors(),
        *report.changes(),
        *report.differences(),
        report.missing(),
        [line for note in wording.notes(record) for line in _wrapped(note, "")],
        [report.verdict()],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def table(rows: list[list[str]], align: str, indent: str = "  ") -> list[str]:
    return [indent + line for line in aligned([list(map(printable, row)) for row in rows], align)]


def _wrapped(text: str, indent: str = "  ") -> list[str]:
    return textwrap.wrap(printable(text), WIDTH, initial_indent=indent, subsequent_indent="  ", break_on_hyphens=False)


class _Report:
    def __init__(self, record: Record, colour: bool, accept_as: str) -> None:
        self.record, self.colour, self.accept_as = record, colour, accept_as

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour else text

    def verdict(self) -> str:
        word = self.paint(wording.verdict_word(self.record), _GREEN if self.record["passed"] else _RED)
        return f"{word}: {printable(wording.totals(self.record))}"

    def cases(self) -> list[str]:
        checks = wording.checks_by_case(self.record)
        cases = [case for case in self.record["cases"] if case["status"] != "missing"]
        rows = [wording.case_row(case, checks[case["case"]]) for case in cases]
        if sum(not case["fails"] for case in cases) > MOST_QUIET_CASES:
            quiet = Counter(row[1] for row, case in zip(rows, cases, strict=True) if not case["fails"])
            digits = [
                (case["digits"], case["case"]) for case in cases if not case["fails"] and case["digits"] is not None
            ]
            details = {"ok": "{:.1f} digits or more; the fewest on {}".format(*min(digits))} if digits else {}
            rows = [row for row, case in zip(rows, cases, strict=True) if case["fails"]]
            rows += [[counted(count, "case"), outcome, details.get(outcome, "")] for outcome, count in quiet.items()]
        lines = table(rows, "lll") if rows else []
        start = 4 + max((len(printable(row[0])) for row in rows), default=0)
        return [
            line[:start] + self.paint(outcome, _OUTCOME_STYLES[outcome]) + line[start + len(outcome) :]
            for line, (_, outcome, _) in zip(lines, rows, strict=True)
        ]

    def errors(self) -> Iterator[list[str]]:
        """An error's first line stands beside its case. The rest, such as a log, is shown once."""
        logs: dict[str, list[str]] = {}
        for case in self.record["cases"]:
            if case["status"] == "error" and case["fails"] and (log := case.get("reason", "").partition("\n")[2]):
                logs.setdefault(log, []).append(case["case"])
        for log, ids in list(logs.items())[:MOST_ROWS]:
            yield [self.paint(printable(f"Error in {listed(ids, 3)}"), _BOLD), *log_lines(log)]

    def changes(self) -> Iterator[list[str]]:
        for heading, changes in wording.changes(self.record):
            rows = [[*wording.change_row(change), ""] for change in changes]
            if len(rows) > 2 * MOST_ROWS:  # then only the largest change of each case
                largest = {row[0]: row[:-1] for row in reversed(rows)}
                counts = Counter(row[0] for row in rows)
                rows = [[*largest[id], f"and {count - 1} more" if count > 1 else ""] for id, count in counts.items()]
            yield [self.paint(printable(heading), _BOLD), *table([[*wording.CHANGE_HEADINGS, ""], *rows], "lllrl")]

    def differences(self) -> Iterator[list[str]]:
        for group in differences.groups(self.record, differences.mismatches(self.record)):
            # The simplest examples first.
            shown = sorted(group.checks, key=lambda check: len(check["causes"]))[:MOST_ROWS]
            rows = table(
                [["", "", *differences.DIFFERENCE_HEADINGS[2:]], *map(differences.difference_row, shown)], "llrrrl"
            )
            if hidden := len(group.checks) - len(shown):
                rows.append(f"  and {hidden:,} more; --report FILE.html lists them all")
            first = shown[0]
            accept = f"If deliberate: {self.accept_as.format(group.accept)}"
            if group.accept is None:
                accept = f"If known: {self.accept_as.format(first['case'] + '/' + first['quantity'])}"
            yield [
                self.paint(group.heading, _BOLD),
                *_wrapped(group.explanation),
                self.paint(rows[0], _DIM),
                *rows[1:],
                *(_wrapped(f"Fix: {group.fix}") if group.fix else []),
                self.paint(f"  R: {printable(first['r_code'])}", _DIM),
                self.paint(f"  {printable(accept)}", _DIM),
            ]

    def missing(self) -> list[str]:
        rows = [[name, listed(ids, 4)] for name, ids in wording.required_but_missing(self.record).items()]
        return [self.paint("Required, but not supplied whole", _BOLD), *table(rows, "ll")] if rows else []


def log_lines(log: str) -> list[str]:
    return [f"  | {printable(line[:200])}".rstrip() for line in log.splitlines()[-12:]]
