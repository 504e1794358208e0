"""Markdown that fits a pull request or a job summary."""

import re
from collections.abc import Iterator, Sequence

from regcheck.errors import counted, listed, printable
from regcheck.reports import differences, wording
from regcheck.verdict.record import Record

MOST_ROWS = 10
MOST_CASES = 60
MOST_CHARACTERS = 60_000  # GitHub takes 65,536 in a comment


def escaped(text: str) -> str:
    """Text stays text: no markup, links, mentions, issue references or formulas."""
    text = re.sub(r"[\\`*\[\]|~$!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # Hosts link these even when escaped. A word joiner, which has no width, stops them.
    return re.sub(r"@|#(?=\d)|:(?=//)|(?i:www)(?=\.)", "\\g<0>\u2060", text)


def markdown_table(headings: Sequence[str], rows: Sequence[Sequence[str]], most: int | None = None) -> str:
    """Cells are taken as Markdown."""
    lines = [f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows[:most])]
    return "\n".join(lines) + (f"\n\nand {len(rows) - most:,} more." if most and len(rows) > most else "")


def markdown_report(record: Record) -> str:
    text = ""
    for block in _blocks(record):
        if len(text) + len(block) > MOST_CHARACTERS:
            return text + "The rest is cut to fit a comment. The HTML and JSON reports are whole.\n"
        text += block + "\n\n"
    return text[:-1]


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]], most: int = MOST_ROWS) -> str:
    return markdown_table(headings, [[escaped(cell[:200]) for cell in row] for row in rows], most)


def _blocks(record: Record) -> Iterator[str]:
    yield f"## {wording.verdict_word(record)}: {escaped(wording.title(record))}"
    yield escaped(wording.totals(record)) + "."
    for fault in wording.faults(record):
        what, *log = fault.splitlines()
        yield "\n".join([f"**{escaped(what)}**", *(f"> {escaped(line[:200])}  " for line in log[-MOST_ROWS:])])
    if notes := wording.notes(record):
        yield "\n".join(f"- {escaped(note)}" for note in notes)
    checks = wording.checks_by_case(record)
    failing, rest = (
        [wording.case_row(case, checks[case["case"]]) for case in record["cases"] if case["fails"] == fails]
        for fails in (True, False)
    )
    if failing:
        yield _table(["case", "outcome", ""], failing, MOST_CASES)
    for heading, changes in wording.changes(record):
        yield f"### {escaped(heading)}"
        yield _table(wording.CHANGE_HEADINGS, [wording.change_row(change) for change in changes], 2 * MOST_ROWS)
    for group in differences.groups(record, differences.mismatches(record)):
        yield f"### {group.heading}"
        accept = f" If deliberate: `--accept {group.accept}`" if group.accept else ""
        yield escaped(f"{group.explanation} {group.fix}".strip()) + accept
        yield _table(differences.headings(group.checks), [differences.difference_row(check) for check in group.checks])
    if missing := wording.required_but_missing(record):
        yield "### Required, but not supplied whole"
        yield _table(["quantity", "cases"], [[name, listed(ids)] for name, ids in missing.items()])
    if rest := [row for row in rest if row[1:] != ["-", ""]]:
        summary = f"<details><summary>{counted(len(rest), 'case')} without a failure</summary>"
        yield f"{summary}\n\n{_table(['case', 'outcome', ''], rest, MOST_CASES)}\n\n</details>"
