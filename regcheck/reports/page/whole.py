"""The page from top to bottom."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path

from regcheck.errors import counted, listed
from regcheck.model.quantities import QUANTITIES
from regcheck.reports import differences, wording
from regcheck.reports.page import evidence
from regcheck.reports.page.grid import grid
from regcheck.reports.page.markup import facts, log, table, tag, text
from regcheck.reports.plots import panels, svg
from regcheck.reports.plots.chart import Drawing
from regcheck.reports.plots.plotted import Plotted
from regcheck.results.answers import Answer
from regcheck.store.suite import Suite
from regcheck.verdict.record import Record

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_HOW_TO_READ = (
    "In the plots, the right answers are blue, and yours are orange crosses and dashes. "
    "A case's SHA-256 is that of its data file as regcheck export writes it."
)


def html_report(record: Record, suite: Suite, answers: Mapping[str, Answer]) -> str:
    heading = f"{wording.verdict_word(record)}: {wording.title(record)}"
    findings = list(_findings(record))
    sections = ["Digits of agreement", *["Differences"] * bool(findings), "Cases", "What was run"]
    parts = [
        '<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">',
        "<meta name=generator content=regcheck>",
        f'<meta http-equiv=Content-Security-Policy content="{_POLICY}">{tag("title", heading)}',
        f"<style>{Path(__file__).with_name('style.css').read_text()}</style>",
        f"<header class={'passed' if record['passed'] else 'failed'}>{tag('h1', heading)}",
        *(tag("p", line) for line in (wording.totals(record) + ".", *wording.notes(record))),
        *map(log, wording.faults(record)),
        f"<nav>{''.join(f'<a href=#{name.split()[0].lower()}>{name}</a>' for name in sections)}</nav></header>",
        "<h2 id=digits>Digits of agreement</h2>",
        *grid(record),
        "<div id=differences>",
        *findings,
        "</div><h2 id=cases>Cases</h2>",
        *_cases(record, suite, answers),
        "<h2 id=what>What was run</h2>",
        _provenance(record),
    ]
    return "\n".join(parts) + "\n</html>\n"


def _findings(record: Record) -> Iterator[str]:
    for heading, changes in wording.changes(record):
        yield tag("h2", heading) + table(wording.CHANGE_HEADINGS, map(wording.change_row, changes))
    for verdict, heading in (("mismatch", "Differences, by cause"), ("accepted", "Accepted differences")):
        checks = [check for check in record["checks"] if check["verdict"] == verdict]
        if checks:
            yield tag("h2", heading)
        for group in differences.groups(record, checks):
            yield from _group(group, may_accept=verdict == "mismatch")
    if missing := wording.required_but_missing(record):
        yield "<h2>Required, but not supplied whole</h2>"
        yield table(["quantity", "cases"], [[name, ", ".join(ids)] for name, ids in missing.items()], "facts")


def _group(group: differences.Group, may_accept: bool) -> Iterator[str]:
    yield tag("h3", group.heading) + tag("p", f"{group.explanation} {group.fix}")
    headings = differences.headings(group.checks)
    rows = [differences.difference_row(check) for check in group.checks]
    yield table(headings, rows[:8], "differences")
    if rest := rows[8:]:
        yield f"<details><summary>{len(rest):,} more</summary>{table(headings, rest, 'differences')}</details>"
    if code := group.checks[0].get("r_code"):
        yield f"<p class=muted>The first, in R: {tag('code', code)}</p>"
    if group.accept and may_accept:
        yield f"<p class=muted>If deliberate: {tag('code', f'--accept {group.accept}')}</p>"


def _cases(record: Record, suite: Suite, answers: Mapping[str, Answer]) -> Iterator[str]:
    checks_by_case = wording.checks_by_case(record)
    opened = next((case for case in record["cases"] if case["fails"]), None)
    drawn: list[Drawing] = []
    yield tag("p", _HOW_TO_READ, "muted")
    for number, result in enumerate(record["cases"]):
        if result["status"] == "missing":
            continue
        checks = checks_by_case[result["case"]]
        id, outcome, detail = wording.case_row(result, checks)
        case, opened = suite[id], opened or result
        yield "<details class=case open>" if result is opened else "<details class=case>"
        yield f"<summary>{tag('b', id)} {outcome}: {text(detail)}</summary>"
        yield f"<p id=case-{number}>{text(case.purpose)}</p>"
        if "\n" in result.get("reason", ""):
            yield log(result["reason"])
        yield evidence.about_the_data(case, checks)
        if supplied := answers.get(id, Answer()).values:
            yield evidence.coefficient_table(case, supplied, checks, record["tolerance"]["rtol"])
            plotted = Plotted(case, supplied)
            drawn += (drawings := panels.drawings(plotted))
            yield f"<div class=plots>{''.join(map(svg.inline, drawings))}</div>{tag('p', plotted.remark, 'muted')}"
        yield "</details>"
    yield f"<svg class=symbols aria-hidden=true>{svg.symbols(drawn)}</svg>"


def _provenance(record: Record) -> str:
    tolerance = record["tolerance"]
    rule = f"|yours - right| <= {tolerance['rtol']:g} * |right| + {tolerance['noise_factor']:g} * noise, for each"
    rule += " element, where right is R's value or the exact answer." if "R" in record["versions"] else " element."
    rule += " Counts are exact. A p-value's rtol is multiplied by max(1, |ln p|)."
    rule += "".join(
        f" For {name}, rtol is at least {q.least_rtol:g}." for name, q in QUANTITIES.items() if q.least_rtol
    )
    pairs = [
        ("Implementation", record["implementation"]),
        *((f"meta.{key}", value) for key, value in record["results"]["meta"].items() if key not in ("name", "version")),
        *record["versions"].items(),
        ("Written", f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"),
        ("Selected", counted(len(record["cases"]), "case")),
        ("Tolerance", rule),
        ("Required", listed(record["required"], 100) or "nothing"),
        *(("Accepted", f"{each['name']}: {each['reason'] or 'no reason given'}") for each in record["acceptances"]),
        *([] if record["acceptances"] else [("Accepted", "nothing")]),
        *([("Baseline", record["baseline"]["name"])] if record["baseline"] else []),
        *(("Input", f"{each['name']}, SHA-256 {each['sha256']}") for each in record["inputs"]),
    ]
    return facts(pairs)
