"""`list`, `show` and `export`."""

import json
from argparse import Namespace
from pathlib import Path

from regcheck.cli import console
from regcheck.cli.settings import Settings, load_settings
from regcheck.errors import counted, printable
from regcheck.files import write_whole
from regcheck.model.case import Case
from regcheck.model.quantities import find_quantity
from regcheck.reports import listing, reference
from regcheck.store.suite import Suite


def list_command(arguments: Namespace) -> int:
    if arguments.what == "cases":
        settings = load_settings(arguments)
        headings, *rows = listing.case_rows(_selected(Suite(settings.fixtures), settings))
    else:
        headings, *rows = listing.quantity_rows() if arguments.what == "quantities" else listing.cause_rows()
    as_objects = [dict(zip(headings, row, strict=True)) for row in rows]
    console.say(json.dumps(as_objects, indent=1) if arguments.json else listing.for_terminal(headings, rows))
    return 0


def show_command(arguments: Namespace) -> int:
    suite = Suite(load_settings(arguments).fixtures)
    case = suite[suite.find(arguments.id)]
    quantities = [find_quantity(name) for name in arguments.quantities]
    if arguments.plot:
        from regcheck.reports.plots.figure import plot_file

        write_whole(arguments.plot, plot_file(case, Path(arguments.plot).suffix))
    console.say(reference.in_full(case, quantities) if quantities else reference.overview(case))
    return 0


def export_command(arguments: Namespace) -> int:
    from regcheck.reports import export
    from regcheck.verdict.rules import Rules

    settings, folder = load_settings(arguments), Path(arguments.folder)
    suite = Suite(settings.fixtures)
    cases = _selected(suite, settings)
    contents = export.data_files(cases)
    lines = [
        f"Wrote {counted(len(cases), 'case')} to {folder}: cases.jsonl, data/ and results.csv.",
        f"Fill in any of the values, then run: regcheck compare {folder / 'results.csv'}",
    ]
    if arguments.expected:
        rtol = Rules(suite, (), {}, settings.rtol).rtol
        contents |= export.vector_files(cases, rtol)
        lines.append(f"For a native test, design/ has the models, and expected.csv the ranges at rtol {rtol:g}.")
    export.write_files(contents, folder, arguments.force)
    console.say("\n".join(map(printable, lines)))
    return 0


def _selected(suite: Suite, settings: Settings) -> list[Case]:
    return [suite[id] for id in suite.select(settings.case, settings.tag)]
