"""The settings of a command: its flags, over regcheck.toml in the working folder."""

import os
from argparse import Namespace
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from regcheck import limits
from regcheck.errors import RegcheckError, quoted, suggestion
from regcheck.files import decode, read_bytes

FILE = "regcheck.toml"


class Settings(NamedTuple):
    fixtures: str | None = None
    case: Sequence[str] = ()
    tag: Sequence[str] = ()
    require: Sequence[str] = ()
    accept: Mapping[str, str] | None = None
    rtol: float | None = None
    baseline: str | None = None
    json: bool = False
    verbose: bool = False
    report: Sequence[str] = ()
    timeout: float | None = None


def load_settings(arguments: Namespace) -> Settings:
    """A flag replaces the file's setting, except that requirements and acceptances add up."""
    try:
        saved = _read_file() if os.path.lexists(FILE) else {}
    except RegcheckError as error:
        raise error.at(FILE) from None
    flags = {name: value for name in Settings._fields if (value := getattr(arguments, name, None)) is not None}
    if flags.keys() & {"case", "tag"}:  # a selection on the command line is a whole selection
        flags = {"case": (), "tag": ()} | flags
    flags["require"] = [*saved.get("require", ()), *flags.get("require", ())]
    flags["accept"] = dict.fromkeys(flags.get("accept", ()), "") | saved.get("accept", {})
    return Settings(**(saved | flags))


def salvage(name: str) -> list[str]:
    """The paths under one key, even where the rest of the file is wrong."""
    import re
    import tomllib

    try:
        text = read_bytes(FILE, limits.SETTINGS_BYTES).decode("utf-8-sig", "replace") if os.path.isfile(FILE) else ""
        statement = re.search(
            rf"""^[ \t]*["']?{name}["']?[ \t]*=[ \t]*(?:\[(?:"[^"\n]*"|[^]])*+\]|[^\r\n]*)""", text, re.MULTILINE
        )
        value = _checked(name, tomllib.loads(statement[0])[name]) if statement else []
    except (ValueError, RecursionError):
        return []
    return [value] if isinstance(value, str) else value


def _read_file() -> dict[str, Any]:
    import tomllib

    if not os.path.isfile(FILE):
        raise RegcheckError("it is not a plain file")
    try:
        saved = tomllib.loads(decode(read_bytes(FILE, limits.SETTINGS_BYTES)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RegcheckError(f"not valid TOML: {error}", "A name with / or * needs quotes around it.") from None
    return {name: _checked(name, value) for name, value in saved.items()}


def _checked(name: str, value: Any) -> Any:
    match name, value:
        case "accept", dict() if all(isinstance(reason, str) and reason.strip() for reason in value.values()):
            return value
        case "accept", _:
            raise RegcheckError("each acceptance needs a reason", 'Under [accept], write: aic-without-sigma = "why".')
        case "case" | "tag" | "require" | "report", _:
            value = [value] if isinstance(value, str) else value
            expected = "text, or a list of text"
            is_valid = isinstance(value, list) and all(isinstance(item, str) and "\0" not in item for item in value)
        case "fixtures" | "baseline", _:
            expected, is_valid = "a path", isinstance(value, str) and "\0" not in value
        case "rtol" | "timeout", _:
            expected, is_valid = "a number", type(value) in (int, float)
        case "json" | "verbose", _:
            expected, is_valid = "true or false", isinstance(value, bool)
        case _:
            hint = suggestion(name, Settings._fields, f"The settings are {', '.join(Settings._fields)}.")
            raise RegcheckError(f"unknown setting {quoted(name)}", hint)
    if not is_valid:
        raise RegcheckError(f"{name} is {quoted(value)}, but must be {expected}")
    # The file may have come with a stranger's cases, so it cannot aim a write outside its own folder.
    for path in value if name == "report" else ():
        if not os.path.realpath(path).startswith(os.path.join(os.path.realpath("."), "")):
            raise RegcheckError(f"the report {quoted(path)} lies outside this folder", "Give it with --report instead.")
    return value
