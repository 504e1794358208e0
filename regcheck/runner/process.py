"""Runs a program that may crash, hang or never stop printing, and leaves nothing of it behind."""

import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import IO, NamedTuple

from regcheck import limits
from regcheck.errors import RegcheckError, quoted

_TAIL_BYTES = 4000
_POLL_SECONDS = 0.02

_Chunks = queue.Queue[tuple[bool, bytes]]
"""Whether a chunk is from standard output, and its bytes. An empty one ends its stream."""


class Command(NamedTuple):
    arguments: Sequence[str]
    environment: Mapping[str, str] | None = None


class Ending(NamedTuple):
    fault: str | None
    """What went wrong, as in "exited with status 1"."""
    log: str
    """The tail of standard error, and of the output lines that were not taken."""
    status: int | None
    timed_out: bool


def run_process(
    command: Command,
    feed: Iterable[bytes],
    take: Callable[[bytes], bool],
    patience: float | Callable[[], float],
    most_bytes: int,
    stop: threading.Event | None = None,
) -> Ending:
    """Offers each output line to `take`. The clock and the count of bytes start again whenever it takes one."""
    # A file as standard input cannot block us, however little the program reads.
    with tempfile.TemporaryFile() as stdin:
        stdin.writelines(feed)
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                command.arguments,
                env=command.environment,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
            )
        except OSError as error:
            raise RegcheckError(
                f"cannot start {quoted(command.arguments[0])}: {error.strerror}",
                "Give the program and its arguments as separate words after --, as in: -- python adapter.py",
            ) from None
    chunks: _Chunks = queue.Queue(maxsize=64)
    done = threading.Event()
    try:
        for stream in (process.stdout, process.stderr):
            threading.Thread(target=_pump, args=(stream, stream is process.stdout, chunks, done), daemon=True).start()
        watch = _Watch(take, patience if callable(patience) else lambda: patience, most_bytes, stop)
        fault = watch.until_the_end(process, chunks)
    finally:
        done.set()
        _kill_group(process)
        process.wait()
    status = None if watch.stopped else process.returncode
    return Ending(fault, watch.tail.decode(errors="replace").strip(), status, watch.timed_out)


def _pump(stream: IO[bytes], is_output: bool, chunks: _Chunks, done: threading.Event) -> None:
    with stream:
        chunk = b"start"
        while chunk and not done.is_set():
            chunk = stream.read(65536)
            while not done.is_set():
                with suppress(queue.Full):
                    chunks.put((is_output, chunk), timeout=_POLL_SECONDS)
                    break


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


class _Watch:
    def __init__(
        self,
        take: Callable[[bytes], bool],
        patience: Callable[[], float],
        most_bytes: int,
        stop: threading.Event | None,
    ) -> None:
        self.take, self.patience, self.most_bytes, self.stop = take, patience, most_bytes, stop
        self.tail = b""
        self.stopped = self.timed_out = False
        self._unfinished = bytearray()
        self._restart()

    def _restart(self) -> None:
        self._since, self._bytes, self._lines = time.monotonic(), 0, 0

    def until_the_end(self, process: subprocess.Popen[bytes], chunks: _Chunks) -> str | None:
        open_streams, fault = 2, None
        while fault is None and (open_streams or process.poll() is None):
            try:
                is_output, chunk = chunks.get(timeout=_POLL_SECONDS if open_streams else 0.001)
            except queue.Empty:
                if process.poll() is not None:
                    _kill_group(process)  # its children may hold the pipes open
            else:
                open_streams -= not chunk
                self._read(is_output, chunk)
            if self._bytes > self.most_bytes or self._lines > limits.LOG_LINES:
                fault = "kept printing without answering"
            elif time.monotonic() > self._since + self.patience():
                fault, self.timed_out = f"gave no answer for {self.patience():g} seconds", True
            elif self.stop and self.stop.is_set():
                fault = "was stopped"
        self._offer(bytes(self._unfinished))
        self.stopped = fault is not None
        status = process.poll()
        return fault or (
            None if not status else f"exited with status {status}" if status > 0 else f"died of signal {-status}"
        )

    def _read(self, is_output: bool, chunk: bytes) -> None:
        self._bytes += len(chunk)
        self._lines += chunk.count(b"\n")
        if not is_output:
            self._log(chunk)
            return
        self._unfinished += chunk
        if b"\n" in chunk:
            *lines, self._unfinished = self._unfinished.split(b"\n")
            for line in lines:
                self._offer(bytes(line))

    def _offer(self, line: bytes) -> None:
        if self.take(line):
            self._restart()
        elif line.strip():
            self._log(line[:300] + b"\n")

    def _log(self, text: bytes) -> None:
        self.tail = (self.tail + text)[-_TAIL_BYTES:]
