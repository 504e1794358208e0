"""A relation between the user's values and R's, and the test of it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regcheck.explain import storage
from regcheck.explain.cause import Storage
from regcheck.explain.observed import Observed
from regcheck.explain.trial import NO_ANSWER, Trial
from regcheck.judge.tolerance import EPSILON
from regcheck.model import axes
from regcheck.model.problem import Array, NotApplicableError


class View:
    """One check, beside the fit in whose terms a relation is stated: R's, or one that holds values of the user's."""

    def __init__(self, observed: Observed, fit: Trial, sources: tuple[Observed, ...] = ()) -> None:
        self.observed, self.fit, self.sources = observed, fit, sources
        self.yours = np.array(observed.yours)

    @cached_property
    def r(self) -> Array:
        """What a pattern calls R."""
        return self.value(self.observed.quantity) if self.fit.variants else np.array(self.observed.expected)

    def value(self, quantity: str) -> Array:
        """Another quantity along the same axis, at the same elements."""
        whole = self.fit.reported(quantity)
        if whole is None:
            raise NotApplicableError
        return self.observed.among(whole)

    def spread(self, values: Array) -> Array:
        """The same for values that are laid out as the core's own."""
        return self.observed.among(self.fit.spread(self.observed.quantity, values))

    @cached_property
    def probe(self) -> int:
        """The differing element from which relations are worked out."""
        if self.observed.tolerance.is_p_value:  # the largest has lost least, if it was taken from 1
            return max(self.observed.differing or [0], key=lambda at: np.nan_to_num(self.yours[at]))
        usable = np.isfinite(self.yours) & (self.yours != 0)
        return next((at for at in (self.observed.worst, *self.observed.differing) if usable[at]), self.observed.worst)

    @cached_property
    def is_rounded(self) -> bool:
        observed = self.observed
        return not observed.is_plain and all(
            storage.may_be_rounded(observed.yours[at]) for at in observed.differing[:8]
        )

    @cached_property
    def storages(self) -> dict[str, Storage | None]:
        ways: dict[str, Storage | None] = {"": None}
        if self.observed.differing and self.observed.tolerance.is_p_value:
            ways["taken as 1 - cdf"] = storage.as_one_minus_cdf
        if self.observed.differing and self.is_rounded:
            ways["then rounded"] = storage.by_rounding
        return ways

    @cached_property
    def uncertainty(self) -> float:
        """How far the probe may lie from what a true relation gives."""
        yours, expected, noise = (
            self.yours[self.probe],
            self.observed.expected[self.probe],
            self.observed.noise[self.probe],
        )
        if self.is_rounded and np.isfinite(yours) and self.observed.digits_written(self.probe):
            return storage.half_unit(self.observed.cell(self.probe))
        share = 8 * noise / abs(expected) if abs(expected) > 0 else 0
        by_subtraction = 2 * EPSILON * (self.observed.tolerance.is_p_value and yours > 1e-13)
        return float(abs(yours) * max(2048 * EPSILON, min(share, 1e-6)) + by_subtraction)


class Relation(NamedTuple):
    text: str
    """What yours equals."""
    predict: Callable[[View], Array | float]
    tries: float
    """The power of ten of how many relations are as simple as this one."""
    parts: int = 1
    """How many symbols were chosen to fit. With enough of them, some formula gives any simple fraction."""
    price: float = 1.0
    """Of two relations that hold equally widely, the one that costs less is stated."""
    free: int = 0
    """How many numbers it takes from each check, which therefore prove nothing."""
    must_be_general: bool = False
    """It rests on a number that is no simple expression, so it is stated only as the rule for its kind of case."""


class Fulfilment(NamedTuple):
    coincidence: float
    storage: str
    """What happened to the values afterwards, if anything."""


def fulfilment(relation: Relation, view: View) -> Fulfilment | None:
    """None unless the relation gives every element, as closely as R's would have to be matched."""
    observed = view.observed
    try:
        values = np.broadcast_to(relation.predict(view), view.yours.shape)
        r = view.r
    except NO_ANSWER:
        return None
    if observed.differing and np.isnan(values[observed.differing]).all() and observed.quantity != "coefficients":
        return None  # any formula fails somewhere
    for words, way in view.storages.items():
        if how := observed.reproduced_by(values, way):
            # The elements of one vector stand or fall together, so only one of them counts.
            coincidences = observed.coincidences(values, how, r)[relation.free :]
            best = min(coincidences[0], _most_proved_by(view.yours[view.probe])) if coincidences else 0.0
            return Fulfilment(best, words)
    return None


def _most_proved_by(value: float) -> float:
    """A number with few digits, or with few bits as rounding error often has, is some simple fraction by chance."""
    if not (np.isfinite(value) and value):
        return 0.0
    significand = abs(float(value).as_integer_ratio()[0])
    bits = (significand // (significand & -significand)).bit_length()
    return min(2 + 0.3 * bits, 1 + storage.digits_needed(value))


def in_part(relation: Relation, seed: View) -> Iterator[Relation]:
    """The relation for the intercept or the residuals' row alone, or for all but that, with R's values elsewhere."""
    observed = seed.observed
    special = {axes.COEFFICIENT: "(Intercept)", axes.TERM: "Residuals"}.get(observed.axis)
    if special is None or len(observed.differing) == len(observed.yours):
        return

    def is_special(view: View) -> Array:
        return np.array([view.fit.case.label(observed.axis, at) == special for at in view.observed.positions])

    alone = bool(is_special(seed)[seed.probe])
    yield relation._replace(
        text=f"{relation.text} for {'' if alone else 'all but '}{special}",
        predict=lambda view: np.where(is_special(view) == alone, relation.predict(view), view.r),
        price=relation.price + 1,
    )
