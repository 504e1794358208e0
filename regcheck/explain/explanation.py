"""A set of causes that reproduces a difference, and how far that is from chance."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from regcheck.explain.catalogue import CAUSE_OF, CAUSES
from regcheck.explain.cause import Cause, Variant
from regcheck.explain.observed import Observed

if TYPE_CHECKING:
    from regcheck.explain.observed import Values

STORAGES = [cause for cause in CAUSES.values() if cause.storage]

# The powers of ten by which an explanation must beat chance. A value that was stored coarsely cannot offer as many.
_IN_FULL, _COARSELY_STORED, _FOR_EACH_CAUSE = 4.0, 1.3, 1.3


class Explanation(NamedTuple):
    causes: tuple[str, ...]
    variants: tuple[Variant, ...] = ()
    spoilt: Sequence[int] = ()
    """The elements that agree only once the way they were stored is allowed for."""
    coincidence: float = 0.0
    """See `Observed.coincidences`."""

    def proves(self, causes: Iterable[str]) -> bool:
        """Is the coincidence too great for these of its causes to have given it by chance?"""
        tried = sum(not CAUSES[id].storage for id in causes)
        return self.coincidence >= (_COARSELY_STORED if self.spoilt else _IN_FULL) + _FOR_EACH_CAUSE * tried

    @property
    def is_telling(self) -> bool:
        return self.proves(self.causes)


def explanations(
    difference: Observed,
    values: Values,
    variants: tuple[Variant, ...] = (),
    rival: Values | None = None,
    arranging: Cause | None = None,
) -> Iterator[Explanation]:
    """The ways in which these values, computed under the variants, give the user's: as they are, or once stored."""
    causes = [CAUSE_OF[variant] for variant in variants]
    origins = None
    if arranging and arranging.arrangement:
        causes.append(arranging)
        origins = arranging.arrangement(values, difference.yours)
    for storing in (None, *STORAGES):
        if how := difference.reproduced_by(values, storing.storage if storing else None, origins):
            ids = tuple(dict.fromkeys(cause.id for cause in (*causes, storing) if cause))
            yield Explanation(ids, variants, sorted(how.spoilt), sum(difference.coincidences(values, how, rival)[:3]))
            if storing is None:
                return
