"""Oversized input, a stranger's cases, failed writes and start-up costs."""

import json
import os
import re
import resource
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from support import BASIC, REGCHECK, ROOT, r_values

from regcheck import RegcheckError, limits
from regcheck.store.folder import seal
from regcheck.store.plain_yaml import parse_yaml

GOOD = {"mine": {"n_obs": 10}}
READING_COMMANDS = [["list"], ["show", "mine", "--plot", "p.png"], ["export", "out"], ["run"]]


def capped(*words, file_bytes=resource.RLIM_INFINITY):
    """In 600 MB and 10 seconds of processor time."""

    def cap():
        for limit, size in (
            (resource.RLIMIT_AS, 600 * 2**20),
            (resource.RLIMIT_CPU, 10),
            (resource.RLIMIT_FSIZE, file_bytes),
        ):
            resource.setrlimit(limit, (size, size))

    return subprocess.run([*REGCHECK, *words], capture_output=True, text=True, preexec_fn=cap)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(resealed(path.read_text().replace(old, new)))


def resealed(text):
    """The seal guards against accidents. A stranger can make it anew."""
    with suppress(RegcheckError, AttributeError):
        return re.sub("seal: .*", f"seal: '{seal(parse_yaml(text))}'", text)
    return text


@pytest.mark.parametrize("name", ["huge.json", "/dev/zero"])
def test_too_large_a_file(cli, name):
    with open("huge.json", "wb") as file:
        file.truncate(limits.TEXT_BYTES + 1)
    ran = capped("compare", name)
    assert (ran.returncode, ran.stderr) == (2, f"regcheck: {name} is larger than the limit of 128 MB\n")


@pytest.mark.parametrize(
    "text",
    [
        "term,estimate\n" + "".join(f"x{number},1\n" for number in range(200_000)),
        "1" * 130_000 + "x,estimate\n1,2\n",
        '{"ad-spend": {"sigma": "1e-' + "9" * 30 + '"}}',
    ],
    ids=["many rows", "long heading", "long exponent"],
)
def test_odd_input_below_the_limits_is_refused_in_linear_time(cli, text):
    Path("odd").write_text(text)
    ran = capped("compare", "odd", "--case", "ad-spend")
    assert (ran.returncode, "internal error" in ran.stderr) == (2, False)


def test_too_deep_a_file(cli):
    Path("deep.json").write_text('{"meta":' + "[" * 5_000_000)
    assert "limit of 200 levels" in capped("compare", "deep.json").stderr


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LAUGHS, "limit of 100 YAML aliases"),
        ("a: &a x\nb: [" + "*a, " * 101 + "]", "limit of 100 YAML aliases"),
        ("- " * 250_000, "limit of 20 levels"),
        ("[" * 500_000, "nest"),
        ("#" * (limits.CASE_YAML_BYTES + 1), "limit of 1 MB"),
    ],
    ids=["laughs", "aliases", "depth", "flow depth", "size"],
)
def test_yaml_past_its_limits(cli, own_case, text, message):
    (own_case / "case.yaml").write_text(text)
    ran = capped("list", "--fixtures", "cases")
    assert ran.returncode == 2
    assert message in ran.stderr


def test_a_damaged_case_is_refused(cli, own_case, snapshot):
    said, description = [], own_case / "case.yaml"
    whole = description.read_text()
    for old, new in [
        ("format: 2", "format: 3"),
        ("format: 2", "format: 2\nformat: 2"),
        ("format: 2", "format: 2\n---"),
        ("format: 2", "format: ]"),
        ("  rows: 10", "  rows: 1000000000000"),
        ("  level: 0.95", "  level: high"),
        ("assign: [0, 1]", "assign: [0, 7]"),
        ("  sigma:", "  stigma:"),
        ("model:", "mode:"),
        ("vectors.f64: ", "vectors.f64: 0"),
    ]:
        description.write_text(resealed(whole.replace(old, new)))
        ran = cli("compare", GOOD, "--fixtures", "cases")
        assert ran.code == 2
        said.append(f"{new!r}\n{ran.err}")
    snapshot("errors-in-cases.txt", "\n".join(said))


def test_yaml_tags_run_nothing(cli, own_case):
    edit(own_case / "case.yaml", "format: 2", "format: 2\nextra: !!python/object/apply:os.mkdir [ran]")
    assert cli("compare", GOOD, "--fixtures", "cases").code == 0
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "words", [["show", "mine", "sigma"], *READING_COMMANDS[2:], ["run", "--with", "statsmodels"]], ids=" ".join
)
def test_a_formula_that_runs_code_reaches_no_program(cli, own_case, words):
    edit(own_case / "case.yaml", "formula: y ~ x", """formula: y ~ x + dir.create("ran")""")
    for ran in (cli(*words, "--fixtures", "cases"), cli("record", "cases")):
        assert (ran.code, "may not call 'dir.create'" in ran.err) == (2, True)


@pytest.mark.parametrize("name", ["case.yaml", "data.csv", "new-data.csv", "design.f64", "vectors.f64", "."])
def test_a_link_cannot_lead_outside(cli, own_case, tmp_path, name):
    (own_case / name).rename(tmp_path / "outside")
    (own_case / name).symlink_to(tmp_path / "outside")
    for words in READING_COMMANDS[1:]:
        ran = cli(*words, "--fixtures", "cases")
        assert (ran.code, "leads outside" in ran.err) == (2, True)


def test_a_pipe_in_a_case_does_not_hang(cli, own_case):
    (own_case / "data.csv").unlink()
    os.mkfifo(own_case / "data.csv")
    assert "not a plain file" in cli("export", "out", "--fixtures", "cases").err


def test_a_bundled_adapter_imports_nothing_from_the_working_folder(cli, own_case):
    Path("numpy.py").write_text("raise SystemExit(9)")
    assert cli("run", "--fixtures", "cases").code == 0


def test_a_failed_write_leaves_the_old_file_whole(cli):
    Path("report.json").write_text("old")
    ran = capped("compare", ROOT / "examples" / "results.json", "--report", "report.json", file_bytes=50)
    assert (ran.returncode, ran.stderr) == (2, "regcheck: cannot write report.json: File too large\n")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"report.json": "old"}


@pytest.mark.parametrize(
    ("words", "code"), [(["show", "heights", "fitted"], 0), (["compare", ROOT / "tests" / "printed.json"], 1)]
)
def test_a_closed_pipe_keeps_the_exit_code_and_gives_no_traceback(words, code):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*REGCHECK, *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (code, b"")


WATCHER = """
import json, sys
opened = []
sys.addaudithook(lambda event, details: event == "open" and opened.append(str(details[0])))
from regcheck.cli.main import run
code = run(sys.argv[1:])
cases = sorted(path.split("/")[-2] for path in opened if path.endswith("case.yaml"))
print(json.dumps([code, sorted({"numpy", "scipy", "pandas", "matplotlib"} & set(sys.modules)), cases]))
"""


@pytest.mark.parametrize(
    "words",
    [
        ["all.json"],
        ["all.json", "--accept", "minimum-norm", "--json"],
        [ROOT / "tests" / "printed.json", "--accept", "rounded"],
    ],
)
def test_a_passing_compare_needs_no_numpy_and_loads_only_the_cases_named(cli, words):
    Path("all.json").write_text(json.dumps({case.id: r_values(case) for case in BASIC}))
    said = subprocess.check_output([sys.executable, "-c", WATCHER, "compare", *words])
    assert json.loads(said.splitlines()[-1]) == [0, [], [case.id for case in BASIC]]
