"""The one error that users see, and helpers to word it."""

from collections.abc import Iterable


class RegcheckError(ValueError):
    """No verdict is possible. The message gives the place and the problem; the hint gives the likely fix."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(f"{message}\n{hint}" if hint else message)
        self.message = message
        self.hint = hint

    def at(self, place: str) -> "RegcheckError":
        return RegcheckError(f"{place}: {self.message}", self.hint)


def quoted(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def listed(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def suggestion(name: str, known: Iterable[str], otherwise: str) -> str:
    from difflib import get_close_matches

    known, name = list(known), name[:100].lower()
    # Close is a slip of a letter or two, or the start of a longer name.
    close = (
        get_close_matches(name, known, cutoff=0.8) or [each for each in known if name[2:] and each.startswith(name)][:3]
    )
    return f"Did you mean {' or '.join(close)}?" if close else otherwise


def printable(text: str) -> str:
    """Spells out control and direction characters, which could otherwise redraw a terminal or break XML."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
