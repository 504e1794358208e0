"""`regcheck list`: what there is, for the terminal and for the docs."""

import shutil
import textwrap
from collections.abc import Iterable
from pathlib import Path

from regcheck.errors import printable
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES
from regcheck.summary import aligned

Rows = list[list[str]]

SEEN_IN = Path(__file__).parent.parent / "explain" / "seen_in.json"
"""The libraries in which the scoreboard's runs met each cause."""


def case_rows(cases: Iterable[Case]) -> Rows:
    rows = [
        [case.id, " ".join(case.tags), case.purpose or case.r_call, case.r_call, str(case.n_rows)] for case in cases
    ]
    return [["case", "tags", "purpose", "R", "rows"], *rows]


def quantity_rows() -> Rows:
    rows = [[q.name, q.axis.name, q.meaning, ", ".join(q.aliases.split()), q.r] for q in QUANTITIES.values()]
    return [["quantity", "axis", "meaning", "aliases", "R"], *rows]


def cause_rows() -> Rows:
    import json

    from regcheck.explain.catalogue import CAUSES

    seen_in = json.loads(SEEN_IN.read_bytes())
    rows = [
        [id, cause.kind, cause.explanation, cause.fix, ", ".join(seen_in.get(id, []))] for id, cause in CAUSES.items()
    ]
    return [["cause", "kind", "explanation", "fix", "seen in"], *sorted(rows)]


def for_terminal(headings: list[str], rows: Rows) -> str:
    """The first three columns, the last of them wrapped to fit."""
    rows = [list(map(printable, row[:3])) for row in (headings, *rows)]
    starts = aligned([[*row[:2], "|"] for row in rows], "lll")
    room = max(40, shutil.get_terminal_size((1000, 0)).columns - len(starts[0]))
    return "\n".join(
        start[:-1] + ("\n" + " " * (len(start) - 1)).join(textwrap.wrap(row[2], room))
        for start, row in zip(starts, rows, strict=True)
    )
