"""No output replaces an input, and a run with no verdict leaves no report of an earlier one."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import BASIC, REGCHECK

from regcheck.cli import judging
from regcheck.reports.markdown import escaped

GOOD = {"ad-spend": {"n_obs": 10}}
NAMES = ["r.json", "r.xml", "r.md", "r.html"]
REPORTS = [word for name in NAMES for word in ("--report", name)]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "words",
    [
        "run -o a.py -- python a.py",
        "run -o ./a.py -- python -m a",
        "run -o a.py -- tool --script=a.py",
        "run -o link.json -- python a.py",
        "run --report link.json -- python a.py",
        "run --report hard.json -- python a.py",
        "run --report old.json -- cat old.json",
        "run -o regcheck.toml",
        "run -o cases/mine/data.csv --fixtures cases",
        "run -o cases/mine/case.yaml --fixtures cases/mine",
        "run -o old.json --baseline old.json",
        "run -o new.json --report ./new.json",
        "compare good.json --report good.json",
        "compare good.json --baseline=old.json --report old.json",
    ],
)
def test_an_input_is_never_replaced(cli, own_case, words):
    Path("a.py").write_text("print()")
    Path("regcheck.toml").write_text("verbose = false")
    Path("good.json").write_text(json.dumps(GOOD))
    cli("compare", "good.json", "--report", "old.json")
    os.symlink("a.py", "link.json")
    os.link("a.py", "hard.json")
    before = contents()
    ran = cli(*words.split())
    assert (ran.code, "would replace" in ran.err) == (2, True)
    assert contents() == before


def test_a_script_inside_a_shell_command_and_a_file_on_standard_input_are_inputs(cli):
    Path("good.json").write_text(json.dumps(GOOD))
    assert cli("run", "-o", "good.json", "--", "sh", "-c", "true; cat 'good.json'").code == 2
    with open("good.json") as stdin:
        assert subprocess.run([*REGCHECK, "compare", "-", "--report", "good.json"], stdin=stdin).returncode == 2
    assert json.loads(Path("good.json").read_text()) == GOOD


@pytest.mark.parametrize("path", ["cases", "cases/mine/data.csv/saved.json"])
def test_a_name_that_cannot_be_written_is_refused_before_the_work(cli, own_case, path):
    assert cli("run", "-o", path, "--", "touch", "started").code == 2
    assert not Path("started").exists()


def assert_no_verdict(why):
    for name in NAMES:
        text = Path(name).read_text()
        assert why in text
        assert "PASSED" not in text
    assert json.loads(Path("r.json").read_text())["passed"] is False
    assert ElementTree.parse("r.xml").getroot().get("errors") == "1"


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["compare", "absent.json"], "cannot read absent.json"),
        (["compare", {"ad-spend": {}}], "nothing was compared"),
        (["compare", GOOD, "--rtol", "x"], "invalid float"),
        (["compare"], "required"),
        (["compre", GOOD], "invalid choice"),
        (["run", "--with", "nothing"], "no bundled adapter"),
    ],
)
def test_reports_say_that_there_was_no_verdict(cli, words, why):
    assert cli("compare", GOOD, *REPORTS).code == 0
    assert cli(*words, *REPORTS).code == 2
    assert_no_verdict(why)


@pytest.mark.parametrize(("more", "why"), [("rtol = 2", "rtol is 2"), ("tags = 1", "unknown setting"), ("[x", "TOML")])
def test_so_do_the_reports_of_a_settings_file_that_is_itself_at_fault(cli, more, why):
    Path("regcheck.toml").write_text(f"report = {json.dumps(NAMES, indent=1)}\n")
    assert cli("compare", GOOD).code == 0
    Path("regcheck.toml").write_text(f"report = {json.dumps(NAMES, indent=1)}\n{more}\n")
    assert cli("compare", GOOD).code == 2
    assert_no_verdict(why)


def test_so_they_do_after_an_internal_error(cli, monkeypatch):
    monkeypatch.setattr(judging, "verdict_on", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        cli("compare", GOOD, *REPORTS)
    assert_no_verdict("internal error")


def test_a_baseline_outlives_failed_attempts_to_save_it_again(cli):
    cli("compare", {"ad-spend": {"n_obs": 10, "sigma": 9}}, "--report", "old.json")
    for _ in range(2):
        assert cli("compare", "absent.json", "--report", "old.json").code == 2
    for more, code in (({}, 0), ({"amazon": {"n_obs": 0}}, 1), ({"ad-spend": {"n_obs": 10, "sigma": 10}}, 1)):
        assert cli("compare", {"ad-spend": {"n_obs": 10, "sigma": 9}} | more, "--baseline", "old.json").code == code


def test_results_given_as_the_report_by_mistake_are_left_alone(cli):
    Path("good.json").write_text(json.dumps(GOOD))
    assert cli("compare", "--report", "good.json").code == 2
    assert json.loads(Path("good.json").read_text()) == GOOD


def test_a_tolerance_that_is_not_the_default_stands_in_every_report(cli):
    Path("regcheck.toml").write_text("rtol = 0.9")
    ran = cli("compare", GOOD, *REPORTS)
    for text in (ran.out.splitlines()[-1], *(Path(name).read_text() for name in NAMES[1:])):
        assert "rtol 0.9" in text


def test_a_junit_failure_holds_its_numbers_in_its_text(cli):
    cli("compare", {"ad-spend": {"sigma": 123.5}}, "--report", "r.xml")
    assert "yours 123.5, R 2.6" in ElementTree.parse("r.xml").find(".//failure").text


def test_junit_and_markdown_show_a_pattern(cli):
    results = {case.id: {"sigma": 1.37 * case.references["sigma"].values[0]} for case in BASIC}
    record = cli("compare", results, "--json", "--report", "r.xml", "--report", "r.md").record
    [pattern] = {check["pattern"] for check in record["checks"] if check["verdict"] == "mismatch"}
    assert pattern in ElementTree.parse("r.xml").find(".//failure").text
    assert escaped(pattern) in Path("r.md").read_text()
