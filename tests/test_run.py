"""`run` against adapters that misbehave: each fault costs at most its own case."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import REGCHECK, ROOT

FAKE = ["--", sys.executable, ROOT / "tests" / "fake_adapter.py"]
THREE = ["--case", "ad-spend", "--case", "amazon", "--case", "heights"]


def statuses(ran):
    return [case["status"] for case in ran.record["cases"]]


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_no_process_is_left():
    pids = Path("pids").read_text().split()

    def states():
        return subprocess.run(
            ["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True, text=True
        ).stdout.split()

    assert pids
    wait_for(lambda: all(state.startswith("Z") for state in states()))


@pytest.mark.parametrize(
    ("mode", "reason"),
    [
        ("crash", "died of signal 6\nabout to do amazon"),
        ("silent", "ended without answering on one line of JSON\nabout to do amazon"),
        ("endless-lines", "kept printing without answering"),
        ("endless-line", "kept printing without answering"),
        ("endless-meta", "kept printing without answering"),
        ("unknown-id", '{"amazing"'),
        ("holds-back", "exited with status 3"),
        ("misspelt", "unknown quantity 'n_ob'"),
        ("twice", "given twice"),
    ],
)
def test_a_fault_costs_its_own_case(cli, mode, reason):
    ran = cli("run", *THREE, "--json", "-o", "saved.json", *FAKE, mode)
    assert (ran.code, statuses(ran)) == (1, ["passed", "error", "passed"])
    assert reason in ran.record["cases"][1]["reason"]
    again = cli("compare", "saved.json", *THREE, "--json").record
    assert again | {"inputs": None} == ran.record | {"inputs": None}


def starts():
    return len(Path("starts").read_text().split())


@pytest.mark.parametrize(
    ("mode", "fault"),
    [
        ("exit-at-the-end", "exited with status 1 after its last answer"),
        ("hang-at-the-end", "did not exit after its last answer"),
        ("crash-in-company", "died of signal 6 before answering amazon"),
    ],
)
def test_a_bad_ending_never_passes_and_the_answers_are_still_judged(cli, mode, fault):
    cli("run", *THREE, "--report", "clean.json", *FAKE, "well")
    reports = [word for name in ("r.json", "r.xml", "r.md", "r.html") for word in ("--report", name)]
    ran = cli("run", *THREE, "--timeout", "1.5", "--baseline", "clean.json", "-o", "saved.json", *reports, *FAKE, mode)
    assert ran.code == 1
    assert "3 match" in ran.out
    for text in (ran.out, *(Path(name).read_text() for name in reports[1::2])):
        assert fault in text
    assert 'errors="1"' in Path("r.xml").read_text()
    for more in ([], ["--baseline", "r.json"], ["--accept", "*/*"], ["--case", "amazon"]):
        assert cli("compare", "saved.json", *more).code == 1


def test_a_crash_that_one_case_always_causes_can_be_a_known_failure(cli):
    assert cli("run", *THREE, "--accept", "amazon/*", *FAKE, "crash").code == 0
    assert starts() == 3


def test_many_neighbours_that_crash_cost_no_other_case(cli):
    selection = ["--case", "ad-spend", "--case", "nist-[lnpw]*", "--case", "nist-filip", "--case", "t*"]
    ran = cli("run", *selection, "--json", *FAKE, "crash-on-nist")
    assert all((case["status"] == "error") == case["case"].startswith("nist") for case in ran.record["cases"])


@pytest.mark.parametrize("mode", ["cannot-start", "always-hangs"])
def test_an_adapter_that_fails_on_every_case_is_given_up_on(cli, mode):
    ran = cli("run", "--timeout", "0.5" if mode == "always-hangs" else "60", *FAKE, mode)
    assert ran.code == 1
    assert starts() <= 4
    assert (ran.out + ran.err).count("ImportError: no module named mylib") <= 1


def test_a_refused_value_costs_no_other_value(cli):
    line = '{"ad-spend": {"n_obs": 10, "coefficients": [1, 2, 3], "sgima": 2.5, "rank": 2}}'
    ran = cli("run", "--case", "ad-spend", "-o", "saved.json", "--", "echo", line)
    assert (ran.code, "2 match" in ran.out) == (1, True)
    saved = json.loads(Path("saved.json").read_text())
    assert saved["ad-spend"].keys() == {"n_obs", "rank", "error"}
    assert saved["meta"]["regcheck_run"]["unused"] == [line]


def test_a_hang_shows_the_log_and_leaves_no_process(cli):
    ran = cli("run", *THREE, "--timeout", "2", *FAKE, "hang")
    assert ran.code == 1
    assert "gave no answer for 2 seconds" in ran.out
    assert "| about to do amazon" in ran.out
    assert "2 match" in ran.out
    assert_no_process_is_left()


def test_a_child_that_outlives_the_adapter_is_stopped(cli):
    assert cli("run", *THREE, *FAKE, "orphan").code == 0
    assert_no_process_is_left()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process(cli, stop):
    def allow_interrupts():  # a shell makes background jobs ignore them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*REGCHECK, "run", *THREE, "-o", "saved.json", "--report", "r.md", *FAKE, "hang"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=allow_interrupts) as process:
        wait_for(lambda: Path("pids").exists() and Path("pids").read_text())
        process.send_signal(stop)
        assert (process.wait(), process.stderr.read()) == (128 + stop, b"")
    assert "NO VERDICT" in Path("r.md").read_text()
    assert "FAILED: the run was stopped before its end; 1 match" in cli("compare", "saved.json").out
    assert_no_process_is_left()


def test_rubbish_is_shown_but_never_judged(cli):
    ran = cli("run", *THREE, *FAKE, "rubbish")
    assert ran.code == 0
    assert "\\x1b[2J rubbish" in ran.err


def test_answers_may_come_at_the_end_in_any_order(cli):
    assert statuses(cli("run", *THREE, "--json", *FAKE, "at-the-end")) == ["passed"] * 3


def test_a_program_that_never_reads_blocks_nothing(cli):
    assert statuses(cli("run", *THREE, "--json", *FAKE, "never-reads")) == ["passed", "error", "error"]


def test_a_command_that_cannot_start_is_said_once(cli):
    ran = cli("run", "--", "./no-such-program")
    assert (ran.code, ran.out, ran.err.count("cannot start")) == (2, "", 1)


def test_progress_shows_on_a_terminal_and_so_does_colour(cli):
    ours, theirs = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([*REGCHECK, "run", *THREE, *FAKE, "well"], stdout=theirs, stderr=theirs, env=environment, check=True)
    shown = os.read(ours, 10_000)
    os.close(ours)
    os.close(theirs)
    assert b"Running cases: 2 of 3" in shown
    assert b"\x1b[1;32mPASSED" in shown


def test_saved_results_keep_the_digits_as_written(cli):
    program = ["--", sys.executable, "-c", """print('{"ad-spend": {"sigma": 2.600, "anova_f": {"Residuals": NaN}}}')"""]
    assert cli("run", "--case", "ad-spend", "--accept", "rounded", "-o", "saved.json", *program).code == 1
    assert '{"sigma": 2.600, "anova_f": {"Residuals": "NaN"}}' in Path("saved.json").read_text()


def test_exported_requests_work_without_the_runner(cli):
    cli("export", "out", "--case", "missing-values")
    request = json.loads(Path("out/cases.jsonl").read_text())
    keys = "case formula data new_data columns x y new_x intercept weights terms assign level tol"
    assert list(request) == [*keys.split(), "levels", "offset", "cluster", "lag"]
    assert (request["x"][0], request["y"][5], len(request["y"])) == ([1, None], None, 16)
    assert Path("out/data/missing-values.csv").read_text().startswith("x,y\nNA,")
    with open("out/cases.jsonl") as requests:
        answers = subprocess.check_output([sys.executable, "-m", "regcheck.adapters.with_core"], stdin=requests)
    assert cli("compare", answers, "--case", "missing-values", "--require", "*").code == 0


def test_the_default_is_the_core_and_it_passes(cli):
    assert cli("run", "--require", "*").code == 0


def test_the_scipy_adapter(cli):
    ran = cli("run", "--with", "scipy", "--tag", "basic", "--accept", "qq-filliben", "--json")
    assert (ran.code, statuses(ran).count("passed")) == (0, 4)


def test_a_library_that_is_not_installed_gives_the_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    ran = cli("run", "--with", "scikit-learn")
    assert ran.code == 2
    assert "pip install scikit-learn" in ran.err


def test_the_sql_example(cli):
    ran = cli("run", "--tag", "basic", "--json", "--", sys.executable, ROOT / "examples" / "sql" / "adapter.py")
    assert (ran.code, statuses(ran).count("passed")) == (0, 4)
