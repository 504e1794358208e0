"""What is said of one difference."""

from collections.abc import Sequence
from typing import NamedTuple

from regcheck.explain.explanation import Explanation


class Finding(NamedTuple):
    """At most one of the first three."""

    explanation: Explanation | None = None
    pattern: str = ""
    hint: str = ""
    outstanding: Sequence[int] = ()
    """Where accepted causes account for some of the differing elements: the others."""
