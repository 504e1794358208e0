"""Makes one failing problem as small and plain as it can be, a batch of candidates at a time."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import numpy as np

from regcheck.fuzz.design import distinct
from regcheck.fuzz.draft import CLUSTER, WEIGHTS, Draft
from regcheck.fuzz.edits import FEW_ROWS, Edit, edited, edits_of
from regcheck.fuzz.plainness import clutter, plainest
from regcheck.fuzz.specimen import Specimen, specimen_of
from regcheck.fuzz.traits import DEGENERATE
from regcheck.model.model import DEFAULT_LEVEL, DEFAULT_TOL

MOST_ROUNDS = 40
_MOST_CELLS = 150_000
_ids = count(1)

Size = tuple[float, ...]


class Candidate(NamedTuple):
    size: Size
    specimen: Specimen
    edit: Edit | None
    """None for one that combines edits."""


class Shrinker:
    """`propose` and `learn` take turns until there is nothing to propose, so that many shrinkers can share a batch."""

    def __init__(self, start: Draft, is_allowed: Callable[[Specimen], bool]) -> None:
        specimen = specimen_of("start", start)
        self._best, self._size = start, size_of(specimen) if specimen else (np.inf,)
        self._is_allowed = is_allowed
        self._seen = {fingerprint(start)}
        self._failures: Counter[tuple[str, object]] = Counter()
        self._combined: list[Draft] = []
        self._batch: list[Candidate] = []
        self._rounds = 0

    def propose(self, most: int) -> list[Specimen]:
        """The smallest first."""
        self._batch, cells = [], 0
        self._rounds += 1
        for candidate in self._candidates() if self._rounds <= MOST_ROUNDS else ():
            self._batch.append(candidate)
            cells += candidate.specimen.design.problem.x.size
            if len(self._batch) == most or cells > _MOST_CELLS:
                break
        self._batch.sort(key=lambda candidate: candidate.size)
        return [candidate.specimen for candidate in self._batch]

    def learn(self, may_show: Callable[[Specimen], bool | None], shows: Callable[[Specimen], bool]) -> None:
        """`may_show` is the cheap test, and None for a candidate that was not tried. `shows` is the sure test."""
        hints = [(candidate, may_show(candidate.specimen)) for candidate in self._batch]
        hopeful = [candidate for candidate, hint in hints if hint]
        while hopeful and not shows(hopeful[0].specimen):
            del hopeful[0]
        passed = {candidate.specimen.id for candidate in hopeful}
        tried = (candidate for candidate, hint in hints if hint is not None)
        self._failures.update(each.edit[:2] for each in tried if each.edit and each.specimen.id not in passed)
        self._combined = []
        if hopeful:
            self._combined = _combinations(self._best, [each.edit for each in hopeful if each.edit])
            self._size, self._best = hopeful[0].size, hopeful[0].specimen.draft

    def _candidates(self) -> Iterator[Candidate]:
        base = self._best
        for draft in self._combined:
            yield from self._admitted(draft, None)
        for edit in sorted(edits_of(base), key=lambda edit: self._failures[edit[:2]]):
            yield from self._admitted(_edited(base, [edit]), edit)

    def _admitted(self, draft: Draft, edit: Edit | None) -> Iterator[Candidate]:
        if not draft.n_rows or (mark := fingerprint(draft)) in self._seen:
            return
        self._seen.add(mark)
        specimen = specimen_of(f"smaller-{next(_ids)}", draft)
        if specimen and self._is_allowed(specimen) and (size := size_of(specimen)) < self._size:
            yield Candidate(size, specimen, edit)


def _edited(base: Draft, edits: Sequence[Edit]) -> Draft:
    """The base itself, if one edit takes away what another works on."""
    with np.errstate(all="ignore"), suppress(LookupError, ValueError):
        return edited(base, edits).plainly_named()
    return base


def _combinations(base: Draft, edits: Sequence[Edit]) -> list[Draft]:
    """Edits that each kept the fault will often keep it together, which saves a round for each."""
    chosen = list({edit.part: edit for edit in reversed(edits)}.values())
    chosen = [edit for edit in edits if any(edit is each for each in chosen) and edit.part != "all"]
    counts = dict.fromkeys([len(chosen), len(chosen) - 1, len(chosen) * 3 // 4, len(chosen) // 2, 4, 3, 2])
    return [_edited(base, chosen[:count]) for count in counts if count > 1]


def fingerprint(draft: Draft) -> bytes:
    parts = [*draft.data.items(), *(draft.new or {}).items()]
    shape = (list(draft.terms), sorted(draft.factors), draft.intercept, draft.level, draft.tol, draft.n_rows)
    return b"".join([repr(shape).encode(), *(name.encode() + column.tobytes() for name, column in parts)])


def size_of(specimen: Specimen) -> Size:
    """Orders problems from the plainest. Among a few rows, one more is better than a degeneracy that is not needed."""
    draft = specimen.draft
    columns = [*draft.data.items(), *(draft.new or {}).items()]
    extras = [
        *(role in draft.data for role in (WEIGHTS, CLUSTER)),
        *(not draft.intercept, draft.tol != DEFAULT_TOL, len(draft.factors), sum(map(len, draft.terms))),
    ]
    return (
        max(draft.n_rows, FEW_ROWS),
        len(specimen.traits & DEGENERATE),
        draft.n_rows,
        len(specimen.design.model.columns) - draft.intercept,
        sum(extras) + draft.n_new_rows,
        0 if draft.level == DEFAULT_LEVEL else len(repr(draft.level)),
        sum(distinct(column).sum() for name, column in columns if name in draft.factors),
        sum(clutter(column) for name, column in columns if name not in draft.factors),
        sum(int((column != plainest(draft, name, len(column))).sum()) for name, column in columns),
    )
