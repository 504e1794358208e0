"""The docs say what the product does: their examples run, and their generated parts are current."""

import doctest
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import CASES, ROOT

from regcheck.explain.catalogue import CAUSES
from regcheck.model.formula import FUNCTIONS
from regcheck.model.quantities import QUANTITIES

README = (ROOT / "README.md").read_text()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [
    pytest.param(page, id=page.name, marks=[pytest.mark.r] * ("$ regcheck record" in page.read_text()))
    for page in PAGES
    if "```console" in page.read_text()
]


@pytest.mark.parametrize("page", WITH_EXAMPLES)
def test_the_examples_run_and_print_what_is_shown(page, tmp_path):
    """A block with a title is saved as that file. In a console block, `...` stands for any text."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("node_modules"))
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "NO_COLOR": "1",
    }
    for kind, title, body in re.findall(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', page.read_text(), re.M | re.S):
        if title:
            (tmp_path / title).write_text(body)
        for example in re.split(r"^\$ ", body, flags=re.M)[1:] if kind == "console" else ():
            command, _, shown = example.partition("\n")
            ran = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert doctest.OutputChecker().check_output(shown, ran.stdout, doctest.ELLIPSIS), ran.stdout + ran.stderr
            assert ran.returncode == ("FAILED" in shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text()):
        target = page.parent / path
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_generated_pages_are_current():
    for name, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text("utf-8") == text, "run tox -e docs"


def test_facts_that_stand_in_two_places_agree():
    assert (
        f"{len(CASES)} cases, NIST's 11 among them, with {len(QUANTITIES)} quantities and {len(CAUSES)} causes"
        in README
    )
    assert re.search(r"scoreboard -->\n(\|.+)<!-- /", README, re.S)[1] in (ROOT / "docs" / "scoreboard.md").read_text()
    assert re.search(r"^.*bin/tox$", README, re.M)[0] in (ROOT / ".ci" / "run").read_text()
    assert " ".join(FUNCTIONS) in (ROOT / "docs" / "recording.md").read_text().replace("\n", " ")
    for dependency in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        assert dependency.replace(">=", "==") in (ROOT / "tox.ini").read_text()
