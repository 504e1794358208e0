"""Quick looks at an answer. They clear only what the judge would pass, and leave the rest to the judge."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from regcheck.judge.comparison import compare
from regcheck.judge.possible import impossible
from regcheck.judge.tolerance import Tolerance
from regcheck.model.case import Case
from regcheck.model.problem import Array
from regcheck.model.quantities import QUANTITIES
from regcheck.model.reference import Reference
from regcheck.references.exact_case import ExactReferences
from regcheck.results.vectors import Supplied
from regcheck.verdict.record import Verdict
from regcheck.verdict.unreferenced import elements_of

_FEW = 24


class Screen:
    def __init__(self, case: Case, rtol: float) -> None:
        assert isinstance(case.references, ExactReferences)
        self._case, self._references, self._rtol = case, case.references, rtol

    def verdict(self, name: str, supplied: Supplied) -> Verdict | None:
        """None if only the judge can tell."""
        tolerance = Tolerance(QUANTITIES[name], self._rtol)
        if _is_within(supplied, self._references.unmeasured(name), min(tolerance.rtol, 0.5)):
            return "match"
        reference = self._strict.references[name]
        comparison = compare(supplied, reference, tolerance)
        pairs = zip(supplied.positions, supplied.values, strict=True)
        unchecked = [pair for pair in pairs if reference.noise[pair[0]] == np.inf] if reference.unchecked else []
        if comparison.differing or (unchecked and impossible(self._strict, name, unchecked)):
            return None
        return "match" if comparison.has_finite_number else "unchecked"

    def verdict_without_reference(self, name: str, value: object) -> Verdict | None:
        return None if impossible(self._strict, name, elements_of(value, name, self._case)) else "unchecked"

    @cached_property
    def _strict(self) -> Case:
        case = self._case
        answers = case.answers._replace(references=_LeastNoise(self._references))
        return Case(case.id, case.model, case.inputs, answers, case.about)


class _LeastNoise(Mapping[str, Reference]):
    def __init__(self, references: ExactReferences) -> None:
        self._references, self._known = references, dict[str, Reference]()

    def __getitem__(self, name: str) -> Reference:
        if name not in self._known:
            noise = self._references.least_noise(name).tolist()
            unchecked = "some elements" if np.inf in noise else ""
            self._known[name] = Reference(self._references.unmeasured(name).tolist(), noise, unchecked)
        return self._known[name]

    def __contains__(self, name: object) -> bool:
        return name in self._references

    def __iter__(self) -> Iterator[str]:
        return iter(self._references)

    def __len__(self) -> int:
        return len(self._references)


def _is_within(supplied: Supplied, exact: Array, rtol: float) -> bool:
    """The relative tolerance alone, for which no noise need be measured."""
    if supplied.positions != range(len(exact)):
        exact = exact[np.asarray(supplied.positions, np.intp)]
    if len(exact) <= _FEW:  # numpy takes longer to start than this takes to finish
        return all(
            abs(yours - right) < rtol * abs(right) or yours == right or (yours != yours and right != right)
            for yours, right in zip(supplied.values, exact.tolist(), strict=True)
        )
    with np.errstate(all="ignore"):
        values = np.array(supplied.values)
        is_close = np.abs(values - exact) < rtol * np.abs(exact)
    return bool((is_close | (values == exact) | (np.isnan(values) & np.isnan(exact))).all())
