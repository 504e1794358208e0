"""What `record` makes of a data file and a formula, before R sees either."""

from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regcheck import RegcheckError
from regcheck.capture.user_data import read_data
from regcheck.model.formula import variables_of
from regcheck.model.model import Model
from regcheck.store.data import data_text, levels_in_format_1, read_stored, types_of

CLEAN = "x,g,y\n1.5,a,2\n2.25,b,NA\n-3,a,4.125\n"
DATA = {"x": [1.5, 2.25, -3], "g": ["a", "b", "a"], "y": [2, None, 4.125]}


def read(content, formula="y ~ x + g", **options):
    content = content if isinstance(content, bytes) else content.encode()
    return read_data(content, variables_of(formula), **options).columns


def column(cells, formula="y ~ g"):
    """What becomes of these cells, beside a column of bare numbers."""
    return read("g,y\n" + "".join(f"{cell},{row**2 + 0.5}\n" for row, cell in enumerate(cells.split("|"))), formula)[
        "g"
    ]


def model_with(formula, factors=()):
    return Model(formula, [], [], [], 0, factors=factors)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16-le"),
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
    assert data_text(data) == "'=g,y\n'=A1,-1\n-,2\n''@x,NA\nplain,0.1\n"
    assert read(data_text(data), "y ~ `=g`") == data


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,g,y\n1,a,2\n2 kg,b,3\n", "line 3: '2 kg'"),
        ('x,g,y\n"1,234",a,2\n', "decimals or thousands"),
        ("x;g;y\n1.234;a;2\n", "decimals or thousands"),
        ("x;g;y\n1,5;a;2.5\n", "mixed"),
        ("x,g,y\n$5,a,2\n$6,b,3\n", "line 2: '\\$5'"),
        ("x,g,y\n2026-01-02,a,2\n", "line 2: '2026-01-02' .* is a date"),
        ("x,g,y\n1,a,Inf\n2,b,3\n", "line 2: 'Inf'"),
        ("x,g,y\n1,5,a,2\n", "line 2 has 4 cells"),
        ("x,x,g,y\n1,1,a,2\n", "2 columns are named 'x'"),
        ("id,x,g,y\n1,1,a,2\nTotal,1,,2\n", "row of totals"),
        ("g,x,y\na,1,2\nTotal,1,2\n", "row of totals"),
        ("x,g,y\n1,North,2\n2,north.,3\n", "both 'North' and 'north.'"),
        ("x,g,y\n", "no rows"),
        ("x,g,y\n1,a\0,2\n", "line 2: column 'g' is not UTF-8"),
        ("x,g,z\n1,a,2\n", "no header row names 'y'"),
        ("x,g,y\n1,가,2\n".encode("cp949"), "line 2: column 'g' is not UTF-8(.|\n)*--encoding"),
        (b"PK\x03\x04\x14\x00\xff", "workbook"),
        (b"\xd0\xcf\x11\xe0\xa1", "workbook"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(content, message):
    with pytest.raises(RegcheckError, match=message):
        read(content)


@pytest.mark.parametrize(
    "formula",
    [
        "log(y) ~ 0 + x * g + I(x^2)",
        "y ~ poly(x, 2L, raw = T) - 1 + g",
        'y ~ I(x < -1) + relevel(factor(g), ref = "b")',
        "y ~ splines::ns(x, 3) + offset(pi * x) + C(g, contr.sum)",
        "y ~ bs(x, knots = median(x)) + C(g, treatment, base = 2) + interaction(g, x > 0)",
    ],
)
def test_ordinary_formulas(formula):
    assert variables_of(formula)[:2] == (["y"], ["x", "g"])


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
        "y ~ splines::interpSpline(x)",
        "y ~ C(g, system)",
        'y ~ C(g, "system")',
        "y ~ C(g, h)",
        'y ~ C(g, contr.sum, contr = "system")',
        'y ~ C(contr = "system", g)',
        'y ~ C(g, c("system"))',
        'y ~ C(C(g, "system"), sum)',
        "y + x",
        "~ x",
    ],
)
def test_a_formula_cannot_run_code(formula):
    with pytest.raises(RegcheckError, match="the formula"):
        variables_of(formula)


def test_no_column_stands_in_for_a_contrast():
    with pytest.raises(RegcheckError, match="may not be named"):
        read("y,g,contr.sum\n1,a,system\n", "y ~ . + C(g, contr.sum)")


