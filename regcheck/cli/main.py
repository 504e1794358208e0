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
        _show(_internal(error))
        return 2


def run(words: Sequence[str]) -> int:
    try:
        arguments = build_parser().parse_args(words or ["--help"])
        module = import_module(f"regcheck.cli.{_MODULES[arguments.command]}")
        return int(getattr(module, f"{arguments.command}_command")(arguments))
    except RegcheckError as error:
        failure = error
    except OSError as error:
        failure = RegcheckError(str(error))
    except MemoryError:
        failure = RegcheckError("there is not enough memory for this input")
    except KeyboardInterrupt:
        _no_verdict(words, RegcheckError("the run was interrupted"))
        return 128 + signal.SIGINT
    except SystemExit as stop:
        if stop.code:
            _no_verdict(words, RegcheckError("the run was stopped by a signal"))
        raise
    except Exception as error:
        _no_verdict(words, _internal(error))
        raise
    _show(failure)
    _no_verdict(words, failure)
    return 2


def _internal(error: Exception) -> RegcheckError:
    return RegcheckError(f"internal error: {error!r}", "PYTHONDEVMODE=1 shows where it arose.")


def _show(error: RegcheckError) -> None:
    remark(f"regcheck: {printable(error.message)}" + (f"\n  {printable(error.hint)}" if error.hint else ""))


def _no_verdict(words: Sequence[str], error: RegcheckError) -> None:
    from regcheck.cli.no_verdict import write_no_verdict

    write_no_verdict(words, error)
