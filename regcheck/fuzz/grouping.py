"""Sorts failures into distinct faults: first by symptom, and then by the traits that bring the symptom out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regcheck.fuzz.conditions import Census, Condition, bits, places
from regcheck.fuzz.outcome import Outcome
from regcheck.fuzz.symptoms import OF_THE_FIT, SPOILS_FEW, Symptom
from regcheck.fuzz.traits import DEGENERATE

SHARP = 0.6
"""A condition under which this share of the problems fail is taken to be a fault's own."""
_NARROW = 0.25
_FEW, _MANY = 2, 100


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
            for name in outcome.verdicts:
                self._supplying[name] |= 1 << place
        self._open = dict(sorted(self._showing.items(), key=lambda item: item[0].urgency))
        """For each symptom, the problems that no fault accounts for."""
        self._set_aside_spoilt_fits()

    def _set_aside_spoilt_fits(self) -> None:
        """Where a known cause spoils the fit itself, whatever else goes wrong there tells nothing new."""
        spoilt = 0
        for cause, problems in sorted(self._showing.items(), key=lambda item: -item[1].bit_count()):
            if cause.kind != "cause":
                continue
            if problems.bit_count() <= _FEW and not problems & ~spoilt and self._all.bit_count() > _MANY:
                self._open[cause] = 0
            elif problems.bit_count() <= SPOILS_FEW * self._all.bit_count():
                checks = {place: self._outcomes[place].symptoms[cause] for place in places(problems)}
                spoilt |= bits(place for place, own in checks.items() if own[0]["quantity"] in OF_THE_FIT)
        for symptom in self._open:
            if symptom.kind == "value":
                self._open[symptom] &= ~spoilt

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
        while (free := free & self._open[symptom]) and most:
            place = min(places(free), key=lambda place: self._promise(place, symptom))
            traits = self._outcomes[place].traits
            lead = Lead(symptom, place, self._outcomes[place], avoided, harmless | (traits & DEGENERATE))
            guess = self._fault(lead, lead.outcome)
            free &= ~guess.problems
            if not self._merges(guess):
                yield lead
                most -= 1

    def _promise(self, place: int, symptom: Symptom) -> tuple[bool, int, int]:
        """A small problem with nothing else the matter shrinks soonest, and stays truest to its fault."""
        outcome = self._outcomes[place]
        causes = sum(other.kind == "cause" and other != symptom for other in outcome.symptoms)
        degenerate = len(outcome.traits & DEGENERATE)
        return outcome.cells > 2000, degenerate + causes, outcome.cells

    def add(self, lead: Lead, example: Outcome) -> None:
        """Takes a lead's smallest form. If that lost the lead's own fault on the way, the lead stays open."""
        known = [fault.condition.traits for fault in self._faults_with(lead.symptom)]
        has_slid = example is not lead.outcome and any(map(example.traits.issuperset, known))
        if self._open[lead.symptom] >> lead.place & 1 and not has_slid:
            fault = self._fault(lead, example)
            if not self._merges(fault):
                self.faults.append(fault)
                self._claim(fault)

    def _fault(self, lead: Lead, example: Outcome) -> Fault:
        symptom, unclaimed = lead.symptom, self._open[lead.symptom]
        among = self._exposed(symptom) & ~(self._showing[symptom] & ~unclaimed)
        condition = self._census.condition(example.traits if symptom.kind != "cause" else (), unclaimed, among)
        return Fault(symptom, example, condition, condition.struck)

    def _merges(self, fault: Fault) -> bool:
        """Into a known fault with the same symptom, unless it is distinct from each."""
        for other in self._faults_with(fault.symptom):
            if joint := self._joint_condition(other, fault):
                other.condition, other.problems = joint, other.problems | fault.problems
                self._claim(other)
                return True
        return False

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
