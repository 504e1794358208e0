"""`fuzz`."""

import os
import shlex
import signal
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from regcheck.cli import console
from regcheck.cli.judging import adapter_command, adapter_timeout
from regcheck.cli.outputs import Outputs
from regcheck.cli.settings import load_settings
from regcheck.errors import RegcheckError
from regcheck.files import write_whole
from regcheck.fuzz.bug_report import bug_report
from regcheck.fuzz.examiner import Examiner
from regcheck.fuzz.finding import Finding, finding_of
from regcheck.fuzz.hunt import Hunt
from regcheck.fuzz.record import record_of
from regcheck.fuzz.summary import summary_of, terminal_summary
from regcheck.fuzz.survey import Survey
from regcheck.reports.formats import json_report
from regcheck.store.suite import Suite

REPORT_FILE = "report.md"


def fuzz_command(arguments: Namespace) -> int:
    # The reports that regcheck.toml names are those of `run`, and must not be replaced.
    settings, out = load_settings(arguments)._replace(report=arguments.report or ()), Path(arguments.out)
    _check(arguments, out)
    suite = Suite(settings.fixtures) if arguments.case or arguments.tag or arguments.fixtures is not None else None
    cases = [suite[id] for id in suite.select(settings.case, settings.tag)] if suite else []
    outputs = Outputs(settings, command=arguments.adapter, suite=suite)
    examiner = Examiner(adapter_command(arguments), adapter_timeout(settings), settings.accept or {}, settings.rtol)
    asked, stop = len(cases) or arguments.problems, _Stop()

    with console.progress("Trying problems") as progress:
        survey = Survey(examiner, lambda done: progress(done, asked))
        with stop.allowed():
            survey.of_cases(cases) if cases else survey.of_generated(asked, arguments.seed)
    if stop.is_asked and not survey.outcomes:
        raise KeyboardInterrupt
    findings, same_as_r = _findings(survey, examiner, out, stop)
    summary = summary_of(survey, asked, None if cases else arguments.seed, findings, out)
    summary |= {"same_as_r": same_as_r, "interrupted": stop.is_asked}
    record, shown, answers = record_of(survey, findings, examiner, summary)
    for finding in findings:
        _save(finding, out / finding.case.id, record["implementation"])

    again = _run_command(arguments)
    console.say(
        json_report(record)[:-1]
        if settings.json
        else terminal_summary(record, findings, again, console.wants_colour(), settings.verbose)
    )
    outputs.write_reports(record, shown, answers)
    return 128 + signal.SIGINT if stop.is_asked else 0 if record["passed"] else 1


class _Stop:
    """Ctrl-C ends the search, and what has been found is still saved."""

    is_asked = False

    @contextmanager
    def allowed(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self.is_asked = True


def _check(arguments: Namespace, out: Path) -> None:
    if arguments.problems < 1:
        raise RegcheckError(f"--problems is {arguments.problems}, but must be at least 1")
    nearest = next(path for path in (out.absolute(), *out.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        problem = "cannot be written to" if nearest.is_dir() else "is not a folder"
        raise RegcheckError(f"cannot save faults in {out}: {nearest} {problem}", "Choose another --out.")


def _findings(survey: Survey, examiner: Examiner, out: Path, stop: _Stop) -> tuple[list[Finding], int]:
    """Also counts the problems that turn out to be no fault, since R gives the same values."""
    outcomes, findings = survey.having("judged", "error"), list[Finding | None]()
    failing = [outcome for outcome in outcomes if outcome.symptoms]
    # A fault that R withdraws may have hidden another, so the run passes only when no failure is left.
    while not any(findings) and any(outcome.symptoms for outcome in failing):
        hunt = None
        while hunt is None:  # even after Ctrl-C, the failures have to be grouped
            with stop.allowed():
                hunt = Hunt(examiner, outcomes)
        with stop.allowed(), console.progress("Shrinking faults") as progress:
            if not stop.is_asked:
                hunt.shrink(progress)
        faults, findings = hunt.faults(), []
        with console.progress("Confirming faults") as progress:
            while (done := len(findings)) < len(faults):
                progress(done, len(faults))
                with stop.allowed():
                    findings.append(finding_of(*faults[done], examiner, out, ask_r=not stop.is_asked))
    return list(filter(None, findings)), sum(outcome.is_like_r for outcome in failing)


def _save(finding: Finding, folder: Path, implementation: str) -> None:
    from regcheck.store.write import write_case

    if not folder.exists():
        write_case(finding.case, folder)
    if not os.path.lexists(folder / REPORT_FILE):
        write_whole(folder / REPORT_FILE, bug_report(finding, implementation))


def _run_command(arguments: Namespace) -> str:
    saved = load_settings(Namespace())
    words: Sequence[str] = [
        *("regcheck", "run", "--fixtures", arguments.out),
        *(["--case", "*"] if saved.case or saved.tag else []),  # or that selection would hide the saved cases
        *(word for name in arguments.accept or () if "/" not in name for word in ("--accept", name)),
        *(["--timeout", f"{arguments.timeout:g}"] if arguments.timeout else []),
        *(["--", *arguments.adapter] if arguments.adapter else ["--with", arguments.bundled or "core"]),
    ]
    return shlex.join(words)
