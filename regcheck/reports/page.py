"""One self-contained HTML page: no scripts, and nothing loaded from elsewhere."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from html import escape
from pathlib import Path

from regcheck.errors import counted, listed, printable
from regcheck.model.quantities import QUANTITIES
from regcheck.reports import differences, wording
from regcheck.reports.figure import plot_file
from regcheck.store.suite import Suite
from regcheck.verdict.record import Check, Record

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_KEY = [
    ("d14", "15", "14 digits or more"),
    ("d11", "12", "11 to 13"),
    ("d8", "9", "8 to 10"),
    ("d0", "6", "fewer, yet within tolerance"),
    ("d14", "=", "no number, as in R"),
    ("mismatch", "\u00d72", "differs, with 2 digits right"),
    ("mismatch", "!", "required"),
    ("accepted", "A", "accepted"),
    ("unchecked", "?", "unchecked"),
    ("missing", "\u00b7", "not supplied"),
]


def _text(text: object) -> str:
    return escape(printable(str(text)))


def _tag(name: str, text: object, css: str = "") -> str:
    return f"<{name}{f' class={css}' if css else ''}>{_text(text)}</{name}>"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], css: str = "plain") -> str:
    body = "".join(f"<tr>{''.join(_tag('td', cell) for cell in row)}</tr>" for row in rows)
    head = "".join(_tag("th", heading) for heading in headings)
    return f"<div class=scroll><table class={css}><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"


def html_report(record: Record, suite: Suite) -> str:
    heading = f"{wording.verdict_word(record)}: {wording.title(record)}"
    parts = [
        '<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">',
        f'<meta http-equiv=Content-Security-Policy content="{_POLICY}">{_tag("title", heading)}',
        f"<style>{Path(__file__).with_suffix('.css').read_text()}</style>",
        f"<header class={'passed' if record['passed'] else 'failed'}>{_tag('h1', heading)}",
        *(_tag("p", line) for line in (wording.totals(record) + ".", *wording.notes(record))),
        "</header>",
        *_grid(record),
        *_findings(record),
        *_cases(record, suite),
        *_provenance(record),
    ]
    return "\n".join(parts) + "\n</html>\n"


def _grid(record: Record) -> Iterator[str]:
    shown = {check["quantity"] for check in record["checks"] if check["verdict"] != "missing" or check["fails"]}
    names = [name for name in QUANTITIES if name in shown]
    checks = wording.checks_by_case(record)
    yield "<h2>Digits of agreement</h2><div class=scroll><table class=grid><thead><tr><th></th>"
    yield "".join(f"<th scope=col><span>{name}</span></th>" for name in names) + "</tr></thead><tbody>"
    for number, case in enumerate(record["cases"]):
        own = {check["quantity"]: check for check in checks[case["case"]]}
        cells = "".join(_cell(own[name]) if name in own else "<td></td>" for name in names)
        if not own:
            css = "mismatch" if case["fails"] else "missing"
            cells = f"<td class={css} colspan={max(1, len(names))}>{case['status']}</td>"
        if case["status"] != "missing":
            yield f"<tr><th scope=row><a href=#case-{number}>{_text(case['case'])}</a></th>{cells}</tr>"
    yield "</tbody></table></div><p class=key>"
    yield " ".join(f"<b><span class={css}>{mark}</span>{meaning}</b>" for css, mark, meaning in _KEY) + "</p>"
    if never := [name for name in QUANTITIES if name not in shown]:
        yield _tag("p", f"Quantities not supplied for any case: {', '.join(never)}.", "muted")
    if absent := [case["case"] for case in record["cases"] if case["status"] == "missing"]:
        yield _tag("p", f"Cases not supplied: {', '.join(absent)}.", "muted")


def _cell(check: Check) -> str:
    verdict, digits = check["verdict"], check["digits"]
    css, mark = str(verdict), {"accepted": "A", "unchecked": "?", "missing": "\u00b7"}.get(verdict, "")
    if verdict == "match":
        css = next(f"d{least}" for least in (14, 11, 8, 0) if digits is None or digits >= least)
        mark = "=" if digits is None else str(int(digits))
    elif verdict == "mismatch":
        mark = f"\u00d7{int(digits or 0)}"
    elif verdict == "missing" and check["fails"]:
        css, mark = "mismatch", "!"
    about = [f"{check['quantity']}: {verdict}", *check["causes"], check.get("reason", "")]
    return f'<td class={css} title="{_text("; ".join(filter(None, about)))}">{mark}</td>'


def _findings(record: Record) -> Iterator[str]:
    for heading, changes in wording.changes(record):
        yield _tag("h2", heading) + _table(wording.CHANGE_HEADINGS, map(wording.change_row, changes))
    for verdict, heading in (("mismatch", "Differences, by cause"), ("accepted", "Accepted differences")):
        checks = [check for check in record["checks"] if check["verdict"] == verdict]
        if checks:
            yield _tag("h2", heading)
        for group in differences.groups(record, checks):
            yield _tag("h3", group.heading) + _tag("p", f"{group.explanation} {group.fix}")
            if group.accept and verdict == "mismatch":
                yield f"<p class=muted>If deliberate: <code>--accept {group.accept}</code></p>"
            rows = [differences.difference_row(check) for check in group.checks]
            yield _table(differences.DIFFERENCE_HEADINGS, rows[:8], "differences")
            if rest := rows[8:]:
                table = _table(differences.DIFFERENCE_HEADINGS, rest, "differences")
                yield f"<details><summary>{len(rest):,} more</summary>{table}</details>"
    if missing := wording.required_but_missing(record):
        yield "<h2>Required, but not supplied whole</h2>"
        yield _table(["quantity", "cases"], [[name, ", ".join(ids)] for name, ids in missing.items()], "facts")


def _cases(record: Record, suite: Suite) -> Iterator[str]:
    checks = wording.checks_by_case(record)
    opened = next((case for case in record["cases"] if case["fails"]), None)
    yield "<h2>Cases</h2>"
    for number, result in enumerate(record["cases"]):
        if result["status"] == "missing":
            continue
        id, outcome, detail = wording.case_row(result, checks[result["case"]])
        case, opened = suite[id], opened or result
        yield "<details open>" if result is opened else "<details>"
        yield f"<summary>{_tag('b', id)} {outcome}: {_text(detail)}</summary>"
        yield f"<p id=case-{number}>{_text(case.purpose)}</p><p>{_tag('code', case.r_call)}</p>"
        if "\n" in result.get("reason", ""):
            yield f"<pre>{chr(10).join(map(_text, result['reason'].splitlines()))}</pre>"
        unchecked: dict[str, list[str]] = {}
        for check in checks[id]:
            if "reason" in check and check["verdict"] != "missing":
                unchecked.setdefault(check["reason"], []).append(check["quantity"])
        yield from (_tag("p", f"Unchecked: {', '.join(names)} ({why}).", "muted") for why, names in unchecked.items())
        if any(check["compared"] for check in checks[id]):
            image = b64encode(plot_file(case, ".svg", record["results"][id])).decode()
            alt = f"Plots of {id}, with the implementation's values over R's"
            yield f'<div class=scroll><img alt="{_text(alt)}" src="data:image/svg+xml;base64,{image}"></div>'
        if case.source:
            yield _tag("p", f"Data: {case.source}. Licence: {case.licence or 'not given'}.", "muted")
        yield "</details>"


def _provenance(record: Record) -> Iterator[str]:
    tolerance = record["tolerance"]
    rule = f"|yours - R| <= {tolerance['rtol']:g} * |R| + {tolerance['noise_factor']:g} * noise, for each element."
    rule += " Counts are exact. A p-value's rtol is multiplied by max(1, |ln p|)."
    rule += "".join(
        f" For {name}, rtol is at least {q.least_rtol:g}." for name, q in QUANTITIES.items() if q.least_rtol
    )
    facts = [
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
    yield "<h2>What was run</h2><table class=facts>"
    yield "".join(f"<tr>{_tag('th', str(name)[:30])}{_tag('td', value)}</tr>" for name, value in facts) + "</table>"
