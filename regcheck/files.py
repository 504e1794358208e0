"""Bounded reads and all-or-nothing writes."""

import codecs
import os
import stat
import sys
from pathlib import Path

from regcheck import limits
from regcheck.errors import RegcheckError


def read_bytes(path: str | Path, limit: int = limits.TEXT_BYTES) -> bytes:
    """Reads a file, or standard input for `-`."""
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as stream:
            status = os.fstat(stream.fileno())
            size = status.st_size if stat.S_ISREG(status.st_mode) else 0
            data = stream.read(size or limit + 1) if size <= limit else b""
    except OSError as error:
        raise RegcheckError(f"cannot read {path}: {error.strerror}") from None
    if max(size, len(data)) > limit:
        raise RegcheckError(f"{path} is larger than the limit of {limit // limits.MEGABYTE} MB")
    return data


def decode(data: bytes) -> str:
    try:
        return data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise RegcheckError(
            f"byte {error.start + 1} is not UTF-8 or UTF-16 text",
            'Save the file as UTF-8. In a spreadsheet, that is "CSV UTF-8".',
        ) from None


def write_whole(path: str | Path, content: str | bytes) -> None:
    """Replaces a file in one step, so that a failed write leaves the old one as it was."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".regcheck-{os.urandom(6).hex()}")
    try:
        if os.path.exists(path) and not target.is_file():  # a device or a pipe must not be replaced
            Path(path).write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(target.stat().st_mode if target.exists() else 0o666, exist_ok=False)
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RegcheckError(f"cannot write {path}: {error.strerror}") from None
