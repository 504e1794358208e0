"""Turns failures into faults: shrinks a lead for each symptom, sees what that accounts for, and goes on to the rest."""

from collections.abc import Callable, Sequence

from regcheck.fuzz.examiner import Batch, Examiner
from regcheck.fuzz.grouping import Grouping, Lead
from regcheck.fuzz.ledger import Fault
from regcheck.fuzz.outcome import Outcome
from regcheck.fuzz.shrink import Shrinker
from regcheck.fuzz.specimen import Specimen
from regcheck.fuzz.symptoms import error_size
from regcheck.fuzz.traits import DEGENERATE

_LEADS_BY_WAVE = (1, 2, 4, 8, 8, 8)
# Effort is counted in candidates, not seconds, so that a seed always gives the same faults.
_CANDIDATES_IN_A_ROUND, _CANDIDATES_IN_A_WAVE = 120, 1500
_LEAST_FOR_A_LEAD = 80
_VISIBLE_ERROR = 1e-5


class Hunt:
    def __init__(self, examiner: Examiner, outcomes: Sequence[Outcome]) -> None:
        self._examiner, self._grouping = examiner, Grouping(outcomes, examiner.judge_alone)
        self._pursuits: list[_Pursuit] = []

    def shrink(self, progress: Callable[[int, int], None]) -> None:
        """All of a wave's leads share each batch, so the adapter is started once a round."""
        for most in _LEADS_BY_WAVE:
            leads = self._grouping.leads(most)
            effort = max(_LEAST_FOR_A_LEAD, _CANDIDATES_IN_A_WAVE // max(1, len(leads), len(self._grouping.faults)))
            self._pursuits = active = [_Pursuit(lead, effort) for lead in leads]
            while active:
                known = len(self._grouping.faults) + len(self._pursuits)
                progress(known - len(active), known)
                active = [
                    each for each in active if each.propose(min(40, max(10, _CANDIDATES_IN_A_ROUND // len(active))))
                ]
                for party in (*([each] for each in active if each.is_fatal), [e for e in active if not e.is_fatal]):
                    self._try(party)
            self._conclude()

    def faults(self) -> list[tuple[Fault, list[Outcome]]]:
        """Each with its problems, and conventions last. Whatever has not been shrunk by now is reported as it is."""
        self._conclude()
        self._grouping.judge_alone = lambda outcome: None
        while leads := self._grouping.leads(1):
            for lead in leads:
                self._grouping.add(lead, lead.outcome)
        faults = sorted(self._grouping.faults, key=lambda fault: fault.symptom.urgency)
        return [(fault, self._grouping.members(fault)) for fault in faults]

    def _conclude(self) -> None:
        while self._pursuits:
            pursuit = self._pursuits.pop(0)
            self._grouping.add(pursuit.lead, pursuit.smallest)

    def _try(self, party: Sequence["_Pursuit"]) -> None:
        if not party:
            return
        batch = Batch(self._examiner, [each.case for pursuit in party for each in pursuit.candidates])

        def stop_at_the_first_death(id: str) -> None:
            """Each one costs a process or a wait, and the candidates come smallest first."""
            if party[0].is_fatal and batch.may_show(id, party[0].lead.symptom, ()):
                batch.run.stop.set()

        batch.ask(stop_at_the_first_death)
        for pursuit in party:
            pursuit.learn(batch)


class _Pursuit:
    """Shrinks one lead, and holds it to the same fault."""

    def __init__(self, lead: Lead, effort: int) -> None:
        self.lead, self.smallest, self._effort = lead, lead.outcome, effort
        self.is_fatal = lead.symptom.kind == "error" and lead.symptom.name.startswith("the adapter ")
        self.candidates: list[Specimen] = []
        self._shrinker = Shrinker(lead.outcome.draft, self._is_allowed)
        self._check = next(iter(lead.outcome.symptoms[lead.symptom]), None)
        self._quantities = [self._check["quantity"]] if self._check else []

    def propose(self, most: int) -> bool:
        self.candidates = self._shrinker.propose(most) if self._effort > 0 else []
        self._effort -= len(self.candidates)
        return bool(self.candidates)

    def learn(self, batch: Batch) -> None:
        def shows(specimen: Specimen) -> bool:
            outcome = Outcome(specimen.case, specimen.draft, False)
            # For a value, its own quantity rules most candidates out. A cause may rest on the others.
            for only in (self._quantities, None) if self.lead.symptom.kind == "value" else (None,):
                batch.screen(outcome, only)
                batch.judge([outcome])
                if not self._is_the_same(outcome):
                    return False
            self.smallest = outcome
            return True

        self._shrinker.learn(
            lambda each: (
                batch.may_show(each.id, self.lead.symptom, self._quantities) if each.id in batch.answers else None
            ),
            shows,
        )

    def _is_allowed(self, specimen: Specimen) -> bool:
        traits = specimen.traits
        return traits & DEGENERATE <= self.lead.harmless and not any(map(traits.issuperset, self.lead.avoided))

    def _is_the_same(self, outcome: Outcome) -> bool:
        """An error that shrank to the edge of the tolerance would convince no one."""
        checks = outcome.symptoms.get(self.lead.symptom)
        if checks is None or self._check is None:
            return checks is not None
        least = min(error_size(self._check) / 10, _VISIBLE_ERROR)
        return any(check["quantity"] in self._quantities and error_size(check) >= least for check in checks)
