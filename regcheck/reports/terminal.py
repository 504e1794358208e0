"""The report for a terminal: short when all is well, and otherwise what matters most, on one screen."""

import textwrap
from collections.abc import Iterator

from regcheck.errors import counted, listed, printable
from regcheck.model.quantities import QUANTITIES
from regcheck.reports import differences, wording
from regcheck.reports.differences import Group
from regcheck.summary import aligned
from regcheck.verdict.record import Check, Record

WIDTH = 110
SCREEN = 60
MOST_ROWS = 6
MOST_CASES = 8
_FLAG = "--accept {}"
_EVER_BRIEFER = [(True, True, 12), (False, True, 8), (False, True, 5), (False, False, 5), (False, False, 2)]
"""Whether to give the fixes, whether to leave blank lines, and how many patterns and hints to show."""

_BOLD, _DIM, _RED, _GREEN, _YELLOW = "1", "2", "1;31", "1;32", "33"
_OUTCOME_STYLES = {"ok": _GREEN, "FAIL": _RED, "ERROR": _RED, "known": _YELLOW, "skip": _DIM, "-": _DIM}

Block = list[str]


def terminal_report(record: Record, colour: bool = False, accept_as: str = _FLAG, verbose: bool = False) -> str:
    report = _Report(record, colour, accept_as, verbose)
    before = [
        [report.bold(wording.title(record))],
        report.cases(),
        report.supplied(),
        *report.errors(),
        *report.changes(),
    ]
    notes = [line for note in wording.notes(record) for line in _wrapped(note, "")]
    after = [report.missing(), notes, [report.verdict()]]
    blocks = [*before, *report.differences(room=SCREEN + 1 - _height([*before, *after])), *after]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def table(rows: list[list[str]], align: str, indent: str = "  ") -> list[str]:
    return [indent + line for line in aligned([list(map(printable, row)) for row in rows], align)]


def log_lines(log: str) -> list[str]:
    return [f"  | {printable(line[:200])}".rstrip() for line in log.splitlines()[-12:]]


def _wrapped(text: str, indent: str = "  ") -> list[str]:
    return textwrap.wrap(printable(text), WIDTH, initial_indent=indent, subsequent_indent="  ", break_on_hyphens=False)


def _height(blocks: list[Block]) -> int:
    return sum(len(block) + 1 for block in blocks if block)


