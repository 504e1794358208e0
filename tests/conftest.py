import json
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings
from support import ROOT

from regcheck.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def record(self):
        return json.loads(self.out)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder. A dict or bytes among the words is saved as a file first."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def saved(word):
        if not isinstance(word, dict | bytes):
            return str(word)
        Path("results").write_bytes(word if isinstance(word, bytes) else json.dumps(word).encode())
        return "results"

    def call(*words):
        code = run([saved(word) for word in words])
        return Ran(code, *capsys.readouterr())

    return call


@pytest.fixture
def snapshot():
    """Compares text with tests/snapshots/NAME. UPDATE_SNAPSHOTS=1 rewrites the file instead."""

    def check(name, text):
        path = ROOT / "tests" / "snapshots" / name
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(text, "utf-8")
        assert text == path.read_text("utf-8")

    return check


@pytest.fixture
def own_case(tmp_path):
    """A copy of ad-spend that a test may spoil, as cases/mine."""
    return Path(shutil.copytree(ROOT / "fixtures" / "ad-spend", tmp_path / "cases" / "mine"))
