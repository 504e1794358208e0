"""Talking to the terminal: output, remarks and progress."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from regcheck.errors import RegcheckError


def wants_colour() -> bool:
    is_terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return not os.environ.get("NO_COLOR") and (is_terminal or bool(os.environ.get("FORCE_COLOR")))


def say(text: str) -> None:
    """A reader that has gone, as `head` does, changes nothing about the exit code."""
    try:
        print(text, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise RegcheckError(f"cannot write the output: {error.strerror}") from None


def remark(text: str) -> None:
    print(text, file=sys.stderr)


@contextmanager
def progress(activity: str) -> Iterator[Callable[[int, int], None]]:
    """A line that counts up on a terminal, and is wiped at the end."""

    def draw(text: str) -> None:
        if sys.stderr.isatty():
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)

    draw(activity)
    try:
        yield lambda done, total: draw(f"{activity}: {done} of {total}")
    finally:
        draw("")
