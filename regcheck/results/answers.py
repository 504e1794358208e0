"""An implementation's answers, gathered by case and lined up with R's."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from regcheck.errors import RegcheckError
from regcheck.model.case import Case
from regcheck.model.quantities import QUANTITIES, find_quantity, fold, is_quantity
from regcheck.results.entry import Entry
from regcheck.results.sources import Source
from regcheck.results.vectors import Supplied, line_up
from regcheck.store.suite import Suite

_TRIPLE = {"value": "f_statistic", "numdf": "df_model", "dendf": "df_residual"}


class Answer:
    """What an implementation said of one case: values, or a reason to have none."""

    def __init__(self) -> None:
        self.values: dict[str, Supplied] = {}
        self.unreferenced: list[str] = []
        """Quantities supplied for which the case has no value from R."""
        self.excuses: dict[str, str] = {}
        """The text under `skip` or `error`."""
        self._places: dict[str, str] = {}
        self._from_triple: set[str] = set()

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
        elif name == "fstatistic" and isinstance(value, list | dict) and len(value) == 3:
            self._add_triple(entry, case)
        else:
            self._add_value(find_quantity(entry.name).name, entry, case)
        if "skip" in self.excuses and (self.values or "error" in self.excuses):
            raise RegcheckError("the case is both skipped and answered", "Keep the skip or the answer.")

    def _add_triple(self, entry: Entry, case: Case) -> None:
        parts = entry.value if isinstance(entry.value, dict) else dict(zip(_TRIPLE, entry.value, strict=True))
        if set(map(fold, parts)) != set(_TRIPLE):
            raise RegcheckError("these are not the labels of R's triple", f"They are {', '.join(_TRIPLE)}.")
        for label, value in parts.items():
            self._add_value(_TRIPLE[fold(label)], entry._replace(value=value), case, is_triple=True)

    def _add_value(self, name: str, entry: Entry, case: Case, is_triple: bool = False) -> None:
        if isinstance(entry.value, dict) and not entry.value:  # jsonlite's NULL
            return
        if name not in case.references:
            self._claim(name, entry)
            self.unreferenced.append(name)
            return
        supplied = line_up(entry.value, QUANTITIES[name], case)
        # R users export both fstatistic and df.residual, which is harmless while the two agree.
        is_echo = name.startswith("df") and name in self.values and is_triple != (name in self._from_triple)
        if not (is_echo and self.values[name].values == supplied.values):
            self._claim(name, entry)
        self.values[name] = supplied
        if is_triple:
            self._from_triple.add(name)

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
        self.answers: dict[str, Answer] = {}
        only_case = selected[0] if len(selected) == 1 else None
        wanted = set(selected)
        for source in sources:
            for entry in source.entries(suite, only_case, as_written=as_written, may_be_record=may_be_record):
                if entry.case.casefold() == "meta":
                    if entry.value is not None:
                        self.meta[entry.name] = entry.value
                elif (id := case_named(entry, suite)) in wanted:
                    add_entry(self.answers.setdefault(id, Answer()), entry, suite[id])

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
        raise error.at(f"{entry.place}: {case.id}/{entry.name[:60]}") from None
