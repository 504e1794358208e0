"""The files of a case folder, read so that a stranger's folder can reach nothing outside itself."""

import json
import os
import sys
import zlib
from array import array
from pathlib import Path
from typing import Any

from regcheck import limits
from regcheck.errors import RegcheckError
from regcheck.files import decode, read_bytes
from regcheck.model.model import Model
from regcheck.store.plain_yaml import parse_yaml

FORMAT = 2
CASE_FILE = "case.yaml"
DATA_FILE = "data.csv"
NEW_DATA_FILE = "new-data.csv"
ROW_NAMES_FILE = "row-names.json"
DESIGN_FILE = "design.f64"
VECTORS_FILE = "vectors.f64"


class Folder:
    def __init__(self, path: Path, root: Path) -> None:
        self.path = path
        self.root = root

    def read(self, name: str, limit: int = limits.TEXT_BYTES) -> bytes:
        file = self.path / name
        if not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(self.root)):
            raise RegcheckError(f"{file} is a link that leads outside {self.root}", "Copy the file in instead.")
        if not file.is_file():
            raise RegcheckError(f"{file} is missing, or is not a plain file")
        return read_bytes(file, limit)

    def read_checked(self, name: str, recorded: str) -> bytes:
        content = self.read(name, limits.ARRAY_BYTES if name.endswith(".f64") else limits.TEXT_BYTES)
        if checksum(name, content) != recorded:
            raise self.changed(name)
        return content

    def changed(self, name: str) -> RegcheckError:
        return RegcheckError(
            f"{self.path / name} has changed since the case was recorded, so its values no longer hold",
            f"Restore it, or record it again: regcheck record {self.path}",
        )

    def read_doubles(self, name: str, recorded: str) -> "array[float]":
        """Little-endian doubles."""
        content = self.read_checked(name, recorded)
        if len(content) % 8:
            raise self.changed(name)
        doubles = array("d", content)
        if sys.byteorder == "big":
            doubles.byteswap()
        return doubles

    def read_description(self) -> Any:
        content = self.read(CASE_FILE, limits.CASE_YAML_BYTES)
        try:
            return parse_yaml(decode(content))
        except RegcheckError as error:
            raise error.at(str(self.path / CASE_FILE)) from None


def checksum(name: str, content: bytes) -> str:
    """Version control may change the line endings of a text file."""
    plain = content if name.endswith(".f64") else content.replace(b"\r\n", b"\n")
    return f"{zlib.crc32(plain):08x}"


def seal(description: dict[str, Any]) -> str:
    """Covers all that bears on a verdict, however the YAML is laid out."""
    sealed = {
        key: description.get(key) for key in ("model", "versions", "crc32", "values", "inapplicable", "certified")
    }
    return checksum(CASE_FILE, json.dumps(sealed, sort_keys=True).encode())


def design_sizes(model: Model) -> dict[str, int]:
    """The parts of the design file, in order."""
    rows, new_rows, width = model.n_rows, model.n_new_rows, len(model.columns)
    sizes = {
        "x": rows * width,
        "y": rows,
        "weights": rows * bool(model.weights_column),
        "new_x": new_rows * width,
        "offset": rows * model.has_offset,
        "new_offset": new_rows * model.has_offset,
        "cluster": rows * bool(model.cluster_column),
    }
    return {name: size for name, size in sizes.items() if size}