def test_t_is_a_column_where_there_is_one():
    assert list(read("y,x,T\n1,2,3\n", "y ~ I(x == T)")) == ["y", "x", "T"]
    assert list(read("y,x,t\n1,2,3\n", "y ~ I(x == T)")) == ["y", "x"]
    assert list(read("y,x,t\n1,2,3\n", "y ~ I(x * T)")) == ["y", "x", "T"]


@pytest.mark.parametrize(
    ("cells", "formula", "expected"),
    [
        ("TRUE|FALSE|NA", "y ~ g", [True, False, None]),
        ("T|F", "y ~ I(g == 1)", [True, False]),
        ("True|False", "y ~ I(2 * g)", [True, False]),
        ("True|False", "y ~ g", ["True", "False"]),
        ('"T"|"F"', "y ~ g", ["T", "F"]),
        ("T|F", 'y ~ I(g == "T")', ["T", "F"]),
        ("F|M", "y ~ g", ["F", "M"]),
        ('"1"|"2"', "y ~ factor(g)", [1, 2]),
        ('"1"|"2"', "y ~ as.numeric(g)", [1, 2]),
        ('"1"|2', "y ~ g", [1, 2]),
        ('"1.1"|"1.10"', "y ~ factor(g)", ["1.1", "1.10"]),
        ("10000000000000001|10000000000000002", "y ~ factor(g)", ["10000000000000001", "10000000000000002"]),
        ("4|6", 'y ~ relevel(g, ref = "6")', ["4", "6"]),
        ('"<25"|"25-34"|"75+"', "y ~ g", ["<25", "25-34", "75+"]),
        ('"(0,5]"|"(5,10]"', "y ~ g", ["(0,5]", "(5,10]"]),
        ('"10 mg"|"20 mg"', "y ~ g", ["10 mg", "20 mg"]),
        ("-|+|++", "y ~ g", ["-", "+", "++"]),
        ("May|June|LOT 12", "y ~ g", ["May", "June", "LOT 12"]),
        ("a|b", 'y ~ as.numeric(g == "a")', ["a", "b"]),
        ("2024-01-31|NA", "y ~ as.numeric(as.Date(g))", ["2024-01-31", None]),
        ("31/01/2024", 'y ~ as.Date(g, "%d/%m/%Y")', ["31/01/2024"]),
    ],
)
def test_the_type_of_a_column(cells, formula, expected):
    found = column(cells, formula)
    assert found == expected
    assert [isinstance(value, bool) for value in found] == [isinstance(value, bool) for value in expected]


@pytest.mark.parametrize(
    ("cells", "formula", "message"),
    [
        ('"1"|"2"|NA', "y ~ g", r"factor\(g\).*as.numeric\(g\).*saveRDS"),
        ('"1"|"2"', "y ~ .", "numerals in quotes"),
        ('"1"|"2"', "y ~ factor(g) + y:g", "numerals in quotes"),
        ('"ZA"|"NA"', "y ~ g", "may be a category"),
        ("USD 1.50|USD 2.25", "y ~ g", "not a plain"),
        ('"USD 1.50"|"USD 1.50"', "y ~ g", "not a plain"),
        ("XYZ1.5|XYZ2.5|XYZ3", "y ~ g", "not a plain"),
        ('"5%"|"7%"', "y ~ g", "not a plain"),
        ("<0.05|0.3", "y ~ g", "not a plain"),
        ("low|high", "y ~ as.numeric(g)", "not a plain"),
    ],
)
def test_a_column_that_could_mean_two_models_is_refused(cells, formula, message):
    with pytest.raises(RegcheckError, match=f"(?s){message}"):
        column(cells, formula)


def test_quotes_that_a_file_needs_or_puts_everywhere_mark_no_factor():
    assert read('"x","y"\n"1","2"\n"3","5"\n', "y ~ x")["x"] == [1, 3]
    assert read('x,y\n"4,5",2\n"1,25",5\n', "y ~ x")["x"] == [4.5, 1.25]


@pytest.mark.parametrize(
    "cell",
    [
        "01-Jan-24",
        '"2024-01-31"',
        "1/2/24",
        "31.01.2024",
        '"Jan 5, 2024"',
        "Jan-24",
        "2024-01-31 12:00:00",
        "2024년 1월 5일",
    ],
)
def test_a_date_is_called_a_date_and_is_not_sent_to_factor(cell):
    with pytest.raises(RegcheckError, match=r"is a date(.|\n)*as\.Date") as refusal:
        column(cell)
    assert "factor" not in str(refusal.value)


