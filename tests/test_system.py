"""Everything that needs a package index, a compiler, Java, Node.js or Chromium: `tox -e system`."""

import csv
import io
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import CASES, ROOT, checks, r_values

import regcheck
from regcheck.runner.requests import request_line

pytestmark = pytest.mark.system


def call(*words, **settings):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **settings).stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_finds_its_files(cli, route):
    if route == "wheel":
        call(sys.executable, "-m", "build", "--outdir", "dist", ROOT)
        [package] = Path("dist").glob("*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    call(sys.executable, "-m", "venv", "env")
    call("env/bin/pip", "install", "--quiet", "--no-compile", package)
    shutil.copy(ROOT / "examples" / "results.json", ".")
    assert "PASSED: 65 match" in call("env/bin/regcheck", "compare", "results.json", "--report", "page.html")
    assert "PASSED" in call("env/bin/regcheck", "run", "--tag", "basic")
    [installed] = Path("env").glob("lib/*/site-packages/regcheck")
    assert all((installed / name).exists() for name in call("git", "ls-files", cwd=ROOT / "regcheck").split())


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    """Builds the examples as the scoreboard does."""
    return runpy.run_path(str(ROOT / "docs" / "libraries.py"))["build"](tmp_path_factory.mktemp("built"))


@pytest.mark.parametrize(
    ("library", "id", "matches", "differs"),
    [
        ("GSL", "uneven-weights", "coefficients residuals ss_residual", "vcov"),
        ("Commons Math", "interaction", "coefficients std_errors leverage", "vcov"),
        ("Commons Math SimpleRegression", "heights", "coefficients std_errors", "f_p_value"),
        ("ml.js", "interaction", "coefficients std_errors fitted", ""),
        ("jStat", "ad-spend-no-intercept", "coefficients conf_lower", "r_squared"),
        # The next release of any of these may mend what differs today.
        ("DuckDB", "missing-values", "coefficients n_obs", ""),
        ("pingouin", "uneven-weights", "coefficients std_errors", ""),
        ("pyfixest", "clusters-weights-missing", "coefficients hc1_std_errors cluster_std_errors", ""),
        ("linearmodels", "missing-values", "coefficients hc0_vcov hc1_vcov hac_vcov", ""),
        ("polars-ds", "interaction", "coefficients std_errors hc2_std_errors", ""),
    ],
)
def test_an_example_adapter(cli, commands, library, id, matches, differs):
    """It needs no formula, and skips a case with an offset."""
    request = json.loads(request_line(regcheck.case(id))) | {"formula": None}
    other = json.loads(request_line(regcheck.case("ad-spend"))) | {"offset": [1.0] * 10}
    answers = call(*commands[library][1:], input=f"{json.dumps(request)}\n{json.dumps(other)}\n")
    record = cli("compare", answers.encode(), "--json").record
    assert {(id, name) for name in matches.split()} <= checks(record, "match").keys()
    assert {(id, name) for name in differs.split()} <= checks(record, "mismatch").keys()
    assert [case["case"] for case in record["cases"] if case["status"] == "skipped"] == ["ad-spend"]


def test_the_native_test_agrees_with_compare(cli):
    call("cc", "-Wall", "-Wextra", "-Werror", ROOT / "examples" / "c" / "test_vectors.c", "-o", "test_vectors", "-lm")
    cli("export", "all", "--expected")
    ran = subprocess.run(["./test_vectors", "all"], stdout=subprocess.PIPE, text=True)
    failures = re.findall(r"FAIL (.+?)/(\w+)\[(.*)\]: (.+)", ran.stdout)
    assert ran.returncode == 1
    # Its solver is sound, but drops no column.
    assert {id for id, *_ in failures} == {case.id for case in CASES if len(case.kept.columns) < len(case.columns)}
    sheet = io.StringIO()
    csv.writer(sheet).writerows([("case", "quantity", "label", "value"), *failures])
    judged = cli("compare", sheet.getvalue().encode(), "--json").record["checks"]
    assert sum(check["differing"] for check in judged) == len(failures)
    cli("export", "basic", "--expected", "--tag", "basic")
    assert call("./test_vectors", "basic") == "19 checked, 0 failed\n"


@pytest.mark.parametrize("width", [1300, 375])
def test_the_page_in_a_browser(cli, width):
    from playwright.sync_api import sync_playwright

    results = {case.id: r_values(case) for case in CASES[:3]}
    results["meta"] = {"name": "<img src=x onerror=\"document.title='ran'\">" + "long" * 40}
    results["ad-spend"]["aic"][0] -= 2
    cli("compare", results, "--report", "page.html")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"), args=quiet
        )
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(Path("page.html").resolve().as_uri())
        assert page.title().startswith("FAILED: <img")
        assert page.locator("h1").bounding_box()["y"] < 100
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".grid td.mismatch").all_inner_texts() == ["\u00d71"]
        page.get_by_role("link", name="amazon").first.click()
        plot = page.locator("details:has(b:text-is('amazon')) .plots svg").last
        assert plot.is_visible()
        assert 280 < plot.bounding_box()["width"] < width
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert [url for url in requests if not url.startswith("file:")] == []
