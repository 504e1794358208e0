"""The unit that every form of results is read into."""

from typing import Any, NamedTuple


class Entry(NamedTuple):
    """One named value of one case, and where it was written."""

    place: str
    case: str
    name: str
    value: Any


class FromPandas(dict[str, Any]):
    """Values keyed by a pandas index of integers, which counts from 0 even where row 0 was dropped."""


class FromRecord(dict[str, Any]):
    """Values keyed by regcheck itself, whose row numbers always count from 1."""
