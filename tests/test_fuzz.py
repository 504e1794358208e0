"""`regcheck fuzz`, as its users meet it. Tests that are not marked `r` hide R."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import planted
import pytest
from support import REGCHECK, ROOT

from regcheck.references.r import ask_r

NUMPY = [sys.executable, ROOT / "tests" / "numpy_adapter.py"]


@pytest.fixture(autouse=True)
def _without_r(request, monkeypatch):
    if not request.node.get_closest_marker("r"):
        monkeypatch.setenv("PATH", "")


def with_faults(*faults, scope="fit"):
    return ["--", *NUMPY, "qr", scope, *faults]


def scripted(body):
    """The correct adapter, with `body` run on each problem `q` and its `values` before they are printed."""
    Path("adapter.py").write_text(f"""
import json, sys, time
sys.path.insert(0, {str(ROOT / "tests")!r})
from numpy_adapter import by_qr, fit, problem_of
for line in sys.stdin:
    q = problem_of(json.loads(line))
    values = fit(q, by_qr, False)
    {body}
    print(json.dumps({{q.case: values}}, default=lambda array: array.tolist()), flush=True)
""")
    return ["--", sys.executable, "adapter.py"]


def faults_of(ran):
    assert ran.code == 1, ran.err
    return ran.record["fuzz"]["faults"]


DIVISOR_N = 'values["sigma"] *= (values["df_residual"] / q.n) ** 0.5; del values["std_errors"]'


@pytest.mark.parametrize(
    "adapter", [["--with", "core"], *(["--", *NUMPY, solver, "inference"] for solver in ("qr", "svd"))], ids=str
)
def test_no_false_alarm(cli, adapter):
    ran = cli("fuzz", "--problems", 60, *adapter)
    assert (ran.code, ran.err) == (0, "")
    assert ran.out.endswith("against the exact answer: 60 problems, seed 0\n\nPASSED: no fault; 60 problems judged\n")
    assert not Path("regcheck-found").exists()


@pytest.mark.r
def test_no_false_alarm_against_r(cli):
    ran = cli("fuzz", "--with", "r", "--json")
    assert (ran.code, ran.record["fuzz"]["judged"]) == (0, 1000)


def test_the_bundled_cases_miss_every_planted_fault(cli):
    assert cli("run", *with_faults(*planted.FIRST, *planted.SECOND, scope="inference")).code == 0


def test_faults_with_one_symptom_are_kept_apart_and_shrunk(cli):
    faults = ["saturated-without-intercept", "lone-level-and-weights", "always-sigma", "missing-weight"]
    found = faults_of(cli("fuzz", "--problems", 300, "--json", *with_faults(*faults)))
    assert sorted((each["headline"].split()[0], each["r_code"].rpartition(" <- ")[2]) for each in found) == [
        ("ValueError:", "lm(y ~ 1, data, weights = w)"),
        ("coefficients", "lm(y ~ 0 + x, data)"),
        ("coefficients", "lm(y ~ g, data, weights = w)"),
        ("sigma", "lm(y ~ 1, data)"),
    ]
    assert max(each["rows"] for each in found) <= 3


def test_a_convention_does_not_hide_a_crash_and_can_be_accepted(cli):
    adapter = scripted(f"{DIVISOR_N}; assert q.level != 0.999, f'no table for {{q.n}} rows'")
    crash, convention = faults_of(cli("fuzz", "--problems", 30, "--json", *adapter))
    assert re.match(r"the adapter exited with status 1: AssertionError: no table for \d rows", crash["headline"])
    assert convention["cause"] == "variance-divisor-n"
    assert len(convention["problems"]) > 5 * len(crash["problems"])
    ran = cli("fuzz", "--problems", 30, "--accept", "variance-divisor-n", *scripted(DIVISOR_N))
    assert ran.code == 0
    assert "Accepted variance-divisor-n for " in ran.out


def test_a_hang_is_a_fault(cli):
    adapter = scripted("time.sleep(60 * (q.case == 'problem-2' or q.data['y'] == [1, 3]))")
    (hang,) = faults_of(cli("fuzz", "--problems", 3, "--timeout", 2, "--json", *adapter))
    assert hang["headline"].startswith("the adapter gave no answer for ")
    assert hang["rows"] <= 2


def test_a_saved_fault_runs_again_and_is_never_replaced(cli):
    words = ["fuzz", "--problems", 10, "--report", "all.html", "--report", "all.xml", *with_faults("always-sigma")]
    ran = cli(*words)
    (folder,) = Path("regcheck-found").iterdir()
    report = (folder / "report.md").read_text()
    assert (
        "  data <- data.frame(y = c(1, 3)); fit <- lm(y ~ 1, data)\n  sigma  yours 1.42836  exact 1.41421\n" in ran.out
    )
    assert "| quantity | numpy qr | exact answer |" in report
    assert "R was not run" in report
    assert "confirmed" not in report + ran.out
    assert folder.name in Path("all.xml").read_text()
    assert cli("run", "--fixtures", "regcheck-found", *with_faults("always-sigma")).code == 1
    assert cli("run", "--fixtures", "regcheck-found", *with_faults()).code == 0

    (folder / "report.md").write_text("my notes")
    assert cli(*words).out == ran.out
    (folder / "data.csv").write_text("y\n7\n8\n")
    cli(*words)
    assert (folder / "report.md").read_text() == "my notes"
    assert (folder / "data.csv").read_text() == "y\n7\n8\n"
    assert len(os.listdir("regcheck-found")) == 2


@pytest.mark.r
def test_r_confirms_runs_the_report_and_records_the_case_again(cli):
    faults = ["lone-level-and-weights", "one-far-new-row", "weighted-past-256-rows"]
    ran = cli("fuzz", "--problems", 300, "--json", *with_faults(*faults))
    assert len(faults_of(ran)) == 3
    for fault in faults_of(ran):
        report = Path(fault["folder"], "report.md").read_text()
        assert fault["confirmed_by_r"]
        expected = float(re.search(r"\| (\S+) \| confirmed by R", report)[1].replace("\\", ""))
        code = re.search(r"```r\n(.*?)```", report, re.DOTALL)[1]
        printed = subprocess.run(
            ["R", "--no-echo", "--vanilla"], input=code, capture_output=True, text=True, check=True
        )
        assert pytest.approx(expected, rel=1e-5) in map(float, re.findall(r"-?\d[\d.e+-]*", printed.stdout))
        assert cli("record", fault["folder"]).code == 0
    assert cli("run", "--fixtures", "regcheck-found", *with_faults()).code == 0


@pytest.mark.r
def test_a_value_that_r_gives_too_is_no_fault(cli, monkeypatch):
    """This R is a real one, but for its sigma."""

    def ask_another_r(case):
        values, versions = ask_r(case)
        return {name: value * (1.01 if name == "sigma" else 1) for name, value in values.items()}, versions

    monkeypatch.setattr("regcheck.fuzz.second_opinion.ask_r", ask_another_r)
    ran = cli("fuzz", "--problems", 3, *with_faults("always-sigma"))
    assert ran.code == 0
    assert "R too departs from the exact answer" in ran.out
    adapter = scripted('values["sigma"] *= 1.01; values["r_squared"] -= 0.1')
    (fault,) = faults_of(cli("fuzz", "--problems", 3, "--json", *adapter))
    assert fault["quantities"] == ["r_squared"]


def test_given_cases_are_shrunk_whatever_their_formula(cli):
    cases = [word for id in ("orthogonal-polynomial", "interaction", "ad-spend") for word in ("--case", id)]
    ran = cli("fuzz", *cases, "--json", *scripted('values["sigma"] *= 1 + (q.p > 2) / 1000'))
    (fault,) = faults_of(ran)
    assert sorted(fault["problems"]) == ["interaction", "orthogonal-polynomial"]
    assert (fault["rows"], fault["columns"], ran.record["fuzz"]["problems"]) == (4, 3, 3)


def test_a_case_that_cannot_be_shrunk_is_saved_as_it_is(cli):
    adapter = scripted('values["sigma"] *= 1 + ("poly" in q.formula) / 1000')
    (fault,) = faults_of(cli("fuzz", "--case", "orthogonal-polynomial", "--json", *adapter))
    assert "poly(" in fault["r_code"]
    assert cli("run", "--fixtures", fault["folder"], *adapter).code == 1


def test_the_settings_of_run_do_not_get_in_the_way(cli):
    Path("regcheck.toml").write_text(
        'case = "ad-spend"\nfixtures = "nowhere"\nreport = "run.json"\nrequire = "aic"\n'
        '[accept]\n"nist-filip/*" = "hard"\n"*/sigma" = "ours is another"\n'
    )
    ran = cli("fuzz", "--problems", 10, *with_faults("always-sigma"))
    assert (ran.code, os.listdir()) == (0, ["regcheck.toml"])
    assert "10 problems judged" in ran.out


def test_skips_are_counted_and_prove_nothing(cli):
    ran = cli("fuzz", "--problems", 20, *scripted('values = values if q.case == "problem-3" else {"skip": "no"}'))
    assert ran.code == 0
    assert "Only 1 of the 20 problems" in ran.out
    assert "Skipped 19: no" in ran.out
    for answer in ('{"skip": "no"}', '{"smooth_by_index": [0] * 50}'):
        ran = cli("fuzz", "--problems", 5, *scripted(f"values = {answer}"))
        assert (ran.code, ran.out) == (2, "")
        assert "no problem was judged" in ran.err


def test_an_adapter_that_never_answers_leaves_no_case(cli):
    ran = cli("fuzz", "--problems", 20, "--", sys.executable, "-c", "import no_such_module")
    assert ran.code == 1
    assert "no_such_module" in ran.out
    assert not Path("regcheck-found").exists()


def test_a_crash_after_the_last_answer_fails_the_run(cli):
    ran = cli("fuzz", "--problems", 3, *scripted("import atexit, os; atexit.register(os._exit, 3)"))
    assert ran.code == 1
    assert "after its last answer" in ran.out


@pytest.mark.parametrize(
    ("words", "message"), [(["--problems", 0], "at least 1"), (["--out", "file/below"], "is not a folder")]
)
def test_bad_flags_are_refused_at_once(cli, words, message):
    Path("file").touch()
    ran = cli("fuzz", *words)
    assert ran.code == 2
    assert message in ran.err


@pytest.mark.parametrize("stalls_at", ["problem-9", "smaller-"])
def test_ctrl_c_keeps_what_was_found(cli, stalls_at):
    stall = f"q.case.startswith({stalls_at!r}) and (open('stalled', 'w').close() or time.sleep(60))"
    command = [*REGCHECK, "fuzz", "--problems", "10", "--json", *scripted(f'values["sigma"] *= 1.01; {stall}')]
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as fuzz:
        while not Path("stalled").exists() and fuzz.poll() is None:
            time.sleep(0.05)
        time.sleep(0.3)
        fuzz.send_signal(signal.SIGINT)
        record = json.load(fuzz.stdout)
    assert (fuzz.returncode, record["passed"], record["fuzz"]["interrupted"]) == (130, False, True)
    assert Path(record["fuzz"]["faults"][0]["folder"], "report.md").exists()
