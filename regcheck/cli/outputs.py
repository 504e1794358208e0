"""The files that a command writes. None of them may be one that it reads."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from regcheck.cli import console
from regcheck.cli.settings import FILE, Settings
from regcheck.errors import RegcheckError, printable
from regcheck.files import write_whole
from regcheck.reports.formats import check_report_name, report_text
from regcheck.results.answers import Answer
from regcheck.store import folder
from regcheck.store.suite import Suite
from regcheck.verdict.record import Record


class Outputs:
    """Refuses, before any work is done, a name that would destroy something or that cannot be written."""

    def __init__(
        self,
        settings: Settings,
        *,
        reads: Sequence[str] = (),
        writes: Sequence[str] = (),
        command: Sequence[str] = (),
        suite: Suite | None = None,
    ) -> None:
        self.reports = list(dict.fromkeys(settings.report))
        for path in self.reports:
            check_report_name(path)
        if not (paths := [*writes, *self.reports]):
            return
        taken = identities([*reads, FILE, settings.baseline, *files_named_by(command)])
        if suite and any(map(os.path.lexists, paths)):
            taken |= identities(_files_of_cases(suite))
        for path in paths:
            if not taken.isdisjoint(own := identities([path])):
                raise RegcheckError(f"writing {path} would replace a file that this run needs", "Choose another name.")
            _check_writable(path)
            taken |= own

    def write_reports(self, record: Record, suite: Suite, answers: Mapping[str, Answer]) -> None:
        for path in self.reports:
            with console.progress(f"Writing {printable(path)}"):
                write_whole(path, report_text(record, path, suite, answers))


def identities(paths: Iterable[str | None]) -> set[object]:
    """Equal for two names of one file, through links of either kind. `-` is standard input."""
    found: set[object] = set()
    for path in filter(None, paths):
        with suppress(OSError, ValueError):
            if path != "-" and not os.path.exists(path):
                found.add(os.path.realpath(path))
            elif stat.S_ISREG((status := os.stat(0 if path == "-" else path)).st_mode):
                found.add((status.st_dev, status.st_ino))
    return found


def files_named_by(command: Sequence[str]) -> Iterator[str]:
    """The files that a command line may run or read: `a.py`, `--script=a.py`, `sh -c "python a.py"`, `-m a`."""
    if not command:
        return
    import re
    import shutil

    words = {
        *command,
        *(part for word in command for part in (word.partition("=")[2], *re.split(r"[\s=;&|<>()'\"]", word))),
    }
    modules = {word.replace(".", "/") + ending for word in words for ending in (".py", "/__main__.py", ".js")}
    yield from filter(os.path.isfile, {*words, *modules, shutil.which(command[0]) or ""})


def _check_writable(path: str) -> None:
    if os.path.isdir(path):
        raise RegcheckError(f"cannot write {path}: it is a folder", "Give the name of a file.")
    if not os.path.exists(path) or os.path.isfile(path):  # a device needs no room in its folder
        parent = next(each for each in Path(os.path.realpath(path)).parents if os.path.exists(each))
        if not (parent.is_dir() and os.access(parent, os.W_OK)):
            raise RegcheckError(f"cannot write {path}: {parent.name} is not a folder that can be written to")


def _files_of_cases(suite: Suite) -> Iterator[str]:
    names = [name for key, name in vars(folder).items() if key.endswith("_FILE")]
    paths = (os.path.join(suite.folder(id).path, name) for id in suite.ids for name in names)
    return filter(os.path.lexists, paths)
