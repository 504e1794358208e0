"""Snapshots of what people read in the terminal. UPDATE_SNAPSHOTS=1 rewrites them."""

import json
import shlex
from pathlib import Path

import pytest
from support import r_value, r_values

import regcheck

[AIC], [SIGMA] = r_value("ad-spend", "aic"), r_value("ad-spend", "sigma")
UNEXPLAINED = r_value("ad-spend-no-intercept", "ss_residual")[0] / r_value("ad-spend", "syy")[0]
GOOD = {"meta": {"name": "mylib", "version": "1.2"}, "ad-spend": {"sigma": 2.63050664652, "n_obs": 10}}
BAD = GOOD | {
    "ad-spend": {"aic": AIC - 2, "sigma": SIGMA * 1.0000002, "r_squared": 0.8497, "n_obs": 10},
    "ad-spend-no-intercept": {"r_squared": 1 - UNEXPLAINED, "adj_r_squared": 1 - UNEXPLAINED * 10 / 9},
    "amazon": {"n_obs": 17},
    "heights": {"error": "out of memory\nline 1 of the log\nline 2"},
    "zero-weight": {"skip": "no weights"},
}
MANY = {case.id: r_values(case) for case in regcheck.cases(tag="degenerate") + regcheck.cases(tag="multiple")}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("passing", ["compare", GOOD]),
        ("passing-many", ["compare", MANY]),
        ("failing", ["compare", BAD]),
        ("accepting", ["compare", BAD, "--case", "ad-*", "--accept", "rounded", "--accept", "centred-r-squared",
                       "--accept", "ad-spend/sigma", "--accept", "aic-without-sigma", "--accept", "qq-weibull"]),
        ("requiring", ["compare", GOOD, "--case", "ad-*", "--require", "sigma", "--require", "conf_*"]),
        ("baseline", ["compare", BAD, "--case", "ad-spend", "--case", "amazon", "--baseline", "old.json"]),
        ("show", ["show", "duplicate-column"]),
        ("show-quantities", ["show", "nist-norris", "coef", "predicted"]),
        ("list", ["list", "cases", "--tag", "basic"]),
    ],
)  # fmt: skip
def test_reports(cli, snapshot, monkeypatch, name, words):
    monkeypatch.setenv("COLUMNS", "100")
    Path("old.json").write_text(json.dumps(GOOD))
    snapshot(f"{name}.txt", cli(*words).out)


