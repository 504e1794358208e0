"""The entry point: parses, dispatches, and turns errors into exit codes."""

import atexit
import gc
import io
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from regcheck.cli.console import remark
from regcheck.cli.parser import build_parser
from regcheck.errors import RegcheckError, printable

# Imported on demand, so that each command waits only for what it uses.
_MODULES = {
    "compare": "judging",
    "run": "judging",
    "fuzz": "fuzzing",
    "list": "browsing",
    "show": "browsing",
    "export": "browsing",
    "record": "recording",
}


def main() -> int:
    """Sets the process up around `run`."""
    # Looking for cycles, in long lists of numbers and again at exit, is otherwise much of a comparison's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for name in {"SIGTERM", "SIGHUP"}.intersection(dir(signal)):  # unwinding stops any child process
        signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    try:
        return run(sys.argv[1:])
    except Exception as error:  # Python's own exit code, 1, would blame the implementation under test
        if sys.flags.dev_mode:
            raise
        remark(f"regcheck: internal error: {printable(repr(error))}\n  PYTHONDEVMODE=1 shows where it arose.")
        return 2


def run(words: Sequence[str]) -> int:
    try:
        arguments = build_parser().parse_args(words or ["--help"])
        module = import_module(f"regcheck.cli.{_MODULES[arguments.command]}")
        return int(getattr(module, f"{arguments.command}_command")(arguments))
    except RegcheckError as error:
        remark(f"regcheck: {printable(error.message)}" + (f"\n  {printable(error.hint)}" if error.hint else ""))
    except OSError as error:
        remark(f"regcheck: {printable(str(error))}")
    except MemoryError:
        remark("regcheck: there is not enough memory for this input")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 2
