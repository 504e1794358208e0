"""Which problems show each symptom, and which of those some fault already accounts for."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from regcheck.fuzz.conditions import Condition, bits, places
from regcheck.fuzz.outcome import Outcome
from regcheck.fuzz.symptoms import OF_THE_FIT, SPOILS_FEW, Symptom

SHARP = 0.6
"""A condition under which this share of the problems fail is taken to be a fault's own."""
_NARROW = 0.25
FEW, _MANY = 2, 100


@dataclass
class Fault:
    symptom: Symptom
    example: Outcome
    condition: Condition
    problems: int
    """A bit for each problem that shows it."""


class Ledger:
    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self._outcomes, self._all = outcomes, bits(range(len(outcomes)))
        self.showing: defaultdict[Symptom, int] = defaultdict(int)
        self._supplying: defaultdict[str, int] = defaultdict(int)
        for place, outcome in enumerate(outcomes):
            for symptom in outcome.symptoms:
                self.showing[symptom] |= 1 << place
            for name in outcome.telling:
                self._supplying[name] |= 1 << place
        self.open = defaultdict(int, self.showing)
        """For each symptom, the problems that no fault accounts for."""
        self._set_aside_spoilt_fits()

    def stands(self, symptom: Symptom, place: int, judge_alone: Callable[[Outcome], None]) -> bool:
        """Whether the problem shows the symptom by itself too. If not, it is filed under what it does show."""
        outcome, bit = self._outcomes[place], 1 << place
        before = set(outcome.symptoms)
        judge_alone(outcome)
        for lost in before - outcome.symptoms.keys():
            self.showing[lost] &= ~bit
            self.open[lost] &= ~bit
        if symptom in outcome.symptoms:
            return True
        for gained in outcome.symptoms.keys() - before:
            self.showing[gained] |= bit
            self.open[gained] |= bit
        self._set_aside_spoilt_fits()
        return False

    def _set_aside_spoilt_fits(self) -> None:
        """Where a known cause spoils the fit itself, whatever else goes wrong there tells nothing new."""
        spoilt = 0
        for cause, problems in sorted(self.showing.items(), key=lambda item: -item[1].bit_count()):
            if cause.kind != "cause":
                continue
            if problems.bit_count() <= FEW and not problems & ~spoilt and self._all.bit_count() > _MANY:
                self.open[cause] = 0
            elif problems.bit_count() <= SPOILS_FEW * self._all.bit_count():
                checks = {place: self._outcomes[place].symptoms[cause] for place in places(problems)}
                spoilt |= bits(place for place, own in checks.items() if own[0]["quantity"] in OF_THE_FIT)
        for symptom in self.open:
            if symptom.kind == "value":
                self.open[symptom] &= ~spoilt

    def claim(self, fault: Fault) -> None:
        """A wrong value spreads to other quantities. A broad fault claims only those that mostly come with it."""
        self.open[fault.symptom] &= ~fault.problems
        if fault.symptom.kind != "value":
            return
        is_narrow = fault.problems.bit_count() <= _NARROW * self.exposed(fault.symptom).bit_count()
        is_sharp = fault.condition.traits and fault.condition.rate >= SHARP
        for symptom in filter(lambda other: other.kind != "error" and other != fault.symptom, self.open):
            if self._is_a_fluke(symptom, fault):
                self.open[symptom] = 0
            if not symptom.is_vague:
                continue
            shared = (self.showing[symptom] & fault.problems).bit_count()
            follows = 2 * shared >= (self.exposed(symptom) & fault.problems).bit_count() and shared
            is_confined = not self.open[symptom] & ~fault.condition.met
            if follows or (is_sharp and is_confined and (symptom.name == fault.symptom.name or shared)):
                self.open[symptom] &= ~(fault.condition.met if is_sharp else fault.problems)
            elif is_narrow:
                self.open[symptom] &= ~fault.problems

    def _is_a_fluke(self, symptom: Symptom, fault: Fault) -> bool:
        """Among many wrong values, some cause will reproduce a few by chance."""
        problems = self.open[symptom]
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

    def exposed(self, symptom: Symptom) -> int:
        """The problems that could have shown the symptom."""
        return self._supplying[symptom.name] | self.showing[symptom] if symptom.kind == "value" else self._all
