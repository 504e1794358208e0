"""`record`."""

from argparse import Namespace
from pathlib import Path

from regcheck.capture.folders import job_from_files, record, record_again
from regcheck.cli import console
from regcheck.errors import RegcheckError, printable
from regcheck.model.case import About
from regcheck.reports.reference import recording_note
from regcheck.store.suite import Suite

_FOR_NEW_CASES = ["out", "weights", "new_data", "level", "cluster", "encoding", "tag", "purpose", "source", "licence"]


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
    job = job_from_files(data, formula, arguments.weights, arguments.new_data, level, arguments.cluster)
    about = About(arguments.purpose or "", arguments.tag or (), arguments.source or "", arguments.licence or "")
    with console.progress("Recording"):
        record(job, about, Path(arguments.out), replace=arguments.force)
    suite = Suite(arguments.out)
    console.say(recording_note(suite[suite.ids[0]]))
    console.say(printable(f"Use it with --fixtures {arguments.out}"))
    return 0


def _again(suites: list[Suite]) -> int:
    for suite in suites:
        for id in suite.ids:
            with console.progress(f"Recording {printable(id)}"):
                record_again(suite.folder(id), suite.folder(id).path)
            console.say(recording_note(suite[id]))
    return 0
