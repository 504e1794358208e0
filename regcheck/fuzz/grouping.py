"""Sorts failures into distinct faults: first by symptom, and then by the traits that bring the symptom out."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from regcheck.fuzz.conditions import Census, Condition, places
from regcheck.fuzz.ledger import FEW, SHARP, Fault, Ledger
from regcheck.fuzz.outcome import Outcome
from regcheck.fuzz.symptoms import Symptom
from regcheck.fuzz.traits import DEGENERATE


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
    def __init__(self, outcomes: Sequence[Outcome], judge_alone: Callable[[Outcome], None]) -> None:
        self.judge_alone = judge_alone
        self.faults: list[Fault] = []
        self._outcomes = outcomes
        self._census = Census(outcome.traits for outcome in outcomes)
        self._ledger = Ledger(outcomes)

    def leads(self, most: int) -> list[Lead]:
        """Up to `most` for each symptom. One that may only follow from another lead waits for that one's outcome."""
        leads, waiting = list[Lead](), 0
        for symptom in sorted(self._ledger.open, key=lambda symptom: symptom.urgency):
            free = self._ledger.open[symptom] & ~waiting if symptom.is_vague else self._ledger.open[symptom]
            leads += self._leads(symptom, free, 1 if symptom.kind == "cause" else most)
            if symptom.kind == "value" and free:
                waiting |= self._ledger.open[symptom]
        return leads if leads or not any(self._ledger.open.values()) else self.leads(most)

    def _leads(self, symptom: Symptom, free: int, most: int) -> Iterator[Lead]:
        among, struck = self._ledger.exposed(symptom), self._ledger.showing[symptom]
        harmless = frozenset(
            trait
            for trait in DEGENERATE
            for having in [self._census.having[trait] & among]
            if 2 * (having & struck).bit_count() < having.bit_count()
        )
        avoided = [frozenset(fault.condition.traits) for fault in self._faults_with(symptom) if fault.condition.traits]
        while (free := free & self._ledger.open[symptom]) and most:
            place = min(places(free), key=lambda place: self._promise(place, symptom))
            if not self._ledger.stands(symptom, place, self.judge_alone):
                continue
            traits = self._outcomes[place].traits
            lead = Lead(symptom, place, self._outcomes[place], avoided, harmless | (traits & DEGENERATE))
            guess = self._fault(lead, lead.outcome)
            free &= ~guess.problems
            if not self._merges(guess):
                yield lead
                most -= 1

    def _promise(self, place: int, symptom: Symptom) -> tuple[bool, int, int, int]:
        """A small problem with nothing else the matter shrinks soonest, and stays truest to its fault."""
        outcome = self._outcomes[place]
        causes = sum(other.kind == "cause" and other != symptom for other in outcome.symptoms)
        degenerate = len(outcome.traits & DEGENERATE) + (outcome.draft.n_rows == 1)
        return outcome.cells > 2000, degenerate, causes, outcome.cells

    def add(self, lead: Lead, example: Outcome) -> None:
        """Takes a lead's smallest form. If that lost the lead's own fault on the way, the lead stays open."""
        known = [fault.condition.traits for fault in self._faults_with(lead.symptom)]
        has_slid = example is not lead.outcome and any(map(example.traits.issuperset, known))
        if self._ledger.open[lead.symptom] >> lead.place & 1 and not has_slid:
            fault = self._fault(lead, example)
            if not self._merges(fault):
                self.faults.append(fault)
                self._ledger.claim(fault)

    def _fault(self, lead: Lead, example: Outcome) -> Fault:
        symptom, unclaimed = lead.symptom, self._ledger.open[lead.symptom]
        among = self._ledger.exposed(symptom) & ~(self._ledger.showing[symptom] & ~unclaimed)
        condition = self._census.condition(example.traits if symptom.kind != "cause" else (), unclaimed, among)
        return Fault(symptom, example, condition, condition.struck)

    def _merges(self, fault: Fault) -> bool:
        """Into a known fault with the same symptom, unless it is distinct from each."""
        for other in self._faults_with(fault.symptom):
            if joint := self._joint_condition(other, fault):
                other.condition, other.problems = joint, other.problems | fault.problems
                self._ledger.claim(other)
                return True
        return False

    def members(self, fault: Fault) -> list[Outcome]:
        return [self._outcomes[place] for place in places(fault.problems)]

    def _joint_condition(self, first: Fault, second: Fault) -> Condition | None:
        """None if the two are distinct: no condition for both picks their problems out nearly as well as their own."""
        problems = first.problems | second.problems
        common = self._census.common(list(self._census.having), problems)
        others = self._ledger.showing[first.symptom] & ~problems
        joint = self._census.condition(common, problems, self._ledger.exposed(first.symptom) & ~others)
        rates = [first.condition.rate, second.condition.rate]
        is_attested = [fault.problems.bit_count() > FEW for fault in (first, second)]
        one_stands_out = any(
            rate >= max(SHARP, 1.5 * joint.rate) and (attested or min(rates) >= SHARP)
            for rate, attested in zip(rates, is_attested, strict=True)
        )
        both_stand_out = all(is_attested) and min(rates) >= 2.5 * joint.rate
        return None if one_stands_out or both_stand_out else joint

    def _faults_with(self, symptom: Symptom) -> list[Fault]:
        return [fault for fault in self.faults if fault.symptom == symptom]
