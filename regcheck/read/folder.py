"""The files of a case folder, read so that a stranger's folder can reach nothing outside itself."""

import os
import sys
import zlib
from array import array
from pathlib import Path
from typing import Any

import yaml

from regcheck import limits
from regcheck.errors import RegcheckError
from regcheck.files import decode, read_bytes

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
        """case.yaml with every scalar as text: YAML's own typing reads `1e-10` as text and `no` as false."""
        content = self.read(CASE_FILE, limits.CASE_YAML_BYTES)
        try:
            text = decode(content)
            _check_limits(text)
            return yaml.load(text, yaml.CBaseLoader)
        except yaml.YAMLError as error:
            raise RegcheckError(f"{self.path / CASE_FILE}: not valid YAML: {' '.join(str(error).split())}") from None
        except RegcheckError as error:
            raise error.at(str(self.path / CASE_FILE)) from None


def crc32(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


def _check_limits(text: str) -> None:
    depth = aliases = 0
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.ScalarEvent):
            continue
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            if depth > limits.YAML_DEPTH:
                raise RegcheckError(f"nested deeper than the limit of {limits.YAML_DEPTH} levels")
            if event.anchor:
                raise RegcheckError("a YAML alias may stand for a single value only, not for a list or mapping")
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        elif isinstance(event, yaml.AliasEvent):
            aliases += 1
            if aliases > limits.YAML_ALIASES:
                raise RegcheckError(f"more YAML aliases than the limit of {limits.YAML_ALIASES}")
