"""An implementation's answers, gathered by case and lined up with R's."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from regcheck.errors import RegcheckError, counted, listed
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES, find_quantity, fold, is_quantity
from regcheck.results.bundles import unbundled
from regcheck.results.elements import LengthError, unboxed
from regcheck.results.entry import Entry
from regcheck.results.sources import Source
from regcheck.results.vectors import Supplied, line_up
from regcheck.store.suite import Suite
from regcheck.text.cells import number_in


class Answer:
    """What an implementation said of one case: values, or a reason to have none."""

    def __init__(self) -> None:
        self.values: dict[str, Supplied] = {}
        self.unreferenced: dict[str, object] = {}
        """The values, as they were supplied, of quantities for which the case has no right answer."""
        self.excuses: dict[str, str] = {}
        """The text under `skip` or `error`."""
        self._places: dict[str, str] = {}
        self._bundled: set[str] = set()
        self._line: dict[str, object] = {}
        self._entries: dict[str, Entry] = {}
        self._own_columns: Sequence[int] = ()
        self._misfits: dict[str, RegcheckError] = {}

    @property
    def size(self) -> int:
        return len(self._places)

    def add(self, entry: Entry, case: Case) -> None:
        name, value = fold(entry.name), entry.value
        if name in ("skip", "error"):
            if value is not None and value is not False and (value != "" or name == "error"):
                text = value[0] if isinstance(value, list) and len(value) == 1 else value
                self._claim(name, entry)
                self.excuses[name] = "" if text is True else str(text)
        elif name in ("slope", "intercept"):
            self._add_to_line(name, entry, case)
        elif (parts := unbundled(name, value)) is not None:
            for quantity, part in parts.items():
                self._add_value(quantity, entry._replace(value=part), case, is_bundled=True)
        else:
            self._add_value(find_quantity(entry.name).name, entry, case)
        if "skip" in self.excuses and (self._entries or "error" in self.excuses):
            raise RegcheckError("the case is both skipped and answered", "Keep the skip or the answer.")

    def finish(self) -> None:
        """Raises on a list of the wrong length. Until the last entry, missing coefficients may yet account for one."""
        for error in self._misfits.values():
            raise error

    def _add_to_line(self, name: str, entry: Entry, case: Case) -> None:
        if name == "slope" and (predictors := len(case.columns) - case.intercept) != 1:
            problem = f"this model has {counted(predictors, 'predictor')}, and a slope needs one"
            raise RegcheckError(problem, f"Give coefficients, for {listed(case.columns, 12)}.")
        value = entry.value
        value = unboxed(next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else value)
        if name == "intercept" and not case.intercept:
            if abs(number_in(value, False)) > 0:  # libraries give 0, or nothing, for a line through the origin
                raise RegcheckError("this model has no intercept", "Fit it through the origin.")
            return
        self._claim(name, entry)
        if not self._line:
            self._claim("coefficients", entry)
        self._line[case.columns[0 if name == "intercept" else -1]] = value
        in_order = {column: self._line[column] for column in case.columns if column in self._line}
        self._place("coefficients", entry._replace(value=in_order), case)

    def _add_value(self, name: str, entry: Entry, case: Case, is_bundled: bool = False) -> None:
        if isinstance(entry.value, dict) and not entry.value:  # jsonlite's NULL
            return
        if not self._is_echo(name, entry, case, is_bundled):
            self._claim(name, entry)
        if is_bundled:
            self._bundled.add(name)
        if name in case.references:
            self._place(name, entry, case)
        else:
            self.unreferenced[name] = entry.value

    def _is_echo(self, name: str, entry: Entry, case: Case, is_bundled: bool) -> bool:
        """A bundle repeats degrees of freedom that are also given elsewhere, which is harmless while they agree."""
        if not (name in self.values and QUANTITIES[name].kind == "count" and (is_bundled or name in self._bundled)):
            return False
        both = self.values[name], line_up(entry.value, QUANTITIES[name], case, self._own_columns)
        first, second = (dict(zip(each.positions, each.values, strict=True)) for each in both)
        return first == second

    def _place(self, name: str, entry: Entry, case: Case) -> None:
        self._entries[name] = entry
        self._misfits.pop(name, None)
        if name != "coefficients":
            try:
                self.values[name] = line_up(entry.value, QUANTITIES[name], case, self._own_columns)
            except LengthError as error:
                self.values.pop(name, None)
                self._misfits[name] = error.at(_place_of(entry, case))
            return
        values, positions, _ = self.values[name] = line_up(entry.value, QUANTITIES[name], case)
        estimated = sorted(position for position, value in zip(positions, values, strict=True) if value == value)
        own_columns = estimated if len(estimated) < len(case.columns) else ()
        if own_columns != self._own_columns:
            self._own_columns = own_columns
            for other, earlier in self._entries.items():
                if other != name:
                    self._place(other, earlier, case)

    def _claim(self, name: str, entry: Entry) -> None:
        if name in self._places:
            raise RegcheckError(f"{name} is given twice, first as {self._places[name]}", "Keep one of them.")
        self._places[name] = f"{entry.name!r} in {entry.place}"


class Results:
    def __init__(
        self,
        sources: Sequence[Source],
        suite: Suite,
        selected: Sequence[str],
        *,
        as_written: bool = False,
        may_be_record: bool = False,
    ) -> None:
        self.sources, self._suite, self._selected, self._may_be_record = sources, suite, selected, may_be_record
        self.meta: dict[str, Any] = {}
        self.runs: list[Any] = []
        """What each file that `run` saved says of that run."""
        self.answers: dict[str, Answer] = {}
        only_case = selected[0] if len(selected) == 1 else None
        wanted = set(selected)
        for source in sources:
            for entry in source.entries(suite, only_case, as_written=as_written, may_be_record=may_be_record):
                if entry.case.casefold() == "meta":
                    if entry.value is not None:
                        self.meta[entry.name] = entry.value
                    if entry.name == "regcheck_run":
                        self.runs.append(entry.value)
                elif (id := case_named(entry, suite)) in wanted:
                    add_entry(self.answers.setdefault(id, Answer()), entry, suite[id])
        for answer in self.answers.values():
            answer.finish()

    @cached_property
    def as_written(self) -> "Results":
        """The same results with every digit as it was written, for judging rounded values."""
        return Results(self.sources, self._suite, self._selected, as_written=True, may_be_record=self._may_be_record)


def case_named(entry: Entry, suite: Suite) -> str:
    try:
        return suite.find(entry.case)
    except RegcheckError as error:
        hint = "Top-level keys are case ids: put quantities inside one." if is_quantity(entry.case) else error.hint
        raise RegcheckError(f"{entry.place}: {error.message}", hint) from None


def add_entry(answer: Answer, entry: Entry, case: Case) -> None:
    try:
        answer.add(entry, case)
    except RegcheckError as error:
        raise error.at(_place_of(entry, case)) from None


def _place_of(entry: Entry, case: Case) -> str:
    return f"{entry.place}: {case.id}/{entry.name[:60]}"
