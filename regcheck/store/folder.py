"""The files of a case folder, read so that a stranger's folder can reach nothing outside itself."""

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

FORMAT = 1
CASE_FILE = "case.yaml"
DATA_FILE = "data.csv"
NEW_DATA_FILE = "new-data.csv"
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

    def read_doubles(self, name: str, checksum: str) -> "array[float]":
        """Little-endian doubles."""
        content = self.read(name, limits.ARRAY_BYTES)
        if crc32(content) != checksum or len(content) % 8:
            raise RegcheckError(
                f"{self.path / name} is not the file that was recorded", "Restore it, or record the case again."
            )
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


def crc32(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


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
