"""Results as people really write them."""

import csv
import json
import re
import subprocess
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from support import CASES, REGCHECK, ROOT, checks, r_value, r_values

import regcheck
from regcheck.reports.schema import results_schema

A, B = r_value("ad-spend", "coefficients")
SE_A, SE_B = r_value("ad-spend", "std_errors")
[R2], [F] = r_value("ad-spend", "r_squared"), r_value("ad-spend", "f_statistic")
RESIDUALS, VCOV = r_value("ad-spend", "residuals"), r_value("ad-spend", "vcov")
LOWER, UPPER = r_value("ad-spend", "conf_lower"), r_value("ad-spend", "conf_upper")
SCHEMA = jsonschema.Draft202012Validator(results_schema())

JSON = json.dumps({"ad-spend": {"coefficients": {"(Intercept)": A, "x": B}, "r_squared": R2}}, indent=1)
SHEET = f"case,quantity,label,value\nad-spend,coefficients,(Intercept),{A}\n"
SHEET += f"ad-spend,coefficients,x,{B}\nad-spend,r_squared,,{R2}\n"
TABLE = f"term,estimate,std_error\n(Intercept),{A},{SE_A}\nx,{B},{SE_B}\n"

ANY_TEXT = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "blank rows": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "upper case": lambda text: text.upper().encode(),
}
ONLY_CSV = {
    "semicolons": lambda text: text.replace(",", ";").replace(".", ",").encode(),
    "one row in capitals": lambda text: text.replace(row := text.splitlines()[2], row.upper()).encode(),
    "tabs": lambda text: text.replace(",", "\t").encode(),
    "title": lambda text: f"회귀 결과; March, 2026\n,,,\n{text}".encode(),
    "quoted": lambda text: "\n".join(
        ",".join(f'"{c}"' for c in line.split(",")) for line in text.splitlines()
    ).encode(),
    "spaces": lambda text: text.replace(",", " , ").encode(),
}


@pytest.mark.parametrize(
    ("text", "form"),
    [(JSON, form) for form in ANY_TEXT] + [(text, form) for text in (SHEET, TABLE) for form in ANY_TEXT | ONLY_CSV],
    ids=lambda value: value[:10].strip(),
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(cli, text, form):
    clean = cli("compare", text.encode(), "--case", "ad-spend", "--json").record
    saved = cli("compare", (ANY_TEXT | ONLY_CSV)[form](text), "--case", "ad-spend", "--json").record
    assert clean["totals"]["match"] == 2
    assert (saved["checks"], saved["results"]) == (clean["checks"], clean["results"])


@pytest.mark.parametrize(
    "answer",
    [
        {"R.Squared": [R2]},
        {"rsquared": str(R2)},
        {"r squared": {"R2": R2}},
        {"params": {"const": A, "x": B}},
        {"coef": {"_cons": [A], "X": [B]}},
        {"coef": [[A], [B]]},
        {"coef": [[A, B]]},
        {"resid": dict(enumerate(RESIDUALS))},
        {"resid": dict(list(enumerate(RESIDUALS, 1))[4:])},
        {"anova_f": {"x": F, "Residual": float("nan")}},
        {"anova_f": [F, "NA"]},
        {"fstatistic": [F, 1, 8], "df.residual": 8},
        {"fstatistic": {"value": F, "numdf": 1, "dendf": 8}},
        {"vcov": [VCOV[:2], VCOV[2:]]},
        {"vcov": {"x": {"Intercept": VCOV[2]}}},
        {"vcov": {"x, const": VCOV[2], "x,x": VCOV[3]}},
        {"r_squared": R2, "error": None, "skip": False},
        {"Slope": [B], "INTERCEPT": f" {A} ".replace("-", "\u2212")},
        {"conf_int": {"2.5 %": LOWER, "97.5 %": UPPER}},
        {"confint": [[LOWER[0], UPPER[0]], [LOWER[1], UPPER[1]]]},
        {"anova": [{"Df": 1, "F value": F, "_row": "x"}, {"Df": 8, "_row": "Residuals"}]},
        {"anova_f": [F, "n/a"]},
    ],
    ids=lambda answer: json.dumps(answer)[:40],
)
def test_other_spellings_and_shapes(cli, answer):
    results = {"$schema": "results.schema.json", "META": "mine", "Ad_Spend": answer}
    SCHEMA.validate(json.loads(json.dumps(results)))
    ran = cli("compare", results, "--json")
    assert ran.code == 0
    assert ran.record["totals"]["unchecked"] == 0


def test_slope_and_intercept(cli):
    sheet = f"case,quantity,label,value\nad-spend,slope,,{B}\nad-spend,intercept,,{A}\n"
    assert cli("compare", sheet.encode(), "--case", "ad-spend", "--require", "coefficients").code == 0
    assert cli("compare", {"ad-spend": {"slope": A, "intercept": B}}).code == 1
    [slope] = r_value("ad-spend-no-intercept", "coefficients")
    assert cli("compare", {"ad-spend-no-intercept": {"slope": slope, "intercept": 0}}).code == 0
    for refused, why in [
        ({"ad-spend-no-intercept": {"slope": slope, "intercept": 1}}, "has no intercept"),
        ({"interaction": {"slope": 1}}, "has 5 predictors"),
        ({"ad-spend": {"slope": 99, "coefficients": [A, B]}}, "given twice"),
        ({"ad-spend": {"coefficients": [A, B], "slope": 99}}, "given twice"),
    ]:
        assert why in cli("compare", refused).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"ad-spend": {"sigma": -nan}}', "the bare word '-nan'"),
        ('{"meta": "nan, 1.#INF"}\n\n{"ad-spend": {"sigma": 1.#INF}}', "the bare word '1.#INF' .* line 3"),
        ('{"meta": "a"}\r{"ad-spend": {"sigma": 1, "sigma": 2}}', "given twice"),
        ('{"meta": ' + "[" * 300 + "]" * 300 + "}", "limit of 200 levels"),
    ],
    ids=range(4),
)
def test_what_is_wrong_with_json_is_named(cli, text, message):
    assert re.search(message, cli("compare", text.encode()).err)