class _Report:
    def __init__(self, record: Record, colour: bool, accept_as: str, verbose: bool) -> None:
        self.record, self.colour, self.accept_as, self.verbose = record, colour, accept_as, verbose

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour else text

    def bold(self, text: str) -> str:
        return self.paint(printable(text), _BOLD)

    def dim(self, text: str) -> str:
        return self.paint(printable(text), _DIM)

    def verdict(self) -> str:
        word = self.paint(wording.verdict_word(self.record), _GREEN if self.record["passed"] else _RED)
        return f"{word}: {printable(wording.totals(self.record))}"

    def cases(self) -> Block:
        checks = wording.checks_by_case(self.record)
        cases = [case for case in self.record["cases"] if case["status"] != "missing"]
        rows = [wording.case_row(case, checks[case["case"]]) for case in cases]
        if len(rows) > MOST_CASES and not self.verbose:
            rows = self._folded(rows)
        lines = table(rows, "lll") if rows else []
        start = 4 + max((len(printable(row[0])) for row in rows), default=0)
        return [
            line[:start] + self.paint(outcome, _OUTCOME_STYLES[outcome]) + line[start + len(outcome) :]
            for line, (_, outcome, _) in zip(lines, rows, strict=True)
        ]

    def _folded(self, rows: list[list[str]]) -> list[list[str]]:
        """One row for each outcome. A few failures keep their own, and errors fold by their message."""
        alike: dict[tuple[str, str], list[list[str]]] = {}
        messages = list(dict.fromkeys(detail for _, outcome, detail in rows if outcome == "ERROR"))[:MOST_ROWS]
        for row in sorted(rows, key=lambda row: row[1] not in ("ERROR", "FAIL")):
            alike.setdefault((row[1], row[2] if row[1] == "ERROR" and row[2] in messages else ""), []).append(row)
        folded = []
        for (outcome, message), members in alike.items():
            if len(members) <= {"FAIL": MOST_ROWS, "ERROR": 3}.get(outcome, 0):
                folded += members
            else:
                names = listed((row[0] for row in members), 4)
                detail = self._fewest_digits() if outcome == "ok" else message or names
                folded.append([counted(len(members), "case"), outcome, detail])
        return folded

    def _fewest_digits(self) -> str:
        cases = self.record["cases"]
        digits = [(case["digits"], case["case"]) for case in cases if not case["fails"] and case["digits"] is not None]
        return "{:.1f} digits or more; the fewest on {}".format(*min(digits)) if digits else ""

    def supplied(self) -> Block:
        """The quantities that arrived or, if they are fewer, those that never did."""
        checks = self.record["checks"]
        arrived = {check["quantity"] for check in checks if check["verdict"] != "missing" or "worst" in check}
        absent = {check["quantity"] for check in checks} - arrived
        present, lacking = (", ".join(name for name in QUANTITIES if name in names) for names in (arrived, absent))
        if not arrived:
            return []
        if self.verbose and absent:
            return [*_wrapped(f"Supplied: {present}", ""), *_wrapped(f"Not supplied: {lacking}", "")]
        if self.verbose or len(arrived) <= len(absent):
            return _wrapped(f"Supplied: {present}", "")
        return _wrapped(
            f"Supplied: {len(arrived)} quantities, " + (f"but not {lacking}" if absent else "all there are"), ""
        )

    def errors(self) -> Iterator[Block]:
        """An error's first line stands beside its case. The rest, such as a log, is shown once."""
        for first, _, log in (fault.partition("\n") for fault in wording.faults(self.record)):
            yield [self.bold(first), *log_lines(log)]
        logs: dict[str, list[str]] = {}
        for case in self.record["cases"]:
            if case["status"] == "error" and case["fails"] and (log := case.get("reason", "").partition("\n")[2]):
                logs.setdefault(log, []).append(case["case"])
        for log, ids in list(logs.items())[: None if self.verbose else MOST_ROWS]:
            yield [self.bold(f"Error in {listed(ids, 3)}"), *log_lines(log)]

    def changes(self) -> Iterator[Block]:
        for heading, changes in wording.changes(self.record):
            rows = [[*wording.change_row(change), ""] for change in changes]
            if len(rows) > 2 * MOST_ROWS and not self.verbose:  # then only the largest change of each case
                by_case: dict[str, list[list[str]]] = {}
                for row in rows:
                    by_case.setdefault(row[0], []).append(row)
                rows = [[*first[:-1], f"and {len(rest)} more" if rest else ""] for first, *rest in by_case.values()]
            shown = rows if self.verbose else rows[: 2 * MOST_ROWS]
            more = [f"  and {counted(len(rows) - len(shown), 'more case')}"] if len(rows) > len(shown) else []
            yield [self.bold(heading), *table([[*wording.CHANGE_HEADINGS, ""], *shown], "lllrl"), *more]

    def missing(self) -> Block:
        rows = [[name, listed(ids, 4)] for name, ids in wording.required_but_missing(self.record).items()]
        return [self.bold("Required, but not supplied whole"), *table(rows, "ll")] if rows else []

    def differences(self, room: int) -> list[Block]:
        """In full if there is room. Otherwise a convention gets a line, and each of the others its plainest example."""
        groups = differences.groups(self.record, differences.mismatches(self.record))
        blocks = [self._in_full(group) for group in groups]
        if self.verbose or len(groups) < 2 or _height(blocks) <= room:
            return blocks
        serious = [group for group in groups if group.kind != "convention"]
        conventions = self._conventions([group for group in groups if group.kind == "convention"])
        for form in _EVER_BRIEFER:
            blocks = [*self._serious(serious, *form), conventions, [self.dim(self._how_to_see_more())]]
            if _height(blocks) <= room:
                break
        return blocks

    def _how_to_see_more(self) -> str:
        way = "--verbose" if self.accept_as == _FLAG else "`regcheck compare --verbose`"
        return f"{way} shows every difference, with its R code and the fix."

    def _in_full(self, group: Group) -> Block:
        shown = group.checks[: None if self.verbose else MOST_ROWS]
        headings = ["", "", *differences.headings(shown)[2:]]
        rows = table([headings, *map(differences.difference_row, shown)], "llrrrl")
        if hidden := len(group.checks) - len(shown):
            rows.append(f"  and {hidden:,} more" + ("; --verbose lists them all" if self.accept_as == _FLAG else ""))
        first = shown[0]
        advice = "If deliberate: " if group.accept else "If known: "
        advice += self.accept_as.format(group.accept or f"{first['case']}/{first['quantity']}")
        return [
            self.bold(group.heading),
            *_wrapped(group.explanation),
            self.paint(rows[0], _DIM),
            *rows[1:],
            *(_wrapped(f"Fix: {group.fix}") if group.fix else []),
            *([] if "by_r" in first else [self.dim(f"  R: {first['r_code']}")]),
            self.dim(f"  {advice}"),
        ]

    def _serious(self, groups: list[Group], with_fixes: bool, is_spaced: bool, most: int) -> list[Block]:
        """Every bug, and at most so many groups of each other kind."""
        blocks = []
        for kind in dict.fromkeys(group.kind for group in groups):
            members = [group for group in groups if group.kind == kind]
            shown = members if kind == "bug" else members[:most]
            for group in shown:
                text = group.explanation + (f" Fix: {group.fix}" if group.fix and with_fixes else "")
                first, *rest = _wrapped(f"{group.heading}: {text}", "")
                bold = self.bold(group.heading) + first.removeprefix(group.heading)
                blocks.append([bold, *rest, _example(group.checks[0])])
            if hidden := sum(len(group.checks) for group in members[len(shown) :]):
                blocks[-1].append(f"and {hidden:,} more {'with other patterns' if kind == 'pattern' else kind}")
        return blocks if is_spaced else [[line for block in blocks for line in block]]

    def _conventions(self, groups: list[Group]) -> Block:
        """As the lines of regcheck.toml that would accept them."""
        if not groups:
            return []
        total = len({id(check) for group in groups for check in group.checks})
        heading = f"{counted(len(groups), 'convention')} in {counted(total, 'difference')}."
        if self.accept_as != _FLAG:
            advice = f"If one is deliberate: {self.accept_as.format(groups[0].accept)}"
            return [self.bold(f"{heading} {advice}"), *(f"  {group.accept}: {group.explanation}" for group in groups)]
        lines = [f"  {group.accept} = {_toml_text(group.explanation)}  # {len(group.checks):,}" for group in groups]
        return [self.bold(f"{heading} Accept those that are deliberate in regcheck.toml:"), "  [accept]", *lines]


def _toml_text(text: str) -> str:
    return '"{}"'.format(text.replace('"', "'"))


def _example(check: Check) -> str:
    case, name, yours, expected, _, notes = differences.difference_row(check)
    reference = wording.reference_name([check], heading=True)
    verdict = notes if "possible" in check["worst"] else f"{reference} {expected}"
    return printable(f"    {case}  {name}  yours {yours}, {verdict}")
