"""`compare` and `run`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from regcheck.cli import console
from regcheck.cli.outputs import Outputs
from regcheck.cli.settings import Settings, load_settings
from regcheck.errors import RegcheckError
from regcheck.files import write_whole
from regcheck.reports.formats import json_report
from regcheck.reports.terminal import log_lines, terminal_report
from regcheck.results.answers import Results
from regcheck.results.sources import Source
from regcheck.store.suite import Suite
from regcheck.verdict.assemble import check_requirements, verdict_on
from regcheck.verdict.rules import Rules

if TYPE_CHECKING:
    from regcheck.runner.adapter import AdapterRun
    from regcheck.runner.process import Command


def compare_command(arguments: Namespace) -> int:
    task = _Task(load_settings(arguments), reads=arguments.results)
    return task.finish(Results([Source.from_path(path) for path in arguments.results], task.suite, task.selected))


def run_command(arguments: Namespace) -> int:
    from concurrent.futures import ThreadPoolExecutor

    from regcheck.runner.adapter import AdapterRun

    settings, output = load_settings(arguments), arguments.output
    timeout = adapter_timeout(settings)
    task = _Task(settings, writes=[output] if output else [], command=arguments.adapter)
    check_requirements(task.suite, task.selected, task.rules)
    command = adapter_command(arguments)
    with ThreadPoolExecutor() as meanwhile, console.progress("Running cases") as progress:
        if not arguments.adapter:  # bundled adapters are slow to start, and each leaves something to explain
            meanwhile.submit(import_module, "regcheck.explain.stages")

        def on_answer(_: str) -> None:
            progress(len(run.replies.answers), len(task.selected))

        run: AdapterRun = AdapterRun(command, task.suite, task.selected, timeout, on_answer)
        _ask(run, output)
    if run.replies.has_log and not run.replies.has_problem:
        console.remark("\n".join(["regcheck: the adapter printed lines that are not answers", *log_lines(run.log)]))
    saved = run.replies.saved() if output else None
    if saved:
        write_whole(output, saved)
    return task.finish(run.replies.results(saved=saved))


def adapter_command(arguments: Namespace) -> Command:
    from regcheck.adapters.bundled import bundled_command
    from regcheck.runner.process import Command

    if arguments.adapter and arguments.bundled:
        raise RegcheckError("there are two implementations to run", "Give either --with NAME or -- COMMAND.")
    return Command(arguments.adapter) if arguments.adapter else bundled_command(arguments.bundled or "core")


def adapter_timeout(settings: Settings) -> float:
    from regcheck.runner.adapter import DEFAULT_TIMEOUT

    timeout = DEFAULT_TIMEOUT if settings.timeout is None else settings.timeout
    if not timeout > 0:
        raise RegcheckError(f"the timeout is {timeout:g} seconds, but must be above 0")
    return timeout


def _ask(run: AdapterRun, output: str | None) -> None:
    """A run that is interrupted still saves what was answered, marked so that it cannot pass."""
    try:
        run.ask()
    except BaseException:
        if output and run.replies.answers:
            run.replies.add_fault("the run was stopped before its end")
            write_whole(output, run.replies.saved())
        raise


class _Task:
    """Everything that can be refused before the work starts."""

    def __init__(
        self, settings: Settings, reads: Sequence[str] = (), writes: Sequence[str] = (), command: Sequence[str] = ()
    ) -> None:
        self.settings = settings
        self.suite = Suite(settings.fixtures)
        self.outputs = Outputs(settings, reads=reads, writes=writes, command=command, suite=self.suite)
        self.selected = self.suite.select(settings.case, settings.tag)
        self.rules = Rules(self.suite, settings.require, settings.accept, settings.rtol)
        self.baseline = Source.from_path(settings.baseline) if settings.baseline else None

    def finish(self, results: Results) -> int:
        is_brief = not (self.settings.json or self.settings.verbose or self.settings.report)
        record = verdict_on(results, self.suite, self.selected, self.rules, self.baseline, brief_if_passed=is_brief)
        console.say(
            json_report(record)[:-1]
            if self.settings.json
            else terminal_report(record, console.wants_colour(), verbose=self.settings.verbose)
        )
        self.outputs.write_reports(record, self.suite, results.answers)
        return 0 if record["passed"] else 1