TABLE = "x,name,y\n1.2,a,30\n4.1,b,12\n2.6,c,25\n7.3,d,19\n3.5,e,41\n"


@pytest.mark.parametrize(
    "ending",
    [
        "18.7,,127",
        "18.7,Gesamt,127",
        "18.7,f,127",
        "3.74,,25.4",
        "3.7,Average,25",
        ",,127",
        "18.7,,25.4",
        "18.7,,127\n3.74,,25.4",
        "1,Total,2",
    ],
)
def test_a_row_of_sums_or_means_is_told_by_its_numbers(ending):
    with pytest.raises(RegcheckError, match="line 7 looks like a row of totals"):
        read(f"{TABLE}{ending}\n", "y ~ x")


def test_small_whole_numbers_are_seldom_taken_for_totals():
    random = np.random.default_rng(1)
    refused = 0
    for _ in range(1000):
        rows = random.integers(1, 10, (random.integers(5, 15), 2))
        try:
            read("x,y\n" + "".join(f"{x},{y}\n" for x, y in rows), "y ~ x")
        except RegcheckError:
            refused += 1
    assert refused <= 2


def test_a_last_row_of_zeros_among_rare_ones_is_data():
    rows = np.vstack([np.random.default_rng(1).random((100, 200)) < 0.1, np.zeros(200)]).astype(int)
    text = ",".join(f"x{place}" for place in range(200)) + "".join("\n" + ",".join(map(str, row)) for row in rows)
    assert len(read(text, "x0 ~ .")["x0"]) == 101


def test_a_last_centre_point_is_data():
    corners = "a,b,y\n-1,-1,39.3\n-1,1,40.0\n1,-1,40.9\n1,1,41.5\n0,0,40.3\n0,0,40.5\n0,0,40.4\n"
    assert len(read(corners, "y ~ a + b")["y"]) == 7


def test_other_encodings():
    assert read(CLEAN.replace("\n", ",é\n").encode("cp1252")) == DATA
    assert read("x,g,y\n1,é,2\n".encode("cp1252"), encoding="cp1252")["g"] == ["é"]
    korean = "키,매출\n1,2\n".encode("cp949")
    assert read(korean, "매출 ~ 키", encoding="cp949") == {"키": [1], "매출": [2]}
    with pytest.raises(RegcheckError, match="--encoding"):
        read(korean, "매출 ~ 키")
    with pytest.raises(RegcheckError, match="no encoding called"):
        read(CLEAN, encoding="hex")


@pytest.mark.parametrize(
    ("header", "names", "expected"),
    [('""', "ab", ["a", "b"]), ('""', "12", None), ("", "01", None), ("id", "ab", None)],
)
def test_only_an_unnamed_first_column_gives_row_names(header, names, expected):
    content = f"{header},y\n{names[0]},1\n{names[1]},2\n".encode()
    assert read_data(content, variables_of("y ~ 1")).row_names == expected


TEXTS = st.sampled_from(
    ["NA", "", " a", "a ", "TRUE", "T", "1", "01", "1,5", "=A1", "'-x", "-", '"', "a\nb", "가", "nan"]
)
VALUES = [TEXTS, st.booleans(), st.floats(allow_nan=False, allow_infinity=False)]


@given(st.lists(st.one_of(st.lists(st.none() | each, min_size=3, max_size=3) for each in VALUES), max_size=3))
def test_a_cases_data_read_back_as_they_were_recorded(columns):
    data = {"y": [1.0, None, 2.0], **dict(zip(["log(a, 2)", "(weights)", "Y"], columns, strict=False))}
    again = read_stored(data_text(data).encode(), model_with(None), None, types_of(data))
    assert repr(again) == repr(data)


def test_format_1_keeps_truth_values_as_text_and_gets_its_levels_from_the_data():
    model = model_with(
        'y ~ g + relevel(factor(n), ref = "9") + factor(n)', ["g", 'relevel(factor(n), ref = "9")', "factor(n)"]
    )
    data = read_stored(b"y,g,n\n1,TRUE,10\n2,FALSE,9\n3,TRUE,2\nNA,F,1\n", model, None)
    assert data["g"] == ["TRUE", "FALSE", "TRUE", "F"]
    assert list(levels_in_format_1(model, data, range(3)).values()) == [
        ["FALSE", "TRUE"],
        ["9", "2", "10"],
        ["2", "9", "10"],
    ]
