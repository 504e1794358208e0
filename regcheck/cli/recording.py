"""`record`."""

from argparse import Namespace
from pathlib import Path

from regcheck.capture.folders import check_destination, record, record_again
from regcheck.capture.jobs import Options, job_from_csv, job_from_rds
from regcheck.cli import console
from regcheck.errors import RegcheckError, printable
from regcheck.model.case import About
from regcheck.model.model import DEFAULT_LEVEL
from regcheck.reports.recording import recording_note
from regcheck.store.suite import Suite

_FOR_NEW_CASES = ["out", "weights", "new_data", "level", "cluster", "encoding", "tag", "purpose", "source", "licence"]
_R_FILES = (".rds", ".rda", ".rdata")


def record_command(arguments: Namespace) -> int:
    is_new = any(getattr(arguments, flag) is not None for flag in _FOR_NEW_CASES)
    if not is_new and all(Path(word).is_dir() for word in arguments.inputs):
        return _again([Suite(folder) for folder in arguments.inputs])
    path, *formula = arguments.inputs
    is_from_r = Path(path).suffix.casefold() in _R_FILES
    if len(formula) != (0 if is_from_r else 1) or not arguments.out:
        raise RegcheckError(
            "record needs a data file, a formula in quotes and --out; or an .rds file and --out; "
            "or else folders of existing cases",
            "For example: regcheck record data.csv 'y ~ x' --out cases/mine",
        )
    out, inputs = Path(arguments.out), [path, *filter(None, [arguments.new_data])]
    check_destination(out, replace=arguments.force, inputs=inputs)
    level = DEFAULT_LEVEL if arguments.level is None else arguments.level
    options = Options(arguments.weights, arguments.cluster, arguments.new_data, level, arguments.encoding)
    about = About(arguments.purpose or "", arguments.tag or (), arguments.source or "", arguments.licence or "")
    with console.progress("Recording"):
        job = job_from_rds(path, options) if is_from_r else job_from_csv(path, formula[0], options)
        record(job, about, out, replace=arguments.force, inputs=inputs)
    suite = Suite(out)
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
