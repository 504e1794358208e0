"""The first pass: every problem goes to the adapter, and each answer is judged while the next is worked out."""

from collections import Counter
from collections.abc import Callable, Sequence

from regcheck.fuzz.examiner import Batch, Examiner
from regcheck.fuzz.given import draft_of
from regcheck.fuzz.outcome import Outcome, Status
from regcheck.fuzz.specimen import generated
from regcheck.fuzz.symptoms import OF_THE_FIT, SPOILS_FEW, Symptom
from regcheck.model.case import Case
from regcheck.results.answers import Answer

_BATCH = 1000
_JUDGED_TOGETHER = 50
_FAMILIAR, _MANY_QUANTITIES = 10, 20

Progress = Callable[[int], None]


class Survey:
    def __init__(self, examiner: Examiner, progress: Progress) -> None:
        self._examiner, self._progress = examiner, progress
        self.outcomes: dict[str, Outcome] = {}
        self._seen: Counter[Symptom] = Counter()
        """The symptoms of a wrong fit."""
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

    def _ask(self, problems: Sequence[tuple[Case, Outcome]]) -> None:
        batch = Batch(self._examiner, [case for case, _ in problems])
        outcomes = {outcome.id: outcome for _, outcome in problems}
        self.acceptances |= batch.rules.reasons
        judged_as: dict[str, object] = {}
        waiting: list[str] = []

        def judge(ids: Sequence[str]) -> None:
            self._judge(batch, [outcomes[id] for id in ids])
            for id in ids:
                answer, outcome = batch.answers[id], outcomes[id]
                judged_as[id], self.outcomes[id], outcome.skip_reason = (
                    _state(answer),
                    outcome,
                    answer.excuses.get("skip"),
                )
                if not self.sample or (outcome.status == "judged" != self.sample[0].status):
                    self.sample = outcome, batch.run.replies.saved([id])

        def on_answer(id: str) -> None:
            if len(waiting) == _JUDGED_TOGETHER and not outcomes[id].given:
                judge(waiting)
                waiting.clear()
            waiting.append(id)
            self._progress(len(self.outcomes) + len(waiting))

        try:
            batch.ask(on_answer)
        finally:  # after Ctrl-C too
            self.faults += [fault for fault in batch.run.replies.faults if fault not in self.faults]
            judge([id for id, answer in batch.answers.items() if judged_as.get(id) != _state(answer)])

    def _judge(self, batch: Batch, outcomes: Sequence[Outcome]) -> None:
        """Explaining all that follows from a wrong fit is slow, and soon teaches nothing more."""
        familiar = {
            symptom for symptom, count in self._seen.items() if _FAMILIAR <= count <= SPOILS_FEW * len(self.outcomes)
        }
        if familiar:
            long = [outcome for outcome in outcomes if len(batch.answers[outcome.id].values) > _MANY_QUANTITIES]
            for outcome in long:
                batch.screen(outcome, OF_THE_FIT)
            batch.judge(long)
        rest = [outcome for outcome in outcomes if outcome.id in self.outcomes or familiar.isdisjoint(outcome.symptoms)]
        for outcome in rest:
            batch.screen(outcome)
        batch.judge(rest)
        self._seen.update(
            symptom
            for outcome in outcomes
            for symptom, checks in outcome.symptoms.items()
            if checks and checks[0]["quantity"] in OF_THE_FIT
        )


def _state(answer: Answer) -> object:
    """Changes if a later line adds to the answer, or spoils it."""
    return dict(answer.values), len(answer.unreferenced), dict(answer.excuses)
