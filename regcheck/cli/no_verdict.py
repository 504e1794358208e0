"""When a command ends with no verdict, its reports say so, or CI would publish those of the run before."""

import os
from collections.abc import Sequence
from contextlib import suppress

from regcheck.cli.outputs import files_named_by, identities
from regcheck.cli.settings import salvage
from regcheck.errors import RegcheckError
from regcheck.files import read_bytes, write_whole
from regcheck.reports.no_verdict import no_verdict_text


def write_no_verdict(words: Sequence[str], error: RegcheckError) -> None:
    """The command line and the settings may be what is at fault, so both are read with the fewest assumptions."""
    if words[0] in ("list", "show", "export", "record"):
        return
    reports, others = _reports_among(words)
    if not reports and words[0] != "fuzz":
        reports = salvage("report")
    inputs = identities([*others, *files_named_by(others), *salvage("baseline")])
    for path in reports:
        if inputs.isdisjoint(identities([path])) and _is_of_its_kind(path):
            with suppress(RegcheckError):  # the first error is the one to show
                earlier = read_bytes(path) if os.path.isfile(path) else b""
                if text := no_verdict_text(error, path, earlier):
                    write_whole(path, text)


def _reports_among(words: Sequence[str]) -> tuple[list[str], list[str]]:
    reports: list[str] = []
    others: list[str] = []
    rest = iter(words)
    for word in rest:
        flag, _, value = word.partition("=")
        if word == "--":
            others += rest
        elif flag == "--report":
            reports.append(value or next(rest, ""))
        else:
            others.append(value if word.startswith("-") and value else word)
    return reports, others


def _is_of_its_kind(path: str) -> bool:
    """As against a link that leads to some other file, such as a case's data."""
    return "\0" not in path and os.path.splitext(os.path.realpath(path))[1] == os.path.splitext(path)[1]
