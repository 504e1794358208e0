"""`compare` and `run`."""

import os
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from regcheck.cli import console
from regcheck.cli.settings import Settings, load_settings
from regcheck.errors import RegcheckError, printable
from regcheck.files import write_whole
from regcheck.reports.formats import check_report_name, json_report, report_text
from regcheck.reports.terminal import log_lines, terminal_report
from regcheck.results.sources import Source
from regcheck.store.suite import Suite
from regcheck.verdict.assemble import reach_verdict
from regcheck.verdict.rules import Rules


def compare_command(arguments: Namespace) -> int:
    task = _Task(load_settings(arguments), reads=arguments.results, writes=[])
    return task.finish([Source.from_path(path) for path in arguments.results])


def run_command(arguments: Namespace) -> int:
    from concurrent.futures import ThreadPoolExecutor

    from regcheck.adapters.bundled import bundled_command
    from regcheck.runner.adapter import DEFAULT_TIMEOUT, ask
    from regcheck.runner.process import Command

    if arguments.adapter and arguments.bundled:
        raise RegcheckError("there are two implementations to run", "Give either --with NAME or -- COMMAND.")
    settings = load_settings(arguments)
    timeout = DEFAULT_TIMEOUT if settings.timeout is None else settings.timeout
    if not timeout > 0:
        raise RegcheckError(f"the timeout is {timeout:g} seconds, but must be above 0")
    task = _Task(settings, reads=[], writes=[arguments.output] if arguments.output else [])
    command = Command(arguments.adapter) if arguments.adapter else bundled_command(arguments.bundled or "core")
    with ThreadPoolExecutor() as meanwhile, console.progress("Running cases") as progress:
        if not arguments.adapter:  # bundled adapters are slow to start, and each leaves something to explain
            meanwhile.submit(import_module, "regcheck.explain.search")
        results, remark = ask(command, task.suite, task.selected, timeout, progress)
    if remark:
        what, _, log = remark.partition("\n")
        console.remark("\n".join([f"regcheck: {printable(what)}", *log_lines(log)]))
    if arguments.output:
        write_whole(arguments.output, results)
    return task.finish([Source("the adapter's answers", results)])


class _Task:
    """Everything that can be refused before the work starts."""

    def __init__(self, settings: Settings, reads: Sequence[str], writes: Sequence[str]) -> None:
        for path in settings.report:
            check_report_name(path)
        taken = {os.path.realpath(path) for path in (*reads, settings.baseline) if path}
        for path in (*writes, *dict.fromkeys(settings.report)):
            if os.path.realpath(path) in taken:
                raise RegcheckError(f"writing {path} would replace a file that this run needs", "Choose another name.")
            taken.add(os.path.realpath(path))
        self.settings = settings
        self.suite = Suite(settings.fixtures)
        self.selected = self.suite.select(settings.case, settings.tag)
        self.rules = Rules(self.suite, settings.require, settings.accept, settings.rtol)
        self.baseline = Source.from_path(settings.baseline) if settings.baseline else None

    def finish(self, sources: Sequence[Source]) -> int:
        record = reach_verdict(sources, self.suite, self.selected, self.rules, self.baseline)
        console.say(
            json_report(record)[:-1]
            if self.settings.json
            else terminal_report(record, console.wants_colour(), verbose=self.settings.verbose)
        )
        for path in self.settings.report:
            with console.progress(f"Writing {printable(path)}"):
                write_whole(path, report_text(record, path, self.suite))
        return 0 if record["passed"] else 1
