"""Feeds cases to an adapter. A crash or a hang costs its own case, or the run where no case is to blame."""

import threading
from collections.abc import Callable, Sequence
from functools import cache

from regcheck import limits
from regcheck.runner.process import Command, Ending, run_process
from regcheck.runner.replies import Replies
from regcheck.runner.requests import request_line
from regcheck.store.suite import Suite

DEFAULT_TIMEOUT = 60.0
FAILURES_IN_A_ROW = 3
QUICK_FAILURES_IN_A_ROW = 10
"""For an adapter that has answered something, and fails without keeping anyone waiting."""

_GOLDEN_RATIO = 0.618


class AdapterRun:
    def __init__(
        self,
        command: Command,
        suite: Suite,
        ids: Sequence[str],
        timeout: float = DEFAULT_TIMEOUT,
        on_answer: Callable[[str], None] = lambda id: None,
    ) -> None:
        self.command, self.ids, self.timeout = command, ids, timeout
        self.replies = Replies(suite, ids, " ".join(command.arguments), on_answer)
        self.stop = threading.Event()
        """Set it to end the run early. Unanswered cases then stay absent."""
        self.hung: set[str] = set()
        self.untried: list[str] = []
        self.log = ""
        """The tail of what the first process printed besides answers."""
        self._request = cache(lambda id: request_line(suite[id]))
        self._fails_alone: dict[str, str | None] = {}
        self._accidents: list[tuple[Ending, list[str]]] = []
        """Processes that ended badly, each with the cases that it left unanswered."""
        self._barren_processes = 0
        self._failures_in_a_row: list[str] = []

    def ask(self) -> None:
        """All cases go to one process. The first that it leaves unanswered is tried alone, and then the rest."""
        batches = [list(self.ids)]
        try:
            while batches and not self.stop.is_set() and not self._gives_up():
                if self._barren_processes >= 2 and (left := self._unanswered(self.ids)):
                    # Neighbours are alike, so only cases far apart show that the adapter can do none.
                    batches.append([left[int(len(left) * (self._barren_processes * _GOLDEN_RATIO % 1))]])
                if batch := self._unanswered(batches.pop()):
                    batches += self._attempt(batch)
        finally:
            self._report_accidents()

    def _unanswered(self, ids: Sequence[str]) -> list[str]:
        return [id for id in ids if id not in self.replies.answers]

    def _attempt(self, batch: list[str]) -> list[list[str]]:
        """Returns the batches that remain of it, with the next one last."""
        ending = self._run(batch)
        left = self._unanswered(batch)
        if self.stop.is_set():
            return []
        if len(left) < len(batch):
            self._barren_processes, self._failures_in_a_row = 0, []
        else:
            self._barren_processes += 1
        if len(batch) == len(left) == 1:
            self._blame(left[0], ending)
            return []
        if ending.fault:
            self._accidents.append((ending, left))
        # With no answer at all, the adapter may be holding its answers back, and halving finds the case to blame.
        middle = len(left) if len(left) < len(batch) else (len(left) + 1) // 2
        return [left[middle:], left[1:middle], left[:1]]

    def _run(self, batch: list[str]) -> Ending:
        requests = list(map(self._request, batch))
        most_bytes = limits.LOG_BYTES + 20 * sum(map(len, requests))
        was_cut_off = True
        try:
            ending = run_process(self.command, requests, self.replies.take, lambda: self.timeout, most_bytes, self.stop)
            was_cut_off = ending.fault is not None
        finally:
            self.replies.end_of_process(was_cut_off)
        self.log = self.log or ending.log
        return ending

    def _blame(self, id: str, ending: Ending) -> None:
        self._fails_alone[id] = _kind(ending)
        self._failures_in_a_row.append(id)
        if ending.timed_out:
            self.hung.add(id)
        what = ending.fault or "ended without answering on one line of JSON"
        self.replies.fail(id, f"the adapter {what}\n{ending.log}".strip())

    def _gives_up(self) -> bool:
        failures = self._failures_in_a_row
        has_answered = len(self.replies.answers) > len(self._fails_alone)
        is_quick = has_answered and len(self.hung.intersection(failures)) < FAILURES_IN_A_ROW
        if len(failures) < (QUICK_FAILURES_IN_A_ROW if is_quick else FAILURES_IN_A_ROW):
            return False
        self.untried = self._unanswered(self.ids)
        for id in self.untried:
            self.replies.fail(id, f"not tried alone, as the adapter had failed on {len(failures)} cases in a row")
        return True

    def _report_accidents(self) -> None:
        """A bad ending is a case's own only if that case brings it about again."""
        untried = set(self.untried)
        for ending, left in self._accidents:
            if any(id in untried or self._fails_alone.get(id) == _kind(ending) for id in left):
                continue
            if left:
                what = f"{ending.fault} before answering {left[0]}, though not when that was tried again"
            else:
                what = f"{'did not exit' if ending.timed_out else ending.fault} after its last answer"
            self.replies.add_fault(f"the adapter {what}\n{ending.log}".strip())


def _kind(ending: Ending) -> str | None:
    """The timeout may have changed between two hangs."""
    return "hang" if ending.timed_out else ending.fault
