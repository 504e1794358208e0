"""The Python interface: a thin layer over what the command line uses."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from regcheck.errors import RegcheckError
from regcheck.model.case import Case
from regcheck.reports.terminal import terminal_report
from regcheck.results.objects import library_of, quantities_in_frame
from regcheck.results.sources import Source
from regcheck.store.suite import Suite
from regcheck.verdict.assemble import reach_verdict
from regcheck.verdict.record import Record
from regcheck.verdict.rules import Rules

Names = str | Iterable[str]
FilePath = str | os.PathLike[str]
ResultsLike = Mapping[str, Any] | FilePath


def cases(case: Names = (), *, tag: Names = (), fixtures: FilePath | None = None) -> list[Case]:
    """The cases that match any of the globs and carry any of the tags. Raises if a selector matches nothing."""
    suite = _suite(fixtures)
    return [suite[id] for id in suite.select(_names(case), _names(tag))]


def case(id: str, *, fixtures: FilePath | None = None) -> Case:
    suite = _suite(fixtures)
    return suite[suite.find(id)]


def compare(
    results: ResultsLike,
    *,
    case: Names = (),
    tag: Names = (),
    require: Names = (),
    accept: Names | Mapping[str, str] = (),
    rtol: float | None = None,
    baseline: ResultsLike | None = None,
    fixtures: FilePath | None = None,
) -> Record:
    """Judges a results file, or the same as a mapping, in which a fitted model may stand for a case's values.

    Raises RegcheckError where the command would exit 2.
    """
    suite = _suite(fixtures)
    rules = Rules(suite, _names(require), _reasons(accept), rtol)
    selected = suite.select(_names(case), _names(tag))
    old = None if baseline is None else _source(baseline, "baseline", suite)
    return reach_verdict([_source(results, "results", suite)], suite, selected, rules, old)


def assert_matches(
    case: Case | str,
    values: object,
    *,
    require: Names = (),
    accept: Names | Mapping[str, str] = (),
    rtol: float | None = None,
) -> None:
    """Raises AssertionError, with the report that the terminal shows, unless the values match R's for the case.

    `values` maps quantities to numbers, or is a fit from statsmodels, scikit-learn or scipy's linregress.
    """
    __tracebackhide__ = True
    try:
        suite = _suite(None) if isinstance(case, str) else Suite(holding=[case])
        id = suite.find(str(case))
        rules = Rules(suite, _names(require), _reasons(accept), rtol)
        record = reach_verdict([_source({id: values}, "results", suite)], suite, [id], rules)
    except RegcheckError as error:
        raise error.with_traceback(None) from None
    if not record["passed"]:
        raise AssertionError(terminal_report(record, accept_as='accept="{}"'))


@cache
def _bundled() -> Suite:
    return Suite()


def _suite(fixtures: FilePath | None) -> Suite:
    return _bundled() if fixtures is None else Suite(fixtures)


def _source(results: ResultsLike, name: str, suite: Suite) -> Source:
    if isinstance(results, str | os.PathLike):
        return Source.from_path(results)
    if not isinstance(results, Mapping):
        return Source(name, results)
    return Source(name, {key: _values(answer, str(key), suite) for key, answer in results.items()})


def _values(answer: Any, id: str, suite: Suite) -> Any:
    if library := library_of(answer):
        from regcheck.adapters.fitted import values_of_fit

        case = suite[suite.find(id)]
        try:
            return values_of_fit(library, answer, case)
        except RegcheckError as error:
            raise error.at(case.id) from None
    return quantities_in_frame(answer) if hasattr(answer, "columns") and hasattr(answer, "iloc") else answer


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _reasons(accept: Names | Mapping[str, str]) -> dict[str, str]:
    return dict(accept) if isinstance(accept, Mapping) else dict.fromkeys(_names(accept), "")
