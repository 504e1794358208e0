"""Everything that needs a package index, Node.js or Chromium: `tox -e system`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import CASES, ROOT, r_values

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
    assert all((installed / name).exists() for name in ("py.typed", "recorder/record.R", "adapters/with_r.R"))


def test_the_javascript_example(cli):
    shutil.copytree(ROOT / "examples" / "javascript", "js", ignore=shutil.ignore_patterns("node_modules"))
    call("npm", "ci", "--no-audit", "--no-fund", cwd="js")
    record = cli("run", "--json", "--", "node", "js/adapter.js").record
    statuses = {case["case"]: case["status"] for case in record["cases"]}
    assert [statuses[id] for id in ("ad-spend", "nist-filip", "zero-weight")] == ["passed", "failed", "skipped"]
    assert "error" not in statuses.values()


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
        page.get_by_role("link", name="amazon").click()
        assert page.get_by_alt_text("Plots of amazon").is_visible()
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
        assert [url for url in requests if not url.startswith(("file:", "data:"))] == []
