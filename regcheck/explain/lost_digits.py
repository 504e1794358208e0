"""Which differences are digits that a careless method lost?

On a hard design almost any small error is of the right size, so the size never suffices. There must also be a sign
of such a method in the case, or the run must lose digits on hard designs and only on those.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from regcheck.core.estimate import without_aliased
from regcheck.explain.catalogue.inferred import LOST_DIGITS
from regcheck.explain.explanation import Explanation
from regcheck.explain.methods.careless import CARELESS_SOLVERS
from regcheck.explain.observed import Answered, Observed, Reproduction
from regcheck.explain.search import causes_in
from regcheck.explain.sequels import Sequel, Sequels
from regcheck.explain.trial import Trial
from regcheck.judge.tolerance import EPSILON, NOISE_FACTOR
from regcheck.model.problem import Array

_SINGLE_OVER_DOUBLE = 2.0**29
_SLACK = 8
_FEWEST_CASES = 3
_FROM_THE_INVERSE = {"vcov", "leverage", "new_leverage", "scores", "term_columns", "effects"}
_SUMS = {"sxx", "syy", "sxy", "ss_total", "ss_regression", "ss_residual"}


class LostDigits:
    def __init__(self, differences: Sequence[Observed], sequels: Sequels, follows: Mapping[Observed, Sequel]) -> None:
        """`differences` have no cause or pattern, and each comes after those that go into it."""
        self._sequels, self._follows = sequels, follows
        self._designs: dict[Answered, _Design] = {}
        self.of_the_size: dict[Observed, Explanation] = {}
        for difference in differences:
            if explanation := self._by_size(difference):
                self.of_the_size[difference] = explanation
        signed = {each.answered for each in self.of_the_size if self._is_a_sign(each)}
        habitual = self._habitual_quantities(differences, signed)
        signed |= {each.answered for each in self.of_the_size if each.quantity in habitual}
        self.named = {each: found for each, found in self.of_the_size.items() if each.answered in signed}

    def _by_size(self, difference: Observed) -> Explanation | None:
        sequel = self._follows.get(difference)
        if difference.answered not in self._designs:
            self._designs[difference.answered] = _Design(difference.answered)
        design = self._designs[difference.answered]
        if sequel and any(
            source in self.of_the_size
            or (not source.differing and design.could_lose(source, np.array(source.expected)))
            for source in sequel.sources
        ):
            return Explanation((*sequel.explanation.causes, LOST_DIGITS.id))
        if sequel or difference.tolerance.is_count or difference.all_differing(lambda value: value == 0):
            return None
        near = [
            (_magnitude(values - difference.yours), len(causes), causes)
            for trial, values in self._candidates(difference, design)
            if design.could_lose(difference, values)
            for causes in [[cause.id for cause in causes_in(trial)]]
        ]
        # Known causes take what they can of the error, to the nearest order of magnitude.
        return Explanation((*min(near)[2], LOST_DIGITS.id)) if near else None

    def _candidates(self, difference: Observed, design: "_Design") -> Iterator[tuple[Trial, Array]]:
        lost = tuple(each for each in difference.answered.differences if each in self.of_the_size)
        yield difference.answered.core, np.array(difference.expected)
        if lost or design.factor(difference) * _SLACK > NOISE_FACTOR:
            yield from (each for each in self._sequels.trials(difference, difference.answered.core) if each[0].variants)
        for sources, start in self._sequels.starts(difference) if lost else ():
            if any(source in lost for source in sources):
                yield from self._sequels.trials(difference, start)

    def _is_a_sign(self, difference: Observed) -> bool:
        if sequel := self._follows.get(difference):  # so the error was made in the computing, and not afterwards
            return sequel.explanation.coincidence > 6
        return (
            difference.all_differing(_is_float32)
            or _has_cancelled(difference)
            or self._designs[difference.answered].lies_along_weak_directions(difference)
            or (difference.quantity in ("coefficients", "std_errors", "vcov") and _is_reproduced(difference))
        )

    def _habitual_quantities(self, differences: Sequence[Observed], signed: Collection[Answered]) -> set[str]:
        """Those that go wrong only as far as each design allows, if that is the rule in this run."""
        roots = [each for each in differences if each not in self._follows and not each.is_plain]
        total, within = Counter(each.quantity for each in roots), [each for each in roots if each in self.of_the_size]
        habitual = {
            name for name, count in Counter(each.quantity for each in within).items() if 2 * count > total[name]
        }
        cases = {each.answered for each in within if each.quantity in habitual}
        return habitual if 2 * len(habitual) >= len(total) and (signed or len(cases) >= _FEWEST_CASES) else set()


class _Design:
    """How much worse than a stable solver a careless one can do on this case."""

    def __init__(self, answered: Answered) -> None:
        self._fit = fit = answered.core
        x, y = fit.system
        kept = ~np.isnan(fit.coefficients)
        lengths = np.linalg.norm(x, axis=0)[kept]
        self._condition = np.sqrt(kept.sum()) * np.linalg.norm(fit.solution.inverse[kept] * lengths[:, None])
        # Factors over a stable solver's noise: of the normal equations or an unscaled pseudo-inverse, and of raw sums.
        self._by_solver = float(max(self._condition, lengths.max() / lengths.min()))
        self._by_raw_sums = float(np.fmin(np.linalg.norm(y) / np.sqrt(fit.ss_residual), EPSILON**-0.5))
        coefficients = answered.observed.get("coefficients")
        self._solves_well = bool(coefficients and not coefficients.differing and _is_whole(coefficients))

    def factor(self, difference: Observed) -> float:
        """How many times its usual noise this quantity may be off by."""
        reads = self._fit.reads(difference.quantity)
        factor = 1.0 if self._solves_well and reads.isdisjoint(_FROM_THE_INVERSE) else self._by_solver
        if not reads.isdisjoint(_SUMS):
            factor = max(factor, self._by_raw_sums, self._condition if "sxx" in reads or "sxy" in reads else 1)
        return factor * (_SINGLE_OVER_DOUBLE if difference.all_differing(_is_float32) else 1)

    def could_lose(self, difference: Observed, values: Array) -> bool:
        if difference.quantity == "coefficients" and _is_whole(difference):
            return self._could_solve_to(difference, values)
        factor = self.factor(difference) * _SLACK
        if EPSILON * self._condition**2 > 1 and factor >= self._condition:  # not even the sign of a variance is safe
            return bool(
                not np.isnan(values).all()
                and (not np.isnan(difference.yours).all() or "vcov" in self._fit.reads(difference.quantity))
            )
        return factor > NOISE_FACTOR and bool(difference.reproduced_by(values, noise_factor=factor / NOISE_FACTOR))

    def _could_solve_to(self, coefficients: Observed, values: Array) -> bool:
        """Judged by how far the fitted values move, since that is what a solver keeps small."""
        x, y = self._fit.system
        if (np.isnan(coefficients.yours) != np.isnan(values)).any():
            return False
        unit = _SLACK * EPSILON * (_SINGLE_OVER_DOUBLE if coefficients.all_differing(_is_float32) else 1)
        by_solving = (
            unit * self._by_solver * np.linalg.norm(np.abs(x) @ np.abs(without_aliased(self._fit.coefficients)))
        )
        by_inverting = unit * self._condition * self._by_solver * np.linalg.norm(y)
        return bool(np.linalg.norm(x @ self._error(coefficients, values)) <= by_solving + by_inverting)

    def lies_along_weak_directions(self, coefficients: Observed) -> bool:
        """Do the errors all but cancel in the fitted values? So does a common factor here, which is no such sign."""
        if coefficients.quantity != "coefficients" or not _is_whole(coefficients):
            return False
        x, error = self._fit.system[0], self._error(coefficients, np.array(coefficients.expected))
        shares = error / self._fit.coefficients
        is_common_factor = np.nanmax(shares) - np.nanmin(shares) < 1e-14
        cancels = np.linalg.norm(x @ error) < 1e-4 * np.linalg.norm(np.abs(x) @ np.abs(error))
        return bool(cancels and not is_common_factor and np.linalg.norm(x @ error) < np.sqrt(self._fit.ss_total))

    def _error(self, coefficients: Observed, values: Array) -> Array:
        error = np.zeros(len(self._fit.coefficients))
        error[list(coefficients.positions)] = without_aliased(coefficients.yours - values)
        return error


def _is_whole(coefficients: Observed) -> bool:
    return set(coefficients.answered.case.kept.columns) <= set(coefficients.positions)


def _magnitude(errors: Array) -> float:
    return float(np.ceil(np.log10(np.nansum(np.abs(errors)))))


def _is_float32(value: float) -> bool:
    """Short numbers such as 0.5 are float32 by chance."""
    return math.isfinite(value) and float(np.float32(value)) == value != float(f"{value:.7g}")


def _has_cancelled(difference: Observed) -> bool:
    """What a subtraction leaves of two large sums is a multiple of their last bit, which is about the error."""
    name, df = difference.quantity, difference.answered.core.df_residual
    if name not in (*_SUMS, "sigma", "residual_variance"):
        return False
    yours, expected = (
        value if name in _SUMS else df * np.float64(value) ** (2 if name == "sigma" else 1)
        for value in (difference.yours[0], difference.expected[0])
    )
    units = yours / 2 ** np.floor(np.log2(abs(yours - expected) / 256))
    return bool(256 < abs(units) < 1e11 and abs(units - np.round(units)) <= 8 * EPSILON * abs(units))


def _is_reproduced(difference: Observed) -> bool:
    """The same operations in the same order make the same errors, so a textbook formula in numpy is often met again."""
    return any(
        sum(difference.coincidences(values, Reproduction({}), difference.expected)[:2]) > 7
        for variant in CARELESS_SOLVERS
        if (values := difference.under(difference.answered.core.under(variant))) is not None
    )
