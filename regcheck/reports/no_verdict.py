"""Each kind of report, for a run that reached no verdict."""

import html
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from regcheck.errors import RegcheckError, printable
from regcheck.files import decode
from regcheck.reports.formats import json_report
from regcheck.reports.junit import no_verdict_junit
from regcheck.reports.markdown import escaped
from regcheck.verdict.known import cases_of
from regcheck.verdict.record import FORMAT, listed_in

HEADING = "NO VERDICT"


def no_verdict_text(error: RegcheckError, path: str, earlier: bytes) -> str | None:
    """None where the file is no report, and must be left alone. `earlier` is what it holds now."""
    lines = [printable(line) for line in (error.message, error.hint) if line]
    match Path(path).suffix.casefold():
        case ".xml":
            return no_verdict_junit(f"{HEADING}: {lines[0]}", lines)
        case ".md":
            return "\n\n".join([f"## {HEADING}", *map(escaped, lines)]) + "\n"
        case ".html":
            body = "".join(f"<p>{html.escape(line)}</p>" for line in lines)
            return f"<!doctype html>\n<meta charset=utf-8><title>regcheck: {HEADING}</title><h1>{HEADING}</h1>{body}\n"
        case ".json":
            return _record(error, earlier)
    return None


def _record(error: RegcheckError, earlier: bytes) -> str | None:
    """The record that it replaces may be someone's baseline, so it keeps what a baseline needs."""
    old: Any = {}
    with suppress(ValueError, RecursionError):
        old = json.loads(decode(earlier))
    is_record = isinstance(old, dict) and "passed" in old
    if not is_record and earlier.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"{", b"["):
        return None
    old = old if is_record else {}
    record = {
        "format": old.get("format", FORMAT),
        "passed": False,
        "no_verdict": {"message": error.message, "hint": error.hint},
        "cases": [],
        "checks": [],
        "baseline_cases": cases_of(old),
        "quantities": listed_in(old, "quantities"),
        "results": old.get("results", {}),
    }
    return json_report(record)