@pytest.mark.parametrize(
    ("id", "name"),
    [
        ("missing-values", "residuals"),
        ("zero-weight", "leverage"),
        ("duplicate-column", "std_errors"),
        ("dummy-trap", "anova_df"),
    ],
)
def test_a_list_may_leave_out_what_r_leaves_out(id, name):
    short = [value for value in r_value(id, name) if not np.isnan(value)]
    assert len(short) < len(r_value(id, name))
    regcheck.assert_matches(id, {name: short}, require=name)


@pytest.mark.parametrize(
    "header",
    ['"","Estimate","Std. Error","t value","Pr(>|t|)","2.5 %","97.5 %"', ",Coef.,Std.Err.,t,P>|t|,[0.025,0.975]",
     "term,estimate,std.error,statistic,p.value,conf.low,conf.high"],
)  # fmt: skip
def test_coefficient_tables(cli, header):
    names = ["coefficients", "std_errors", "t_values", "p_values", "conf_lower", "conf_upper"]
    rows = zip(["Intercept", "x"], *(r_value("ad-spend", name) for name in names), strict=True)
    text = "\n".join([header, *(",".join(map(str, row)) for row in rows)])
    record = cli("compare", text.encode(), "--case", "ad-spend", "--json").record
    assert [name for _, name in checks(record, "match")] == names


def test_row_numbers_may_stand_last_but_other_unnamed_numbers_are_refused(cli):
    table = f"estimate,term,\n{A},(Intercept),1\n{B},x,2\n"
    assert cli("compare", table.encode(), "--case", "ad-spend", "--json").record["totals"]["match"] == 1
    assert cli("compare", table.replace(",2\n", ",0.39\n").encode(), "--case", "ad-spend").code == 2


def test_unnamed_labels_may_stand_in_any_column(cli):
    assert cli("compare", f"estimate,\n{B},x\n{A},const\n".encode(), "--case", "ad-spend").code == 0


def test_a_column_of_remarks_is_ignored_unless_it_may_be_the_labels(cli):
    table = f"term,estimate,remarks\n(Intercept),{A},see table 2\nx,{B},\n"
    assert cli("compare", table.encode(), "--case", "ad-spend").code == 0
    assert cli("compare", f"predictor,estimate\nx,{A}\nconst,{B}\n".encode(), "--case", "ad-spend").code == 2


def test_json_lines_several_files_and_standard_input(tmp_path):
    (tmp_path / "more.csv").write_text(SHEET)
    lines = '{"meta": {"name": "mine"}}\n\n{"amazon": {"n_obs": 17}}\n{"amazon": {"rank": 2}}\n'
    ran = subprocess.run(
        [*REGCHECK, "compare", "-", tmp_path / "more.csv", "--json"], input=lines.encode(), capture_output=True
    )
    assert json.loads(ran.stdout)["totals"]["match"] == 4


def test_the_exported_sheet_passes_once_filled_in(cli):
    selected = ["--case", "interaction", "--case", "missing-values", "--case", "nist-pontius"]
    assert cli("export", "out", *selected).code == 0
    assert cli("compare", "out/results.csv").code == 2
    header, *rows = csv.reader(Path("out/results.csv").read_text().splitlines())
    values = {}
    for row in rows:
        row[3] = next(values.setdefault((row[0], row[1]), iter(r_value(row[0], row[1]))))
    with open("out/results.csv", "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    assert cli("compare", "out/results.csv", *selected, "--require", "*").code == 0
    assert cli("export", "out", *selected).code == 2, "a filled-in sheet is not overwritten"
    assert cli("compare", "out/results.csv").code == 0


def test_the_schema_takes_real_results_and_refuses_typos():
    SCHEMA.check_schema(results_schema())
    SCHEMA.validate(json.loads((ROOT / "examples" / "results.json").read_text()))
    SCHEMA.validate(json.loads((ROOT / "tests" / "printed.json").read_text()))
    SCHEMA.validate(regcheck.compare({case.id: r_values(case) for case in CASES if case.n_rows < 20})["results"])
    for wrong in ({"r_sqared": 1}, {"sigma": [1, 2]}, {"sigma": "big"}, {"sigma": True}):
        assert not SCHEMA.is_valid({"ad-spend": wrong})
