"""What the user requires and accepts. A name that could never apply is refused, since a typo must not pass."""

from collections.abc import Iterable, Mapping, Sequence

from regcheck.errors import RegcheckError, quoted
from regcheck.judge.tolerance import RTOL
from regcheck.model.quantities import QUANTITIES, find_quantity
from regcheck.store.suite import Suite, matches
from regcheck.verdict.explanations import acceptable_cause


class Rules:
    def __init__(
        self,
        suite: Suite,
        require: Sequence[str] = (),
        accept: Mapping[str, str] | None = None,
        rtol: float | None = None,
    ) -> None:
        self.rtol = RTOL if rtol is None else rtol
        if not 0 <= self.rtol < 1:
            raise RegcheckError(f"rtol is {self.rtol:g}, but must be at least 0 and below 1", "For six digits, 1e-6.")
        self.require = {glob: _quantities(glob) for glob in require}
        self.required = {name for names in self.require.values() for name in names}
        self.reasons: dict[str, str] = {}
        """Every acceptance, with its reason."""
        self.known_failures: dict[str, tuple[set[str], set[str]]] = {}
        for name, reason in (accept or {}).items():
            if "/" in name:
                cases, quantities = name.split("/", 1)
                self.known_failures[name] = set(suite.select([cases])), set(_quantities(quantities))
            else:
                name = acceptable_cause(name)
            self.reasons[name] = reason

    def known_failure(self, case: str, quantities: Iterable[str]) -> str | None:
        """The acceptance that covers these quantities of this case, if any."""
        covering = (
            name for name, (ids, names) in self.known_failures.items() if case in ids and names.issuperset(quantities)
        )
        return next(covering, None)


def _quantities(glob: str) -> list[str]:
    if names := [name for name in QUANTITIES if matches(name, glob)]:
        return names
    if set(glob) & set("*?["):
        raise RegcheckError(f"no quantity matches {quoted(glob)}", "`regcheck list quantities` shows the names.")
    return [find_quantity(glob).name]
