"""What `record` makes of a data file and a formula, before R sees either."""

from unicodedata import normalize

import pytest

from regcheck import RegcheckError
from regcheck.model.formula import variables_of
from regcheck.store.data import data_text, read_data

CLEAN = "x,g,y\n1.5,a,2\n2.25,b,NA\n-3,a,4.125\n"
DATA = {"x": [1.5, 2.25, -3], "g": ["a", "b", "a"], "y": [2, None, 4.125]}


def read(content, formula="y ~ x + g"):
    return read_data(content if isinstance(content, bytes) else content.encode(), variables_of(formula))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", "\n\n,,\n"),
        "Sales by region, 2026\n\n" + CLEAN,
        "sep=,\n" + CLEAN,
        CLEAN.replace("x,g,y", "X, G ,Y"),
        CLEAN.replace("1.5", '"1.5"').replace("NA", "").replace("-", "\u2212"),
        "name,x,g,y\nAda,1.5,a,2\nBo,2.25,b,#N/A\nCy,-3,a,4.125\n",
    ],
)
def test_reads_as_a_clean_file_and_keeps_only_the_columns_named(content):
    assert read(content) == DATA


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_names_with_spaces_or_in_korean(form):
    assert read(normalize(form, "광고 비용,매출\n1,2\n"), "매출 ~ `광고 비용`") == {"광고 비용": [1], "매출": [2]}


def test_a_long_file_keeps_every_row_and_names_a_late_line():
    text = "x;g;y\n" + "".join(f"{row},25;a;1{';' * (row % 2)}\n\n" for row in range(2500))
    assert read(text)["x"] == [row + 0.25 for row in range(2500)]
    with pytest.raises(RegcheckError, match="line 5002 has 2 cells"):
        read(text + "1;a\n")
    with pytest.raises(RegcheckError, match=r"mixed: line 5002 has '1\.5'"):
        read(text + "1.5;a;1\n")


def test_a_dot_takes_every_named_column():
    assert read('"",x,g,y\n1,1.5,a,2\n2,2.25,b,NA\n3,-3,a,4.125\n', "y ~ .") == DATA


def test_factor_allows_mixed_codes():
    assert read("g,y\n1,1\n2b,2\n", "y ~ factor(g)")["g"] == ["1", "2b"]


def test_text_is_written_so_that_no_spreadsheet_runs_it_and_reads_back():
    data = {"=g": ["=A1", "-", "'@x", "plain"], "y": [-1.0, 2.0, None, 0.1]}
    assert data_text(data) == "'=g,y\n'=A1,-1\n'-,2\n''@x,NA\nplain,0.1\n"
    assert read(data_text(data), "y ~ `=g`") == data


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,g,y\n1,a,2\n2 kg,b,3\n", "line 3: '2 kg'"),
        ('x,g,y\n"1,234",a,2\n', "decimals or thousands"),
        ("x;g;y\n1.234;a;2\n", "decimals or thousands"),
        ("x;g;y\n1,5;a;2.5\n", "mixed"),
        ("x,g,y\n$5,a,2\n$6,b,3\n", "line 2: '\\$5'"),
        ("x,g,y\n2026-01-02,a,2\n", "line 2: '2026-01-02'"),
        ("x,g,y\n1,a,Inf\n2,b,3\n", "line 2: 'Inf'"),
        ("x,g,y\n1,5,a,2\n", "line 2 has 4 cells"),
        ("x,x,g,y\n1,1,a,2\n", "2 columns are named 'x'"),
        ("id,x,g,y\n1,1,a,2\nTotal,1,,2\n", "row of totals"),
        ("g,x,y\na,1,2\nTotal,1,2\n", "row of totals"),
        ("x,g,y\n1,North,2\n2,north.,3\n", "both 'North' and 'north.'"),
        ("x,g,y\n", "no rows"),
        ("x,g,z\n1,a,2\n", "no header row names 'y'"),
        ("x,g,y\n1,가,2\n".encode("cp949"), "not UTF-8"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(content, message):
    with pytest.raises(RegcheckError, match=message):
        read(content)


@pytest.mark.parametrize(
    "formula",
    ["log(y) ~ 0 + x * g + I(x^2)", "y ~ poly(x, 2, raw = TRUE) - 1", 'y ~ relevel(factor(g), ref = "b") + I(x < -1)'],
)
def test_ordinary_formulas(formula):
    assert variables_of(formula).response == ["y"]


@pytest.mark.parametrize(
    "formula",
    [
        'y ~ system("true")',
        'y ~ `system`("true")',
        'y ~ "system"("true")',
        'y ~ (system)("true")',
        'y ~ I(system)("true")',
        "y ~ base::log(x)",
        "y ~ I((log = system)) + log(x)",
        "y ~ I(log <- system) + log(x)",
        "y ~ I(system -> log) + log(x)",
        "y ~ x; q()",
        "y ~ x\nq()",
        "y ~ x[1]",
        "y ~ {x}",
        "y ~ repeat x",
        "y ~ x %o% x",
        'y ~ c(r"(", ")", q(), ")")',
        "y ~ x + offset(x)",
        "y + x",
        "~ x",
    ],
)
def test_a_formula_cannot_run_code(formula):
    with pytest.raises(RegcheckError, match="the formula"):
        variables_of(formula)