SHEET = "case,quantity,label,value\n"
BAD_RESULTS = [
    "",
    "hello",
    "[1, 2]",
    '{"ad-spend": {"sigma": 2.6,}}',
    '{"ad-spend": {"sigma": 1}}\n{"amazon": ',
    '{"ad-spend": {"sigma": 1, "sigma": 1}}',
    '{"ad-spend": {"r2": 1, "r.squared": 1}}',
    '{"ad-spend": {"fstatistic": [45, 1, 8], "df_resid": 9}}',
    '{"ad-spend": {"fstatistic": {"a": 1, "b": 1, "c": 1}}}',
    '{"ad-spnd": {"sigma": 1}}',
    '{"coefficients": {"x": 1}}',
    '{"sigma": 1}',
    '{"ad-spend": {"r_sqared": 1}}',
    '{"ad-spend": {"ssr": 1}}',
    '{"ad-spend": {"coefficients": [1]}}',
    '{"ad-spend-no-intercept": {"coefficients": [0, 1]}}',
    '{"ad-spend": {"coefficients": {"x1": 1}}}',
    '{"ad-spend": {"coefficients": {"const": 1, "Intercept": 1}}}',
    '{"ad-spend": {"coefficients": [1, [2, 3]]}}',
    '{"ad-spend": {"sigma": [1, 2]}}',
    '{"ad-spend": {"sigma": {"a": 1, "b": 2}}}',
    '{"ad-spend": {"sigma": "2,6"}}',
    '{"ad-spend": {"sigma": "<0.001"}}',
    '{"ad-spend": {"sigma": 1' + "0" * 400 + "}}",
    '{"missing-values": {"residuals": [1, 2]}}',
    '{"ad-spend": {"residuals": {"first": 1}}}',
    '{"ad-spend": {"residuals": {"0": 1, "10": 1}}}',
    '{"ad-spend": {"vcov": {"x": 1}}}',
    '{"ad-spend": {"vcov": {"x": {}}}}',
    '{"ad-spend": {"skip": "no", "sigma": 1}}',
    '{"ad-spend": {"skip": "no"}}',
    '{"ad-spend": {}}',
    '{"perfect-fit": {"aic": -600}}',
    '{"checks": [], "results": {}}',
    "[" * 300,
    SHEET + "ad-spend,sigma,,2,63",
    SHEET + "ad-spend,sigma,,1\nad-spend,sigma,,1",
    SHEET + "ad-spend,coef,x,1\nad-spend,coef,x,1",
    SHEET + "ad-spend,coef,x,1\nad-spend,coef,,1",
    SHEET + 'ad-spend,sigma,,"2,631"',
    SHEET + 'ad-spend,sigma,,"2,6"\nad-spend,aic,,51.5',
    "case,quantity,value,value\nad-spend,sigma,1,2",
    "term,estimate\nx,1",
    "term,estimate\nx,\udcff",
]
BAD_COMMANDS = [
    "frobnicate",
    "compare",
    "compare absent.json",
    "compare good.json --case 'nist-x*'",
    "compare good.json --case amazon",
    "compare good.json --tag basics",
    "compare good.json --case amazon --tag nist",
    "compare good.json --require sgima",
    "compare good.json --require 'z*'",
    "compare good.json --case amazon --require predicted",
    "compare good.json --accept centered-r-squared",
    "compare good.json --accept lost-digits",
    "compare good.json --accept ad-spnd/aic",
    "compare good.json --rtol nan",
    "compare good.json --report out.pdf",
    "compare good.json --report good.json",
    "compare good.json --case amazon --baseline good.json",
    "compare good.json --baseline future.json",
    "compare good.json --fixtures absent",
    "compare good.json --fixtures .",
    "compare table.csv --case ad-spend",
    "run --with numpy",
    "run --with core -- true",
    "run --timeout 0",
    "run -- 'python adapter.py'",
    "run --with r",
    "show ad-spend ssr",
    "show ad-spend --plot out.doc",
    "show ad-spend --plot good.json/out.png",
    "export . --case amazon",
    "record data.csv 'y ~ x'",
    "record data.csv 'y ~ x' --out new",
    "record data.csv 'y ~ x' --out new --level 95",
    "record data.csv 'y ~ x' --out meta",
    "record data.csv 'y ~ x' --out .",
    "record data.csv 'y ~ x' --out cases/mine",
    "record data.csv 'y ~ z' --out new",
    "record data.csv 'y ~ x' --out new --new-data table.csv",
    "record data.csv 'y ~ x + system(x)' --out new",
    "record data.csv 'y ~ ad spend' --out new",
    "record data.csv 'y ~ log(x' --out new",
    "record data.csv 'y ~ x$z' --out new",
]
BAD_SETTINGS = [
    "rtol = ",
    "rtl = 1",
    'rtol = "small"',
    "tag = 3",
    'accept = ["rounded"]',
    '[accept]\nrounded = ""',
    'report = "../elsewhere.md"',
]


def refusal(ran):
    assert (ran.code, ran.out) == (2, "")
    return ran.err


def test_unreadable_results(cli, snapshot):
    said = [f"{text[:80]!r}\n{refusal(cli('compare', text.encode(errors='surrogateescape')))}" for text in BAD_RESULTS]
    snapshot("errors-in-results.txt", "\n".join(said))


def test_bad_commands(cli, snapshot, own_case, monkeypatch):
    monkeypatch.setenv("PATH", "")
    Path("good.json").write_text(json.dumps(GOOD))
    Path("future.json").write_text('{"format": 2, "checks": [], "results": {}}')
    Path("table.csv").write_text("term,estimate,z\nx,1,2\n")
    Path("data.csv").write_text("x,y\n1,2\n")
    Path("results.csv").write_text("my work")
    said = [f"$ regcheck {line}\n{refusal(cli(*shlex.split(line)))}" for line in BAD_COMMANDS]
    snapshot("errors-in-commands.txt", "\n".join(said[1:]))  # argparse words the first differently by version


def test_bad_settings(cli, snapshot):
    said = []
    for text in BAD_SETTINGS:
        Path("regcheck.toml").write_text(text)
        said.append(f"{text!r}\n{refusal(cli('compare', GOOD))}")
    snapshot("errors-in-settings.txt", "\n".join(said))


def test_settings_apply_and_flags_go_over_them(cli):
    Path("regcheck.toml").write_text(
        'case = "amazon"\nreport = ["out/r.md"]\n[accept]\nrounded = "we print 4 digits"\n'
    )
    results = {"amazon": {"sigma": 0.8001}, "ad-spend": {"aic": AIC - 2, "sigma": 2.631}}
    assert "for 1 check, proving 4 digits or more: we print 4 digits" in cli("compare", results).out
    assert Path("out/r.md").read_text().startswith("## PASSED")
    assert cli("compare", results, "--tag", "basic").code == 1
    assert cli("compare", results, "--tag", "basic", "--accept", "aic-without-sigma").code == 0


@pytest.mark.parametrize(("what", "entry"), [("quantities", "smooth_by_index"), ("causes", "qq-filliben")])
def test_lists(cli, what, entry):
    assert f"\n{entry} " in cli("list", what).out
    assert entry in [next(iter(row.values())) for row in cli("list", what, "--json").record]
