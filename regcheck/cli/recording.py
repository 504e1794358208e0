"""`record`."""

from argparse import Namespace
from pathlib import Path

from regcheck.capture.folders import About, job_from_files, record, record_again
from regcheck.cli import console
from regcheck.errors import RegcheckError, printable
from regcheck.reports.reference import recording_note
from regcheck.store.suite import Suite

_FOR_NEW_CASES = ["out", "weights", "new_data", "level", "tag", "purpose", "source", "licence"]


def record_command(arguments: Namespace) -> int:
    is_new = any(getattr(arguments, flag) is not None for flag in _FOR_NEW_CASES)
    if not is_new and all(Path(word).is_dir() for word in arguments.inputs):
        return _again([Suite(folder) for folder in arguments.inputs])
    if len(arguments.inputs) != 2 or not arguments.out:
        raise RegcheckError(
            "record needs a data file, a formula in quotes and --out, or else folders of existing cases",
            "For example: regcheck record data.csv 'y ~ x' --out cases/mine",
        )
    level = 0.95 if arguments.level is None else arguments.level
    data, formula = arguments.inputs
    job = job_from_files(data, formula, arguments.weights, arguments.new_data, level)
    about = About(arguments.purpose or "", arguments.tag or (), arguments.source or "", arguments.licence or "")
    with console.progress("Measuring noise in R") as progress:
        record(job, about, Path(arguments.out), progress, replace=arguments.force)
    suite = Suite(arguments.out)
    console.say(recording_note(suite[suite.ids[0]]))
    console.say(printable(f"Use it with --fixtures {arguments.out}"))
    return 0


def _again(suites: list[Suite]) -> int:
    for suite in suites:
        for id in suite.ids:
            with console.progress(f"Recording {printable(id)}") as progress:
                record_again(suite[id], suite[id].folder.path, progress)
            console.say(recording_note(Suite(suite[id].folder.path)[id]))
    return 0
