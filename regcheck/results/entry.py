"""The unit that every form of results is read into."""

from typing import Any, NamedTuple


class Entry(NamedTuple):
    """One named value of one case, and where it was written."""

    place: str
    case: str
    name: str
    value: Any
