"""The first pass: every problem goes to the adapter, and each answer is judged while the next is worked out."""

from collections import Counter
from collections.abc import Callable, Sequence

from regcheck.fuzz.examiner import Batch, Examiner, Tally
from regcheck.fuzz.given import draft_of
from regcheck.fuzz.outcome import Outcome, Status
from regcheck.fuzz.specimen import generated
from regcheck.model.case import Case
from regcheck.results.answers import Answer

_BATCH = 1000

Progress = Callable[[int], None]


class Survey:
    def __init__(self, examiner: Examiner, progress: Progress) -> None:
        self._examiner, self._progress = examiner, progress
        self.outcomes: dict[str, Outcome] = {}
        self._tallies: dict[str, Tally] = {}
        self.skip_reasons: dict[str, str] = {}
        self.acceptances: dict[str, str] = {}
        self.faults: list[str] = []
        """What went wrong with the adapter outside any one problem."""
        self.sample: tuple[Outcome, bytes] | None = None
        """A problem that was judged, or else any that was answered, with its results file."""

    def of_generated(self, count: int, seed: int) -> None:
        for start in range(1, count + 1, _BATCH):
            specimens = [generated(seed, number) for number in range(start, min(start + _BATCH, count + 1))]
            self._ask([(each.case, Outcome(each.case, each.draft, False)) for each in specimens])
            if self.having("untried"):
                break
        if self.having("untried") and not self.having("judged", "skipped", "unchecked"):
            # No problem is to blame, so there is nothing to shrink.
            failures = [outcome.failure for outcome in self.outcomes.values() if outcome.failure]
            self.faults += [f"on every problem that it was given, {failure.error}" for failure in failures[:1]]
            for outcome in self.outcomes.values():
                outcome.failure = None

    def of_cases(self, cases: Sequence[Case]) -> None:
        self._ask([(case, Outcome(case, draft_of(case), True)) for case in cases])

    def having(self, *statuses: Status) -> list[Outcome]:
        return [outcome for outcome in self.outcomes.values() if outcome.status in statuses]

    def tally(self) -> Tally:
        total = Tally(Counter(), Counter())
        for verdicts, acceptances in self._tallies.values():
            total.verdicts.update(verdicts)
            total.acceptances.update(acceptances)
        return total

    def _ask(self, problems: Sequence[tuple[Case, Outcome]]) -> None:
        batch = Batch(self._examiner, [case for case, _ in problems])
        outcomes = {outcome.id: outcome for _, outcome in problems}
        self.acceptances |= batch.rules.reasons
        judged_as: dict[str, object] = {}
        waiting: list[str] = []

        def judge(id: str) -> None:
            answer, outcome = batch.answers[id], outcomes[id]
            if judged_as.get(id) != (state := _state(answer)):
                self._tallies[id], judged_as[id], self.outcomes[id] = batch.judge(outcome), state, outcome
                if "skip" in answer.excuses:
                    self.skip_reasons[id] = answer.excuses["skip"]
                if not self.sample or (outcome.status == "judged" != self.sample[0].status):
                    self.sample = outcome, batch.run.replies.saved([id])
                self._progress(len(self.outcomes))

        def on_answer(id: str) -> None:
            """An answer may take several lines, so each waits until the next has begun."""
            if waiting:
                judge(waiting.pop())
            waiting.append(id)

        try:
            batch.ask(on_answer)
        finally:
            self.faults += [fault for fault in batch.run.replies.faults if fault not in self.faults]
        for id in batch.answers:
            judge(id)


def _state(answer: Answer) -> object:
    """Changes if a later line adds to the answer, or spoils it."""
    return dict(answer.values), len(answer.unreferenced), dict(answer.excuses)
