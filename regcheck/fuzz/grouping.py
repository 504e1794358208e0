"""Sorts failures into distinct faults: first by symptom, and then by the traits that bring the symptom out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regcheck.fuzz.conditions import Census, Condition, bits, places
from regcheck.fuzz.outcome import Outcome
from regcheck.fuzz.symptoms import Symptom
from regcheck.fuzz.traits import DEGENERATE

SHARP = 0.6
"""A condition under which this share of the problems fail is taken to be a fault's own."""
_NARROW = 0.25


@dataclass
class Fault:
    symptom: Symptom
    example: Outcome
    condition: Condition
    problems: int
    """A bit for each problem that shows it."""


class Lead(NamedTuple):
    """A failure that no fault accounts for yet."""

    symptom: Symptom
    place: int
    outcome: Outcome
    avoided: Sequence[frozenset[str]]
    """The conditions of known faults with this symptom. A problem that meets one shows nothing new."""
    harmless: frozenset[str]
    """The degenerate traits that a smaller form may have."""


class Grouping:
    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self.faults: list[Fault] = []
        self._outcomes = outcomes
        self._census = Census(outcome.traits for outcome in outcomes)
        self._showing: defaultdict[Symptom, int] = defaultdict(int)
        self._supplying: defaultdict[str, int] = defaultdict(int)
        self._all = bits(range(len(outcomes)))
        for place, outcome in enumerate(outcomes):
            for symptom in outcome.symptoms:
                self._showing[symptom] |= 1 << place
            for name in outcome.supplied:
                self._supplying[name] |= 1 << place
        self._open = dict(sorted(self._showing.items(), key=lambda item: item[0].urgency))
        """For each symptom, the problems that no fault accounts for."""

    def leads(self, most: int) -> list[Lead]:
        """Up to `most` for each symptom. One that may only follow from another lead waits for that one's outcome."""
        leads, waiting = list[Lead](), 0
        for symptom, unclaimed in self._open.items():
            free = unclaimed & ~waiting if symptom.is_vague else unclaimed
            leads += self._leads(symptom, free, 1 if symptom.kind == "cause" else most)
            if symptom.kind == "value" and free:
                waiting |= unclaimed
        return leads

    def _leads(self, symptom: Symptom, free: int, most: int) -> Iterator[Lead]:
        among, struck = self._exposed(symptom), self._showing[symptom]
        harmless = frozenset(
            trait
            for trait in DEGENERATE
            for having in [self._census.having[trait] & among]
            if 2 * (having & struck).bit_count() < having.bit_count()
        )
        avoided = [frozenset(fault.condition.traits) for fault in self._faults_with(symptom) if fault.condition.traits]
        while free and most:
            place = min(places(free), key=lambda place: self._promise(place, symptom))
            traits = self._outcomes[place].traits
            yield Lead(symptom, place, self._outcomes[place], avoided, harmless | (traits & DEGENERATE))
            free &= ~self._census.condition(traits, free, among).met & ~(1 << place)
            most -= 1

    def _promise(self, place: int, symptom: Symptom) -> tuple[bool, int, int]:
        """A small problem with nothing else the matter shrinks soonest, and stays truest to its fault."""
        outcome = self._outcomes[place]
        causes = sum(other.kind == "cause" and other != symptom for other in outcome.symptoms)
        degenerate = len(outcome.traits & DEGENERATE)
        return outcome.cells > 2000, degenerate + causes, outcome.cells

    def add(self, lead: Lead, example: Outcome) -> None:
        """Takes a lead's smallest form. If that lost the lead's own fault on the way, the lead stays open."""
        symptom, known = lead.symptom, self._faults_with(lead.symptom)
        unclaimed, traits = self._open[symptom], example.traits
        if not unclaimed >> lead.place & 1:
            return
        if example is not lead.outcome and any(traits.issuperset(fault.condition.traits) for fault in known):
            return
        among = self._exposed(symptom) & ~(self._showing[symptom] & ~unclaimed)
        condition = self._census.condition(traits if symptom.kind != "cause" else (), unclaimed, among)
        fault = Fault(symptom, example, condition, condition.struck)
        for other in known:
            if joint := self._joint_condition(other, fault):
                other.condition, other.problems = joint, other.problems | fault.problems
                fault = other
                break
        else:
            self.faults.append(fault)
        self._claim(fault)

    def members(self, fault: Fault) -> list[Outcome]:
        return [self._outcomes[place] for place in places(fault.problems)]

    def _joint_condition(self, first: Fault, second: Fault) -> Condition | None:
        """None if the two are distinct: one has a sharp condition, and no condition for both comes near it."""
        problems = first.problems | second.problems
        common = self._census.common(list(self._census.having), problems)
        others = self._showing[first.symptom] & ~problems
        joint = self._census.condition(common, problems, self._exposed(first.symptom) & ~others)
        rates = [first.condition.rate, second.condition.rate]
        is_distinct = any(
            fault.condition.rate >= max(SHARP, 1.5 * joint.rate)
            and (fault.problems.bit_count() > 2 or min(rates) >= SHARP)
            for fault in (first, second)
        )
        return None if is_distinct else joint

    def _claim(self, fault: Fault) -> None:
        """A wrong value spreads to other quantities. A broad fault claims only those that mostly come with it."""
        self._open[fault.symptom] &= ~fault.problems
        if fault.symptom.kind != "value":
            return
        is_narrow = fault.problems.bit_count() <= _NARROW * self._exposed(fault.symptom).bit_count()
        is_sharp = fault.condition.traits and fault.condition.rate >= SHARP
        for symptom in filter(lambda other: other.kind != "error" and other != fault.symptom, self._open):
            if self._is_a_fluke(symptom, fault):
                self._open[symptom] = 0
            if not symptom.is_vague:
                continue
            shared = (self._showing[symptom] & fault.problems).bit_count()
            follows = 2 * shared >= (self._exposed(symptom) & fault.problems).bit_count() and shared
            is_confined = not self._open[symptom] & ~fault.condition.met
            if follows or (is_sharp and is_confined and (symptom.name == fault.symptom.name or shared)):
                self._open[symptom] &= ~(fault.condition.met if is_sharp else fault.problems)
            elif is_narrow:
                self._open[symptom] &= ~fault.problems

    def _is_a_fluke(self, symptom: Symptom, fault: Fault) -> bool:
        """Among many wrong values, some cause will reproduce a few by chance."""
        problems = self._open[symptom]
        return bool(
            symptom.kind == "cause"
            and fault.condition.traits
            and fault.condition.rate >= _NARROW
            and 3 * problems.bit_count() <= fault.problems.bit_count()
            and not problems & ~fault.condition.met
            and all(
                any(check["quantity"] == fault.symptom.name for check in self._outcomes[place].symptoms[symptom])
                for place in places(problems)
            )
        )

    def _exposed(self, symptom: Symptom) -> int:
        """The problems that could have shown the symptom."""
        return self._supplying[symptom.name] | self._showing[symptom] if symptom.kind == "value" else self._all

    def _faults_with(self, symptom: Symptom) -> list[Fault]:
        return [fault for fault in self.faults if fault.symptom == symptom]
