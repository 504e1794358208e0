"""What is remembered of a problem once it has been judged. It is little, since there may be many thousands."""

from collections.abc import Collection
from functools import cached_property
from typing import Literal, NamedTuple

from regcheck.fuzz.design import design_of
from regcheck.fuzz.draft import Draft
from regcheck.fuzz.symptoms import Symptoms
from regcheck.fuzz.traits import traits_of
from regcheck.model.case import Case
from regcheck.verdict.record import Verdict

Status = Literal["judged", "error", "skipped", "unchecked", "untried"]


class Failure(NamedTuple):
    symptoms: Symptoms
    results: bytes
    """A results file that holds the answer as it was written."""
    error: str


class Outcome:
    def __init__(self, case: Case, draft: Draft, is_given: bool) -> None:
        self.id, self.draft, self._kept = case.id, draft, case.kept
        self.given = case if is_given else None
        """A case that existed before, which its draft may only resemble."""
        self.cells = case.n_rows * len(case.columns)
        self.status: Status = "untried"
        self.verdicts: dict[str, Verdict | None] = {}
        """Of each quantity that was supplied."""
        self.telling: Collection[str] = ()
        """The quantities that were checked and hold more than zeros. A slip in any other would hardly show."""
        self.accepted: Collection[str] = ()
        """The acceptances that a check needed, once for each check."""
        self.is_judged_alone = self.is_like_r = False
        self.skip_reason: str | None = None
        self.failure: Failure | None = None

    @property
    def symptoms(self) -> Symptoms:
        return self.failure.symptoms if self.failure else {}

    def clear(self, quantity: str) -> None:
        """R has turned out to give the same values, so they are right."""
        self.verdicts[quantity], self.is_like_r, self.is_judged_alone = "match", True, True
        for symptom, checks in list(self.symptoms.items()):
            checks[:] = [check for check in checks if check["quantity"] != quantity]
            if not checks and symptom.kind != "error":
                del self.symptoms[symptom]

    @cached_property
    def traits(self) -> frozenset[str]:
        if self.given:
            return traits_of(self.draft, self.given.problem, self._kept)
        design = design_of(self.draft)
        assert design is not None
        return traits_of(self.draft, design.problem, self._kept)
